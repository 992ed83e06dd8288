package lobby

import (
	"slices"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

// SetReady sets this player's ready mark. A match starts by itself when every
// player's seat is taken and marked. The marks are cleared after a match, and
// when the host changes what is to be played.
//
// This and the other requests return what they can tell at once. The roster shows
// their effect a round trip later, or else [Room.Refusals] says why not.
func (r *Room) SetReady(on bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.request(false, wire.Message{Type: wire.TypeReady, Ready: &wire.Ready{On: on, Terms: r.state.Terms}})
}

// Start has the host start the match although seats are open, if the other
// players are ready. Each open seat becomes a vacant machine.
func (r *Room) Start() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	unready := func(m wire.Member) bool { return m.Seats != 0 && m.Connected && !m.Ready && !m.Host }
	switch {
	case r.play != nil:
		return r.Err()
	case r.self().Host && r.state.Match == nil && slices.ContainsFunc(r.state.Members, unready):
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
// player cannot be removed from a running match.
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
	case hostOnly && !r.self().Host:
		return ErrNotHost
	case r.sock == nil:
		return ErrUnreachable
	}
	r.send(m)
	return nil
}

func (r *Room) noteRefusal(reason wire.Refusal) {
	switch reason {
	case wire.NotLinked, wire.StaleReport: // the room changed under a message that the game knows nothing of
		return
	}
	select {
	case r.refusals <- refused(reason):
	default:
	}
}
