// Package probe is a game for testing the protocol. It has 1 to 8 seats and
// forgets nothing: any wrong input, at any frame, changes every later state.
package probe

import (
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// State is a running hash of all that has happened.
type State struct {
	History uint64
	Steps   int32
	Last    [sim.MaxSeats]Input
	Planted uint64 // changed only by Corrupt
}

// Input is any 16 bits.
type Input = uint16

// Effect is a seat whose input has changed.
type Effect = sim.Seat

// Rules are the game's rules.
type Rules struct{}

// Game returns the game.
func Game() sim.Game[State, Input, Effect] {
	return sim.Game[State, Input, Effect]{Name: "probe", Rules: Rules{}}
}

func (Rules) Init(s *State, setup sim.Setup) { s.History = setup.Seed }

func (Rules) Step(s *State, t *sim.Tick[Input, Effect]) {
	const prime = 0x100000001b3
	s.Steps++
	s.History = (s.History ^ uint64(t.Absent)) * prime
	for seat, input := range t.Inputs {
		s.History = (s.History ^ s.History>>29 ^ uint64(input)) * prime
		if input != s.Last[seat] {
			s.Last[seat] = input
			t.Emit(Effect(seat))
		}
	}
}

// Corrupt changes a field for good, differently for each salt.
func Corrupt(s *State, salt uint8) { s.Planted = s.Planted*257 + uint64(salt) + 1 }

// Player returns inputs that take a new value on one tick in 15, on average.
func Player[S any](seed uint64, seat sim.Seat) func(*S) Input {
	random := rng.New(seed).Stream(uint64(seat))
	var input Input
	return func(*S) Input {
		if random.Chance(1, 15) {
			input = Input(random.Uint64())
		}
		return input
	}
}
