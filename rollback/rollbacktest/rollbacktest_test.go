package rollbacktest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

type state struct{ Sum, NextID int32 }

// rules hand out IDs from the state, or wrongly from a counter outside it.
type rules struct{ counter *int32 }

func (rules) Init(*state, sim.Setup) {}

func (r rules) Step(s *state, t *sim.Tick[int8, struct{}]) {
	s.Sum += int32(t.Inputs[0])
	s.NextID++
	if r.counter != nil && t.Frame >= 40 {
		*r.counter++
		s.NextID = *r.counter
	}
}

var config = rollbacktest.Config[state, int8]{
	Setup: sim.Setup{Seats: 1}, Ticks: 100,
	Player: func(uint64, sim.Seat) func(*state) int8 {
		return func(s *state) int8 { return int8(s.NextID % 7) }
	},
}

func Example() {
	result, err := rollbacktest.Run(sim.Game[state, int8, struct{}]{Name: "sum", Rules: rules{}}, config)
	fmt.Println(result.Frame, "frames,", result.Rollbacks, "rollbacks of", result.MaxDepth, "ticks:", err)
	// Output: 100 frames, 100 rollbacks of 12 ticks: <nil>
}

func TestStateOutsideTheSnapshotIsNamed(t *testing.T) {
	result, err := rollbacktest.Run(sim.Game[state, int8, struct{}]{Name: "sum", Rules: rules{new(int32)}}, config)
	if err == nil || !strings.Contains(err.Error(), "at frame 41 State.NextID is") || result.Frame != 40 {
		t.Errorf("held to frame %d: %v", result.Frame, err)
	}
}

func TestARunOfNothingIsRefused(t *testing.T) {
	noTicks, noPlayer := config, config
	noTicks.Ticks, noPlayer.Player = 0, nil
	for _, cfg := range []rollbacktest.Config[state, int8]{noTicks, noPlayer} {
		if _, err := rollbacktest.Run(sim.Game[state, int8, struct{}]{Name: "sum", Rules: rules{}}, cfg); err == nil {
			t.Errorf("%+v passed", cfg)
		}
	}
}
