// Package rules is Siege, a game on an unmodified box2d. Two players shell each other's castles,
// and mend their own with a crane. The last king standing takes the round.
package rules

import (
	"errors"
	"math"
	"slices"

	"github.com/ByteArena/box2d"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// Game is all that the engine is told. box2d times its own steps, which is not state.
var Game = sim.Game[State, Input, Burst]{
	Name: "siege", Revision: 1, Rules: rules{}, TickRate: Rate,
	AllowFloats: true, Omit: []string{"box2d.B2World.M_profile"},
	Result: (*State).result, Validate: validate,
}

// The field is in metres, with y upwards.
const (
	Width, Height = 48, 27
	Rate          = 60
	Goal          = 5 // rounds

	calmTicks  = 50 * Rate // then the tide comes in, so that every round ends
	pauseTicks = 3 * Rate  // between rounds
	lowTide    = 2
	maxPieces  = 96
)

// Input is the buttons that one player holds.
type Input uint8

// The buttons.
const (
	Up    Input = 1 << iota // raises the cannon
	Down                    // lowers it
	Left                    // drives the crane
	Right                   // likewise
	Fire                    // charges the cannon, which fires on release
	Drop                    // lets go of the crane's stone
)

// Burst is a piece that has broken, blown up or sunk.
type Burst struct {
	ID   int
	Kind Kind
}

// State is a match.
type State struct {
	World   *box2d.B2World
	Pieces  []*Piece
	Players [2]Player
	Wind    float64
	Water   float64
	Ticks   int // of this round
	Pause   int // until the next round, once this one is decided
	RNG     rng.Source
	lastID  int
}

type rules struct{}

func (rules) Init(s *State, setup sim.Setup) {
	s.RNG = rng.New(setup.Seed)
	s.newRound()
}

func (rules) Step(s *State, t *sim.Tick[Input, Burst]) {
	s.Ticks++
	s.Wind = 1.5 * math.Sin(float64(t.Frame)/(4*Rate))
	s.Water = lowTide + float64(max(s.Ticks-calmTicks, 0))/(4*Rate)
	for seat := range min(len(t.Inputs), len(s.Players)) {
		s.control(&s.Players[seat], t.Inputs[seat])
	}
	for _, p := range s.Pieces {
		if p.Kind.isShot() {
			p.Body.ApplyForceToCenter(vec(s.Wind*p.Body.GetMass(), 0), false)
		}
	}
	s.World.Step(1.0/Rate, 6, 2) //retick:allow box2d reads the clock for its profile, and counts its calls in globals
	s.Pieces = slices.DeleteFunc(s.Pieces, func(p *Piece) bool {
		spent := s.wear(p)
		if spent {
			t.Emit(Burst{p.ID, p.Kind})
			s.destroy(p)
		}
		return spent
	})
	s.judge()
}

// judge gives a round to the player whose king is left, and starts the next.
func (s *State) judge() {
	a, b := &s.Players[0], &s.Players[1]
	switch _, over := s.result(); {
	case over:
	case s.Pause > 1:
		s.Pause--
	case s.Pause == 1:
		s.newRound()
	case a.King == nil || b.King == nil:
		s.Pause = pauseTicks
		for _, p := range [...]*Player{a, b} {
			if p.King != nil {
				p.Rounds++
			}
		}
	}
}

func (s *State) result() (winners sim.SeatSet, over bool) {
	for seat, p := range s.Players {
		if p.Rounds >= Goal {
			winners |= sim.SeatsOf(sim.Seat(seat))
		}
	}
	return winners, winners != 0
}

// validate looks at the game's own parts of a state from another machine. It takes box2d's on trust.
func validate(s *State, _ sim.Setup) error {
	broken := func(p *Piece) bool { return p == nil || p.Body == nil || p.Kind >= kinds || p.Side > 1 }
	odd := func(p Player) bool { return p.Crane == nil || p.Side > 1 || p.Shots < 0 || p.Rounds > Goal }
	if s.World == nil || len(s.Pieces) > maxPieces || slices.ContainsFunc(s.Pieces, broken) || slices.ContainsFunc(s.Players[:], odd) {
		return errors.New("no siege leads to that state")
	}
	return nil
}

func vec(x, y float64) box2d.B2Vec2 { return box2d.MakeB2Vec2(x, y) }
