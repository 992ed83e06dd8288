package lobby

import (
	"slices"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

// SetReady sets this player's ready mark. A match starts by itself when every
// player's seat is taken and marked. The marks are cleared after a match, and
// when the host changes what is to be played or a player changes teams.
//
// This and the other requests do not wait for the server. The roster shows their
// effect a round trip later, or else [Room.Refusals] says why they had none.
func (r *Room) SetReady(on bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.request(false, r.view.ready(on))
}

// Start has the host start the match although seats are open, if the other
// players are ready. Each open seat becomes a vacant machine.
func (r *Room) Start() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	unready := func(m wire.Member) bool { return m.Seats != 0 && m.Connected && !m.Ready && !m.Host }
	switch {
	case r.match != nil:
		return r.Err()
	case r.view.self().Host && r.view.Match == nil && slices.ContainsFunc(r.view.Members, unready):
		return ErrNotReady
	}
	return r.request(true, wire.Message{Type: wire.TypeStart})
}

// SetSpec has the host change the room. It must still seat everyone.
func (r *Room) SetSpec(spec RoomSpec) error {
	if err := spec.wire().Check(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.request(true, wire.Message{Type: wire.TypeSpec, Spec: spec.wire()})
}

// Swap exchanges whoever is in two of the players' seats, which is how teams are
// chosen. Anyone may move to an open seat, and the host may move anyone.
func (r *Room) Swap(a, b sim.Seat) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.request(false, wire.Message{Type: wire.TypeSwap, Swap: &wire.Swap{A: a, B: b}})
}

// Kick has the host remove a member, whose profile cannot then come back. A
// player cannot be removed from a running match, except in a hosted world.
func (r *Room) Kick(member MemberID) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.request(true, wire.Message{Type: wire.TypeKick, Kick: wire.Key(member)})
}

// Refusals receives the reason for each request that the server turned down. It
// holds the first eight that are unread.
func (r *Room) Refusals() <-chan error { return r.refusals }

// request needs r.mu.
func (r *Room) request(hostOnly bool, m wire.Message) error {
	switch {
	case r.Err() != nil:
		return r.Err()
	case hostOnly && !r.view.self().Host:
		return ErrNotHost
	case !r.conn.online():
		return ErrUnreachable
	}
	r.conn.send(m)
	return nil
}
