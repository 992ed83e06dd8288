package room

import (
	"cmp"
	"math"
	"slices"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

func (ms Members) describe(m *Member) wire.Member {
	d := wire.Member{
		Key: m.Key, Peer: m.Peer, Player: m.Player, Name: m.Name, Seats: m.Seats, Connected: m.connected(),
		Ready: m.Ready, Direct: m.Direct, InMatch: m.InMatch, Rating: int(math.Round(m.Rating.Value)),
	}
	source := ms.ByKey(m.Source)
	if source != nil {
		d.Source = &source.Peer.ID
	}
	return d
}

func (r *Room) View(self *Member) *wire.Room {
	view := &wire.Room{Spec: r.Spec, ReadyEpoch: r.ReadyEpoch, Locked: r.Lock != nil, Searching: r.Search != nil, Refereed: r.Refereed(), Match: r.Match, Results: r.Results, Kicked: r.Bans.latest()}
	bySeat := func(a, b *Member) int {
		return cmp.Or(cmp.Compare(a.Seats.First(), b.Seats.First()), cmp.Compare(a.Peer.ID, b.Peer.ID))
	}
	for i, m := range slices.SortedFunc(slices.Values(r.Members), bySeat) {
		d := r.Members.describe(m)
		d.Host = m == r.host()
		if m == self {
			view.Self = i
		} else if view.Searching {
			d.Player, d.Name, d.Rating = "", "", 0 // so that no one can pick opponents by leaving
		}
		view.Members = append(view.Members, d)
	}
	return view
}

// Route returns the member that a signal is for. It is nil unless that process is
// connected, and has a link with the sender in the running match.
func (r *Room) Route(from *Member, s wire.Signal) *Member {
	if r.Match == nil || r.Match.Round != s.Round {
		return nil
	}
	return r.Members.find(func(to *Member) bool {
		return to.Peer == s.To && to.connected() && r.Match.Linked(r.Members.describe(from), r.Members.describe(to))
	})
}

// Listed reports whether anyone may find the room: it is public, or has a ranked match to watch.
func (r *Room) Listed() bool { return r.Spec.Public || r.Ranked != nil }

// Listing describes the room for the public list, if it belongs there.
func (r *Room) Listing() (l wire.Listing, listed bool) {
	host := r.host()
	if !r.Listed() || host == nil {
		return l, false
	}
	l = wire.Listing{Code: r.Code, Host: host.Name, Spec: r.Spec, Started: r.Match != nil, Ranked: r.Ranked != nil, Locked: r.Lock != nil}
	for _, m := range r.Members {
		if !m.plays() && m.connected() {
			l.Spectators++
		}
	}
	if !l.Started {
		l.Open = (r.Spec.PlayerSeats() &^ r.Members.present()).Len()
	} else if r.Spec.LateJoin {
		l.Open = r.Open().Len()
	}
	return l, true
}
