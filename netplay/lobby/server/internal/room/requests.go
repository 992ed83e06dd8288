package room

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

const maxBans = 32

// Bans holds the latest maxBans members that the host has kicked, oldest first.
type Bans []ban

type ban struct {
	Key wire.Key `json:"key"`
	Who string   `json:"who"`
}

func (bs *Bans) add(m *Member) {
	*bs = append((*bs)[max(len(*bs)+1-maxBans, 0):], ban{m.Key, m.identity()})
}

func (bs Bans) covers(g Guest) bool {
	return slices.ContainsFunc(bs, func(b ban) bool { return b.Who == g.identity() })
}

// latest returns the member that was kicked last, or 0.
func (bs Bans) latest() wire.Key {
	if len(bs) == 0 {
		return 0
	}
	return bs[len(bs)-1].Key
}

func (bs Bans) Has(key wire.Key) bool {
	return slices.ContainsFunc(bs, func(b ban) bool { return b.Key == key })
}

func (r *Room) Handle(m *Member, message wire.Message, now time.Time) (err error) {
	switch message.Type {
	case wire.TypeReady:
		if m.plays() && r.Match == nil && (message.Ready.Epoch == r.ReadyEpoch || !message.Ready.On) {
			m.Ready = message.Ready.On
		}
	case wire.TypeSpec:
		err = r.configure(m, *message.Spec)
	case wire.TypeSwap:
		err = r.swap(m, message.Swap.A, message.Swap.B)
	case wire.TypeKick:
		err = r.kick(m, r.Members.ByKey(message.Kick))
	case wire.TypeStart:
		err = r.startEarly(m, now)
	case wire.TypeFinish:
		if m.InMatch && r.Match.Round == message.Finish && r.Search == nil {
			m.InMatch, m.Source = false, 0
			r.Members.releaseSpectators(m)
		}
	case wire.TypeRoundTrips:
		if r.Search != nil {
			m.RoundTrips = message.RoundTrips
		}
	case wire.TypeMove:
		r.Members.nextSource(m)
	case wire.TypeBye:
		r.Members.releaseSpectators(m)
		r.disconnect(m, now)
		m.Gone = true
	case wire.TypeCancel:
		r.Ranked.Cancel(m.Key, now)
		fallthrough
	case wire.TypeLeave:
		r.Members.remove(m)
	}
	r.advance(now)
	return err
}

func (r *Room) startEarly(m *Member, now time.Time) error {
	switch {
	case m != r.host():
		return wire.NotHost
	case r.Match != nil:
		return wire.Started
	case r.Members.has(func(p *Member) bool { return p != m && p.plays() && p.connected() && !p.Ready }):
		return wire.NotReady
	}
	r.start(now)
	return nil
}

func (r *Room) configure(m *Member, spec wire.Spec) error {
	switch {
	case m != r.host():
		return wire.NotHost
	case r.Match != nil:
		return wire.Started
	case spec.SaveID != replay.SaveID{} && r.hasStrangers():
		return wire.NoSave
	}
	// Who may come in is not part of what the players have agreed to play.
	r.Strangers = r.hasStrangers()
	r.Spec.Public, r.Spec.LateJoin = spec.Public, spec.LateJoin
	if r.Spec != spec {
		r.Spec = spec
		r.clearReady()
	}
	return r.Members.reseat(spec.PlayerSeats())
}

// clearReady clears the ready marks. Those still on their way name the old epoch, and so
// count for nothing.
func (r *Room) clearReady() {
	r.ReadyEpoch++
	for _, m := range r.Members {
		m.Ready = false
	}
}

func (r *Room) swap(m *Member, a, b sim.Seat) error {
	both := sim.SeatsOf(a, b)
	switch {
	case max(a, b) >= sim.MaxSeats || both&^r.Spec.PlayerSeats() != 0:
		return wire.Full
	case r.Match != nil || r.Search != nil:
		return wire.Started
	case m != r.host() && both&^m.Seats&^r.Open() != 0:
		return wire.NotHost
	}
	for _, p := range r.Members {
		if p.Seats.Has(a) != p.Seats.Has(b) {
			p.Seats ^= both
		}
	}
	if r.Spec.Team.Has(a) != r.Spec.Team.Has(b) { // no one has agreed to these teams
		r.clearReady()
	}
	return nil
}

func (r *Room) kick(m, target *Member) error {
	switch {
	case m != r.host():
		return wire.NotHost
	case target == nil || target == m:
		return nil
	case target.plays() && r.Match != nil && !r.Hosted:
		return wire.Started
	}
	r.Members.remove(target)
	r.Bans.add(target)
	return nil
}
