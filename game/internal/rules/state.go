package rules

import (
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// Limits of a match.
const (
	Teams       = 2
	MaxFighters = sim.MaxSeats
	MaxShots    = 10 // for each fighter
	MaxLineup   = 3  // heroes that one seat drafts
)

// Team is 0 or 1, or NoTeam. In a free-for-all each seat is a team, from FirstLoner on.
type Team uint8

const (
	NoTeam     Team = Teams // the winner of a draw
	FirstLoner      = NoTeam + 1
)

// Phase is the part of a match that is being played.
type Phase uint8

// The phases, in order. After PhaseRoundOver comes the next round's PhaseIntro
// or, if the match is decided, PhaseResult. Between two waves comes PhaseUpgrade.
const (
	PhaseDraft Phase = iota
	PhaseIntro
	PhaseFight
	PhaseRoundOver
	PhaseResult
	PhaseUpgrade
	phases
)

// State is a whole timeline's state: one match after another. Arrays are
// indexed by seat.
type State struct {
	Options
	RNG    rng.Source
	Ticks  uint64 // steps taken; only ambient animation reads it
	Map    MapID
	Absent sim.SeatSet // the seats that the AI plays
	Vacant sim.SeatSet // the seats whose fighters are not on the stage, and count as Out

	Phase    Phase
	PhaseAge uint16 // ticks in this phase, or in the draft's turn, up to the type's limit
	Draft    Draft
	Round    uint8  // from 1; a wave is a round
	Time     uint32 // ticks since the round's intro began; platforms move by it
	Clock    uint16 // ticks left in the round
	Overtime uint16 // ticks of sudden death so far
	Wins     [Teams]uint8
	Winner   Team // of the last round
	Weather  Weather
	Chaos    Chaos
	Refuge   fixed.Num // the place on which the fire closes

	Fighters [MaxFighters]Fighter
	Shots    [MaxFighters][MaxShots]Shot
	Minds    [MaxFighters]Mind
	Figures  [MaxFighters]Figures

	Party Party
	Horde Horde

	Rematch   sim.SeatSet // who has asked for one
	RematchIn uint8       // ticks until it begins, or 0 until all have asked

	// Finished counts the matches that have ended, and Last describes the
	// latest. They outlast a rematch, so a screen that reads only confirmed
	// state, however late, misses no result.
	Finished uint32
	Last     Result
}

// Result is how a match ended.
type Result struct {
	Winner  Team
	Wins    [Teams]uint8
	Figures [MaxFighters]Figures
}

// Figures are one fighter's totals for a match.
type Figures struct {
	Dealt, Taken uint32 // damage
	Hits, Blocks uint16
	KnockOuts    uint16
	Falls        uint16

	Slain, Revives, Downs uint16 // in waves: monsters, partners and its own knock-outs
	Lasted                uint16 // seconds, in a free-for-all
	Place                 uint8  // there, from 1; 0 while it still fights

	BestCombo uint8
}

// Seats returns the set of the match's seats.
func (s *State) Seats() sim.SeatSet { return 1<<s.Mode.Table().Seats - 1 }

// OnStage returns the seats whose fighters take part, standing or fallen.
func (s *State) OnStage() sim.SeatSet { return s.Seats() &^ s.Vacant }

// InPlay returns the fighters of the match's seats.
func (s *State) InPlay() []Fighter { return s.Fighters[:s.Mode.Table().Seats] }

// Team returns the team of a seat.
func (s *State) Team(seat sim.Seat) Team { return s.Mode.Table().Teams[seat] }

// Standing returns the seats that have health left.
func (s *State) Standing() sim.SeatSet { return s.against(NoTeam) }

// against returns the seats outside a team that have health left.
func (s *State) against(team Team) (set sim.SeatSet) {
	mode := s.Mode.Table()
	for i := range mode.Seats {
		if mode.Teams[i] != team && s.Fighters[i].Health > 0 {
			set |= 1 << i
		}
	}
	return set
}

// standing returns a team's seats that have health left.
func (s *State) standing(team Team) sim.SeatSet { return s.Standing() &^ s.against(team) }

// foes returns the seats that are still standing against seat.
func (s *State) foes(seat sim.Seat) sim.SeatSet { return s.against(s.Team(seat)) }

// countDown takes one from a timer that is running, and reports whether it was.
func countDown[T uint8 | uint16](timer *T) bool {
	if *timer == 0 {
		return false
	}
	*timer--
	return true
}

// countUp adds one to a counter that must not wrap.
func countUp[T uint8 | uint16](counter *T) { *counter = max(*counter, *counter+1) }
