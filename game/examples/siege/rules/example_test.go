package rules_test

import (
	"fmt"

	"github.com/retick/retick/game/examples/siege/rules"
	"github.com/retick/retick/sim"
)

// The engine copies the whole of box2d's world, so a shot in one state is not in the other.
func Example() {
	layout, _ := rules.Game.StateLayout()
	first := new(rules.State)
	rules.Game.Rules.Init(first, sim.Setup{Seats: 2})
	second := layout.Clone(first)
	for _, input := range []rules.Input{rules.Fire, 0} {
		rules.Game.Rules.Step(first, &sim.Tick[rules.Input, rules.Burst]{Inputs: []rules.Input{0, 0}})
		rules.Game.Rules.Step(second, &sim.Tick[rules.Input, rules.Burst]{Inputs: []rules.Input{input, 0}})
	}
	fmt.Println(second.World.GetBodyCount() - first.World.GetBodyCount())
	// Output: 1
}
