package room

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

const (
	// acceptWithin is for each player of a full search to mark itself ready, and for a party to follow
	// the first of its players to another search.
	acceptWithin = 5 * time.Second
	// EnterWithin is for each to link with the referee. It leaves time for a second dial, through the relay.
	EnterWithin = 15 * time.Second
)

// Search marks a room in which a queue gathers players. Package queue chooses them.
//
// A search ends in three steps, so that no one is left with a match that another never enters. It
// fills. Each player confirms, and it gets a match. Each links with the referee, and [Room.Admit] ends it.
type Search struct {
	Queue  string `json:"queue"`
	Ranked bool   `json:"ranked,omitempty"`
	// ChangedAt is when a player last came or moved on.
	ChangedAt time.Time `json:"fullAt,omitzero"`
	// Front is set once it has been full, so that it is filled first if it loses a player.
	Front bool `json:"front,omitempty"`
}

// AddSearcher seats a guest in a search that has an open seat. Once it is full, each
// player must send a new ready mark to show that it is still there.
func (r *Room) AddSearcher(g Guest, now time.Time) {
	r.add(&Member{Guest: g, Seats: sim.SeatsOf(r.Open().First())})
	r.Search.ChangedAt = now
	if r.Open() == 0 {
		r.Search.Front = true
		r.clearReady()
	}
}

// Withdraw takes a member out of a search, unless that has found its players.
func (r *Room) Withdraw(m *Member, now time.Time) error {
	if r.Search == nil || r.Open() == 0 {
		return wire.Started
	}
	r.Members.remove(m)
	r.Search.ChangedAt = now
	return nil
}

// holdsUp reports whether a member has kept the rest of a search waiting for too long: it has not
// confirmed, or its party is short of a player.
func (r *Room) holdsUp(m *Member, now time.Time) bool {
	if r.Search == nil || r.Match != nil || now.Sub(r.Search.ChangedAt) <= acceptWithin {
		return false
	}
	stranger := func(other *Member) bool { return other.Party != m.Party }
	return r.Open() == 0 && !m.Ready || r.Members.Awaited(m.Party) > 0 && r.Members.has(stranger)
}

// Admit takes a referee's word on which machines of a queue's match have linked with it. With all of
// them the match begins. Otherwise the rest lose their places, and the search goes on.
func (r *Room) Admit(match string, epoch uint16, linked []netplay.PeerID, now time.Time) {
	if r.Search == nil || !r.refereedBy(match, epoch) {
		return
	}
	r.Members = slices.DeleteFunc(r.Members, func(m *Member) bool { return !slices.Contains(linked, m.Peer.ID) })
	if r.Open() != 0 {
		r.resumeSearch(now)
		return
	}
	r.Search, r.Strangers = nil, true
	if r.Ranked != nil {
		r.Ranked.Began = now
	}
}

// resumeSearch calls off a match that has not begun. Its players keep the time that they have waited.
func (r *Room) resumeSearch(now time.Time) {
	r.Match, r.Referee, r.Ranked, r.Search.ChangedAt = nil, nil, nil, now
	for _, m := range r.Members {
		m.InMatch, m.Name, m.OwnName = false, cmp.Or(m.OwnName, m.Name), ""
	}
	r.clearReady()
}

// Of yields a party's members. The zero party has none.
func (ms Members) Of(party wire.Party) iter.Seq[*Member] {
	return func(yield func(*Member) bool) {
		for _, m := range ms {
			if party.Size > 0 && m.Party == party && !yield(m) {
				return
			}
		}
	}
}

// Awaited counts a party's players who are not among the members.
func (ms Members) Awaited(party wire.Party) int {
	awaited := party.Size
	for range ms.Of(party) {
		awaited--
	}
	return awaited
}

// splits yields each way to put at most a team's seats of the members on either side, with every party on
// one. Bit N is set if member N is in spec.Team.
func (ms Members) splits(spec wire.Spec) iter.Seq[sim.SeatSet] {
	together := func(split sim.SeatSet) bool {
		for i, m := range ms {
			first := slices.IndexFunc(ms, func(other *Member) bool { return other.Party == m.Party })
			if m.Party.Size > 0 && split>>i&1 != split>>first&1 {
				return false
			}
		}
		return true
	}
	return func(yield func(sim.SeatSet) bool) {
		for bits := range 1 << len(ms) {
			split := sim.SeatSet(bits)
			fits := split.Len() <= spec.Team.Len() && len(ms)-split.Len() <= spec.Players-spec.Team.Len()
			if fits && together(split) && !yield(split) {
				return
			}
		}
	}
}

// FitTeams reports whether the members can be seated with no party split between the teams.
func (ms Members) FitTeams(spec wire.Spec) bool {
	if spec.Team == 0 {
		return len(ms) <= spec.Players
	}
	for range ms.splits(spec) {
		return true
	}
	return false
}

// balanceTeams seats a full search in the split whose mean ratings are closest.
func (ms Members) balanceTeams(spec wire.Spec) {
	if spec.Team == 0 {
		return
	}
	var best sim.SeatSet
	least := math.Inf(1)
	for split := range ms.splits(spec) {
		var sums, sizes [2]float64
		for i, m := range ms {
			sums[split>>i&1] += m.Rating.Value
			sizes[split>>i&1]++
		}
		gap := math.Abs(sums[0]/sizes[0] - sums[1]/sizes[1])
		if gap < least {
			best, least = split, gap
		}
	}
	free := [2]sim.SeatSet{spec.PlayerSeats() &^ spec.Team, spec.Team}
	for i, m := range ms {
		m.Seats = sim.SeatsOf(free[best>>i&1].First())
		free[best>>i&1] &^= m.Seats
	}
}
