// Package ranked turns the verdict on a ranked match into each player's outcome.
// docs/ranked.md gives the rules.
package ranked

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/glicko"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

// cancelWithin is longer than a round trip, and too short to lose a match in.
const cancelWithin = 2 * time.Second

// Match is a ranked match, from its start until its result is stored. It is part of
// its room's record, and does no I/O.
//
// Invariant: Decided is set once, together with every Outcome.
type Match struct {
	Queue   string    `json:"queue"`
	Began   time.Time `json:"began"`
	Players []*Player `json:"parties"` // all who started it, even if they have left the room
	Decided bool      `json:"decided,omitempty"`
}

type Player struct {
	Member wire.Key `json:"member"`
	Name   string   `json:"name"`
	// OwnName is what it asked to be called, if another in the match had that name.
	OwnName string        `json:"ownName,omitempty"`
	Profile string        `json:"profile"`
	Player  string        `json:"player,omitempty"`
	Seats   sim.SeatSet   `json:"seats"`
	Rating  glicko.Rating `json:"rating"`
	Outcome wire.Outcome  `json:"outcome,omitempty"`
}

// Decide gives each player an outcome, unless they have them. A verdict that is not
// decided leaves the match unrated. The match may be nil.
func (m *Match) Decide(v referee.Verdict) {
	if m == nil || m.Decided {
		return
	}
	for _, p := range m.Players {
		p.Outcome = outcome(v, p.Seats)
	}
	m.Decided = true
}

func outcome(v referee.Verdict, seats sim.SeatSet) wire.Outcome {
	switch {
	case !v.Decided:
		return wire.Unrated
	case seats&v.Forfeited != 0:
		return wire.Forfeited
	case v.Winners == 0:
		return wire.Drew
	case seats&v.Winners != 0:
		return wire.Won
	}
	return wire.Lost
}

// Cancel calls off a match that started just as a member was leaving the queue. The
// match may be nil.
func (m *Match) Cancel(member wire.Key, now time.Time) {
	if m != nil && now.Sub(m.Began) < cancelWithin && slices.ContainsFunc(m.Players, func(p *Player) bool { return p.Member == member }) {
		m.Decide(referee.Verdict{})
	}
}

// Games returns what a decided match means for a player's rating: a game against each
// other team. One who lost has games only against the teams that won, if any did.
func (m *Match) Games(p *Player, teams []sim.SeatSet) (games []glicko.Game) {
	score := map[wire.Outcome]float64{wire.Won: 1, wire.Drew: 0.5}[p.Outcome]
	won := func(team sim.SeatSet) bool {
		return slices.ContainsFunc(m.Players, func(other *Player) bool { return other.Seats&team != 0 && other.Outcome == wire.Won })
	}
	teams = only(teams, func(team sim.SeatSet) bool { return team&p.Seats == 0 })
	if score == 0 && slices.ContainsFunc(teams, won) {
		teams = only(teams, won)
	}
	for _, team := range teams {
		var ratings []glicko.Rating
		for _, other := range m.Players {
			if other.Seats&team != 0 {
				ratings = append(ratings, other.Rating)
			}
		}
		games = append(games, glicko.Game{Against: glicko.Team(ratings...), Score: score})
	}
	return games
}

func only(teams []sim.SeatSet, test func(sim.SeatSet) bool) []sim.SeatSet {
	return slices.DeleteFunc(slices.Clone(teams), func(team sim.SeatSet) bool { return !test(team) })
}
