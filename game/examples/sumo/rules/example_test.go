package rules_test

import (
	"fmt"

	"github.com/retick/retick/game/examples/sumo/rules"
	"github.com/retick/retick/sim"
)

// One who keeps pushing beats one who stands still.
func Example() {
	var s rules.State
	rules.Game.Rules.Init(&s, sim.Setup{Seats: 2})
	for range 30 * rules.Game.Rate() {
		rules.Game.Rules.Step(&s, &sim.Tick[rules.Input, rules.Bump]{Inputs: []rules.Input{rules.Right, 0}})
	}
	fmt.Println(s.Points)
	fmt.Println(rules.Game.Result(&s))
	// Output:
	// [3 0]
	// [0] true
}
