package room

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

// Search marks a room in which a queue gathers players. Package queue chooses them.
type Search struct {
	Queue  string    `json:"queue"`
	Ranked bool      `json:"ranked,omitempty"`
	FullAt time.Time `json:"fullAt,omitzero"`
}

// AddSearcher seats a guest in a search that has an open seat. Once it is full, each
// player must send a new ready mark to show that it is still there. Without that step,
// a cancel could cross the start of a ranked match and forfeit it.
func (r *Room) AddSearcher(g Guest, now time.Time) {
	r.add(&Member{Guest: g, Seats: sim.SeatsOf(r.Open().First())})
	if r.Open() == 0 {
		r.Search.FullAt = now
		r.clearReady()
	}
}

// Withdraw takes a member out of a search, unless that has found its players.
func (r *Room) Withdraw(m *Member) error {
	if r.Search == nil || r.Open() == 0 {
		return wire.Started
	}
	r.Members.remove(m)
	return nil
}

// balanceTeams tries every split, and seats the one whose mean ratings are closest.
func (ms Members) balanceTeams(spec wire.Spec) {
	if spec.Team == 0 {
		return
	}
	var best uint // bit N: member N is in spec.Team
	least := math.Inf(1)
	for split := range uint(1) << len(ms) {
		var sums, sizes [2]float64
		for i, m := range ms {
			sums[split>>i&1] += m.Rating.Value
			sizes[split>>i&1]++
		}
		gap := math.Abs(sums[0]/sizes[0] - sums[1]/sizes[1])
		if int(sizes[1]) == spec.Team.Len() && gap < least {
			best, least = split, gap
		}
	}
	free := [2]sim.SeatSet{spec.PlayerSeats() &^ spec.Team, spec.Team}
	for i, m := range ms {
		m.Seats = sim.SeatsOf(free[best>>i&1].First())
		free[best>>i&1] &^= m.Seats
	}
}
