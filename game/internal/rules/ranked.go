package rules

import (
	"fmt"

	"github.com/retick/retick/sim"
)

// Queue is a kind of match that a server's matchmaking makes. It is played with
// the mode's default options.
type Queue struct {
	Name  string
	Mode  ModeID
	Teams []sim.SeatSet
}

// Queues returns the kinds of match that players can queue for. Each needs a mode of two
// teams in which every seat is a player's.
func Queues() []Queue {
	queue := func(name, mode string) Queue {
		options, err := ParseOptions(mode)
		table := options.Mode.Table()
		if err != nil || table.Players != table.Seats {
			panic(fmt.Sprintf("the queue %s cannot play %q: give it a mode with no seat for the AI", name, mode))
		}
		return Queue{name, options.Mode, []sim.SeatSet{table.SeatsOf(0), table.SeatsOf(1)}}
	}
	return []Queue{queue("1v1", "duel"), queue("2v2", "pp_pp")}
}

// clearLead is the gap between the teams' shares of their full health that puts
// one clearly ahead.
const clearLead = 25 // percent

// result gives the winners of a timeline's first match, or until that is over,
// the team that is clearly ahead.
func result(s *State) (winners sim.SeatSet, over bool) {
	team := leader(s.Wins)
	switch {
	case s.Finished > 0:
		team = s.Last.Winner
	case team == NoTeam && s.Phase == PhaseFight && s.Fill == 0:
		if gap := s.healthShare(0) - s.healthShare(1); gap >= clearLead {
			team = 0
		} else if gap <= -clearLead {
			team = 1
		}
	}
	return s.Mode.Table().SeatsOf(team), s.Finished > 0
}

// healthShare returns the percentage of its full health that a team has left.
// Heroes differ in health, so points would favour one from the start.
func (s *State) healthShare(team Team) int {
	var left, full int
	for seat := range s.Mode.Table().SeatsOf(team).All() {
		f := &s.Fighters[seat]
		left, full = left+int(f.Health), full+int(f.Hero.Table().Health)
	}
	return 100 * left / full
}
