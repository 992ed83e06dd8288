package sim_test

import (
	"fmt"

	"github.com/retick/retick/sim"
)

// Race is a whole game's state: plain data, with nothing that points elsewhere.
type Race struct{ Distance [2]int32 }

type raceRules struct{}

func (raceRules) Init(*Race, sim.Setup) {}

func (raceRules) Step(s *Race, t *sim.Tick[bool, string]) {
	for seat, running := range t.Inputs {
		if running {
			s.Distance[seat]++
			t.Emit("footstep")
		}
	}
}

func Example() {
	game := sim.Game[Race, bool, string]{Name: "race", Rules: raceRules{}}

	var before, after Race
	game.Rules.Step(&after, &sim.Tick[bool, string]{Inputs: []bool{false, true}})

	layout, err := game.StateLayout()
	if err != nil {
		panic(err)
	}
	fmt.Println(layout.Size(), "bytes;", layout.Diff(&before, &after))
	// Output: 8 bytes; [{State.Distance[1] 0 1}]
}
