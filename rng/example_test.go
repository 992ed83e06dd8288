package rng_test

import (
	"fmt"

	"github.com/retick/retick/rng"
)

// A generator in the state is rewound with the state, so a re-simulated tick
// rolls the same dice.
func Example() {
	type State struct{ Dice, Weather rng.Source }
	root := rng.New(42)
	state := State{Dice: root.Stream(0), Weather: root.Stream(1)}

	snapshot := state
	fmt.Println(state.Dice.Between(1, 6), state.Dice.Between(1, 6), state.Dice.Between(1, 6))

	state = snapshot
	state.Weather.Uint64() // another stream's draws change nothing
	fmt.Println(state.Dice.Between(1, 6), state.Dice.Between(1, 6), state.Dice.Between(1, 6))
	// Output:
	// 1 5 6
	// 1 5 6
}
