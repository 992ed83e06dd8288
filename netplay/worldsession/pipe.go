//go:build !js

package worldsession

import (
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/internal/inbox"
	"github.com/retick/retick/netplay/world"
)

// pipe is one end of the link between a host and its own player. Each end may have its own goroutine.
type pipe struct {
	other    *pipe
	peer     netplay.PeerID // the other's
	inbox    inbox.Inbox
	wake     chan struct{}
	received []byte
}

func newPipe() (player, host *pipe) {
	end := func(peer netplay.PeerID) *pipe {
		return &pipe{peer: peer, wake: make(chan struct{}, 1), received: make([]byte, 0, netplay.MaxPacketSize)}
	}
	player, host = end(world.ServerPeer), end(world.ClientPeer)
	player.other, host.other = host, player
	return player, host
}

func (p *pipe) Send(_ netplay.PeerID, lane netplay.Lane, data []byte) {
	p.other.inbox.Push(lane, data) // an end that leaves a megabyte unread has stopped
	chans.Notify(p.other.wake)
}

func (p *pipe) Receive() (netplay.Packet, bool) { return p.inbox.Pop(p.received, p.peer) }
func (p *pipe) Up(id netplay.PeerID) bool       { return id == p.peer }
