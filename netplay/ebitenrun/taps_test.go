package ebitenrun

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/retick/retick/sim"
)

// playFrames shows Poll each list of display frames and then takes a tick, and expects those ticks.
func playFrames[I comparable](t *testing.T, name string, frames [][]I, want ...I) {
	t.Helper()
	var now I
	controls := Poll(func(int) I { return now })
	var got []I
	for _, between := range frames {
		for _, now = range between {
			controls.observe(2)
		}
		got = append(got, controls.take(1))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func TestPollLosesNoTap(t *testing.T) {
	playFrames(t, "a bool", [][]bool{{true, false}, {}}, true, false)
	playFrames(t, "two taps", [][]bool{{true, false, true, false}, {}, {}, {}}, true, false, true, false)
	playFrames(t, "pressed again", [][]bool{{true}, {false, true}, {}}, true, false, true)
	playFrames(t, "a tap that a tick saw", [][]bool{{true}, {false}}, true, false)
	playFrames(t, "taps in a long stall", [][]bool{slices.Repeat([]bool{true, false}, 50), {}, {}, {}, {}}, false, true, false, true, false)
	playFrames(t, "a bit beside a held one", [][]uint8{{1}, {129, 1}, {}}, 1, 129, 1)
	playFrames(t, "a bit pressed again", [][]uint16{{3}, {1, 3}, {}}, 3, 1, 3)
	playFrames(t, "overlapping bits", [][]uint32{{2, 3, 1}, {}}, 3, 1)
	playFrames(t, "two choices are not mixed", [][]uint8{{1, 0, 2, 0}, {}, {}}, 1, 2, 0)
	playFrames(t, "a direction", [][]int8{{-1, 0}, {}, {1}, {0, 1}, {}}, -1, 0, 1, 0, 1)
	playFrames(t, "a turn does not wait", [][]int8{{1}, {0, -1}}, 1, -1)
	playFrames(t, "the wheel", [][]int64{{-3, 0}, {}}, -3, 0)

	type keys int32
	playFrames(t, "one key for another", [][]keys{{1, 2}, {}}, 1, 2)
	type click struct {
		down   [2]bool
		square int8
		at     sim.Cursor
	}
	playFrames(t, "a click keeps its square, and the cursor goes on",
		[][]click{{{square: -1}}, {{[2]bool{1: true}, 5, sim.Cursor{X: 7}}, {square: -1, at: sim.Cursor{X: 9}}}, {}},
		click{square: -1}, click{[2]bool{1: true}, 5, sim.Cursor{X: 9}}, click{square: -1, at: sim.Cursor{X: 9}})
}

func TestPollKeepsAxesAndCursorsUpToDate(t *testing.T) {
	type input struct {
		Fire   bool
		Move   sim.Stick
		Aim    sim.Cursor
		Paddle uint16
	}
	var now input
	controls, random := Poll(func(int) input { return now }), rand.New(rand.NewPCG(1, 2))
	for tick := range 2000 {
		for range 1 + random.IntN(4) {
			now.Move.X = sim.Axis(2 + random.IntN(100))
			now.Aim = sim.NewCursor(2+random.IntN(5), -2-random.IntN(900))
			now.Paddle += uint16(random.IntN(4))
			controls.observe(1)
		}
		if got := controls.take(0); got != now {
			t.Fatalf("tick %d got %+v, want %+v", tick, got, now)
		}
	}
	if n := testing.AllocsPerRun(10, func() { now.Fire = !now.Fire; controls.observe(1); controls.take(0) }); n > 0 {
		t.Errorf("%v allocations a frame", n)
	}
}
