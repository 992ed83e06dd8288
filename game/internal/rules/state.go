package rules

import (
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// Limits of a match.
const (
	Teams       = 2
	MaxFighters = Teams * teamSize
	MaxShots    = 3 // in flight, for each fighter
	MaxGuard    = 1000

	teamSize = 2
)

// Team is 0 or 1, or NoTeam.
type Team uint8

// NoTeam is the winner of a draw.
const NoTeam Team = Teams

// Phase is the part of a match that is being played.
type Phase uint8

// The phases, in order. After PhaseRoundOver comes the next round's PhaseIntro
// or, if the match is decided, PhaseResult.
const (
	PhaseIntro Phase = iota
	PhaseFight
	PhaseRoundOver
	PhaseResult
	phases
)

// State is a whole timeline's state: one match after another. Arrays are
// indexed by seat.
type State struct {
	RNG    rng.Source
	Ticks  uint64 // steps taken; only ambient animation reads it
	Mode   ModeID
	Map    MapID
	Absent sim.SeatSet // the seats that the AI plays

	Phase    Phase
	PhaseAge uint16 // ticks in this phase, up to the type's limit
	Round    uint8  // from 1
	Clock    uint16 // ticks left in the round
	Wins     [Teams]uint8
	Winner   Team // of the last round

	Fighters [MaxFighters]Fighter
	Shots    [MaxFighters][MaxShots]Shot
	Minds    [MaxFighters]Mind
	Figures  [MaxFighters]Figures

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
	BestCombo    uint8
}

// Stance is what a fighter is doing.
type Stance uint8

// The stances. Only a free fighter runs, and only a free or blocking one may
// begin something else.
const (
	Free Stance = iota
	Attacking
	Blocking
	Dodging
	Stunned
	Dazed // by a broken guard
	Out
	stances
)

// Fighter is one seat's hero.
type Fighter struct {
	Hero     HeroID
	Pos, Vel fixed.Vec // of the feet
	Facing   Side
	Grounded bool
	Rising   bool  // in a jump that releasing the button cuts short
	Coyote   uint8 // ticks in which a jump still counts as from the ground
	AirJumps uint8 // used since landing

	Health, Guard int16
	GuardRest     uint8 // ticks until the guard recovers

	Stance Stance
	Age    uint16      // ticks in the stance, without hit-stop and charging
	Slot   Slot        // the current or latest move
	Charge uint8       // ticks for which it was held
	Struck sim.SeatSet // whom it has hit
	Stun   uint8       // ticks until a Stunned, Dazed or Blocking fighter may act
	Stop   uint8       // ticks of hit-stop left
	Combo  uint8       // hits taken without a chance to act

	Cooldowns     [Slots]uint8
	DodgeCooldown uint8

	Held      Input // on the latest tick
	Queued    Input // presses that have not been acted on
	QueuedFor uint8 // ticks until they are forgotten
}

// Shot is a projectile. It is in flight while Life is above 0, and then bursts
// harmlessly for Fade ticks.
type Shot struct {
	Pos        fixed.Vec
	Facing     Side
	Slot       Slot // of the move that fired it
	Life, Fade uint8
}

// Seats returns the set of the match's seats.
func (s *State) Seats() sim.SeatSet { return 1<<s.Mode.Table().Seats - 1 }

// InPlay returns the fighters of the match's seats.
func (s *State) InPlay() []Fighter { return s.Fighters[:s.Mode.Table().Seats] }

// Team returns the team of a seat.
func (s *State) Team(seat sim.Seat) Team { return s.Mode.Table().Teams[seat] }

// foes returns the seats that are still standing against seat.
func (s *State) foes(seat sim.Seat) (set sim.SeatSet) {
	mode := s.Mode.Table()
	for i := range mode.Seats {
		if mode.Teams[i] != mode.Teams[seat] && s.Fighters[i].Health > 0 {
			set |= 1 << i
		}
	}
	return set
}

// Move returns the fighter's current or latest move.
func (f *Fighter) Move() *Move { return &f.Hero.Table().Moves[f.Slot] }

// Body returns where the fighter can be hit.
func (f *Fighter) Body() Box { return f.Hero.Table().Body.at(f.Pos, f.Facing) }

// Intangible reports whether attacks and other fighters pass through.
func (f *Fighter) Intangible() bool {
	return f.Stance == Out || f.Stance == Dodging && f.Age < dodgeDash
}

func (f *Fighter) enter(stance Stance) { f.Stance, f.Age = stance, 0 }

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
