package lobby

import (
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
)

// refereeLink is this machine's link to its match's referee, on whichever node that is.
// It has a mesh of its own, since a node is reached through other ICE servers than a player is.
type refereeLink struct {
	mesh *rtc.Mesh
}

func newRefereeLink(cfg rtc.Config, servers []rtc.ICEServer) *refereeLink {
	send := cfg.Signal
	cfg.Self, cfg.ICEServers = rtc.Peer{ID: wire.ClientEnd}, servers
	cfg.Signal = func(s rtc.Signal) {
		if s.Kind == rtc.Offer { // the server learns this machine's address from its packets
			s.To.ID = netplay.Referee
			send(s)
		}
	}
	if cfg.Log != nil {
		cfg.Log = cfg.Log.With("to", "referee")
	}
	return &refereeLink{rtc.New(cfg)}
}

// follow links with the referee of an epoch, in place of any earlier one.
func (l *refereeLink) follow(epoch uint16) {
	if epoch > 0 {
		l.mesh.Link(rtc.Peer{ID: wire.ServerEnd, Attempt: epoch})
	}
}

func (l *refereeLink) deliver(s rtc.Signal) {
	s.From.ID, s.To = wire.ServerEnd, rtc.Peer{ID: wire.ClientEnd}
	l.mesh.Deliver(s)
}

// refereedTransport joins the link to the referee with those to other players.
type refereedTransport struct {
	referee, players *rtc.Mesh
}

func (t refereedTransport) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if to == netplay.Referee {
		t.referee.Send(wire.ServerEnd, lane, data)
	} else {
		t.players.Send(to, lane, data)
	}
}

// Receive takes the referee's packets first, so that no player can delay them.
func (t refereedTransport) Receive() (netplay.Packet, bool) {
	if p, ok := t.referee.Receive(); ok {
		p.From = netplay.Referee
		return p, true
	}
	return t.players.Receive()
}

func (t refereedTransport) Up(id netplay.PeerID) bool {
	if id == netplay.Referee {
		return t.referee.Up(wire.ServerEnd)
	}
	return t.players.Up(id)
}
