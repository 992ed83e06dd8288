//go:build !js

// Package rtctest connects meshes within one process, over real WebRTC on
// 127.0.0.1 and with no server. It loses and delays UDP datagrams beneath
// SCTP, so retransmission and congestion control react as on a real network.
package rtctest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pion/transport/v5/stdnet"
	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/rtc"
)

// Network is a set of meshes and the wires between them. Signals between the
// meshes are never lost or delayed.
type Network struct {
	fate    Fate
	delayed *delayLine
	closing sync.WaitGroup

	mu    sync.Mutex
	nodes map[netplay.PeerID]*node
	ports map[int]*node
}

type node struct {
	peer rtc.Peer
	mesh *rtc.Mesh
}

// New returns an empty network. With a nil fate it is perfect.
func New(fate Fate) *Network {
	return &Network{fate: fate, delayed: newDelayLine(), nodes: map[netplay.PeerID]*node{}, ports: map[int]*node{}}
}

// Join adds a mesh and starts to link it: a player with every other player, a
// spectator with the lowest player. A mesh that has this id already is killed,
// and attempt must be higher than its was.
func (n *Network) Join(id netplay.PeerID, attempt uint16) (*rtc.Mesh, error) {
	host, err := stdnet.NewNet()
	if err != nil {
		return nil, fmt.Errorf("listing network interfaces: %w", err)
	}
	n.Kill(id)
	self := &node{peer: rtc.Peer{ID: id, Attempt: attempt}}
	self.mesh = rtc.New(rtc.Config{
		Self:     self.peer,
		Signal:   n.deliver,
		Loopback: true,
		Tune:     func(s *webrtc.SettingEngine) { s.SetNet(&wiredNet{Net: host, network: n, owner: self}) },
	})
	n.mu.Lock()
	defer n.mu.Unlock()
	n.nodes[id] = self
	n.link()
	return self.mesh, nil
}

// Kill ends a mesh as a crash would: the others are not told, and hear nothing
// more from it. Its spectators move to the lowest player left.
func (n *Network) Kill(id netplay.PeerID) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if victim := n.nodes[id]; victim != nil {
		delete(n.nodes, id)
		n.closing.Go(victim.mesh.Close)
		n.link()
	}
}

// Wait returns once every link between the present meshes is up at both ends.
func (n *Network) Wait(ctx context.Context) error {
	poll := time.NewTicker(2 * time.Millisecond)
	defer poll.Stop()
	for {
		n.mu.Lock()
		pairs := n.pairs()
		n.mu.Unlock()
		down := slices.IndexFunc(pairs, func(p [2]*node) bool {
			return !p[0].mesh.Up(p[1].peer.ID) || !p[1].mesh.Up(p[0].peer.ID)
		})
		if down < 0 {
			return nil
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
			return fmt.Errorf("peers %d and %d did not connect: %w", pairs[down][0].peer.ID, pairs[down][1].peer.ID, ctx.Err())
		}
	}
}

// Close ends every mesh.
func (n *Network) Close() {
	n.mu.Lock()
	for _, node := range n.nodes {
		n.closing.Go(node.mesh.Close)
	}
	n.mu.Unlock()
	n.closing.Wait()
	n.delayed.stop()
}

func (n *Network) pairs() (pairs [][2]*node) {
	ids := slices.Sorted(maps.Keys(n.nodes))
	for i, low := range ids {
		for _, high := range ids[i+1:] {
			if low < netplay.FirstSpectator && (high < netplay.FirstSpectator || i == 0) {
				pairs = append(pairs, [2]*node{n.nodes[low], n.nodes[high]})
			}
		}
	}
	return pairs
}

// link runs under n.mu, so no offer is delivered before both ends expect it.
func (n *Network) link() {
	for _, pair := range n.pairs() {
		pair[0].mesh.Link(pair[1].peer)
		pair[1].mesh.Link(pair[0].peer)
	}
}

func (n *Network) deliver(s rtc.Signal) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if to := n.nodes[s.To.ID]; to != nil {
		to.mesh.Deliver(s)
	}
}

// route decides the fate of a datagram to a port.
func (n *Network) route(from *node, port, size int) (delay time.Duration, drop bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	to := n.ports[port]
	switch {
	case to == nil || n.nodes[from.peer.ID] != from:
		return 0, true
	case n.fate == nil:
		return 0, false
	}
	return n.fate(from.peer.ID, to.peer.ID, size)
}
