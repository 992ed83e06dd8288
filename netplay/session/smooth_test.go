package session

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

func TestSmooth(t *testing.T) {
	layout, _ := sim.Game[float64, bool, bool]{AllowFloats: true}.StateLayout()
	v, start := View[float64]{Previous: new(10.0), Current: new(14.0), Fraction: 0.25}, time.Now()
	expect := func(what string, want float64) {
		t.Helper()
		if x, y := v.Smooth(50, func(s *float64) (x, y float64) { return *s, -*s }); x != want || y != -want {
			t.Errorf("%s: drawn at %v, %v, not at %v", what, x, y, want)
		}
	}
	expect("between ticks", 11)
	*v.Previous = 100
	expect("a respawn", 14)
	*v.Previous = math.Inf(1)
	expect("something new", 14)

	*v.Previous = 14
	v.easing.update(layout, 0, []correction[float64]{{before: new(22.0), after: new(14.0)}, {before: new(90.0), after: new(14.0)}}, start)
	expect("just corrected", 22)
	v.easing.update(layout, 0, nil, start.Add(easeTime/2))
	expect("half way", 16)
	v.easing.update(layout, 0, nil, start.Add(easeTime))
	expect("eased", 14)
	for range 2 * maxEased {
		v.easing.update(layout, 0, []correction[float64]{{before: new(15.0), after: new(14.0)}}, start)
	}
	expect("a flood", 14+maxEased)
	v.easing.update(layout, 1, nil, start)
	expect("the next match", 14)
}

type walker struct{}

func (walker) Init(*int32, sim.Setup)                     {}
func (walker) Step(x *int32, t *sim.Tick[int8, struct{}]) { *x += int32(t.Inputs[0]) }

func TestSmoothDoesNotUndoRunAheadOffline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var held int8
		s := Offline(t.Context(), Config[int32, int8, struct{}]{
			Game: sim.Game[int32, int8, struct{}]{Name: "walk", Rules: walker{}}, Ephemeral: true,
			Hooks: netplay.Hooks[int32, int8, struct{}]{Input: func(sim.Seat, *int32) int8 { return held }},
		}, netplay.Config{Setup: sim.Setup{Seats: 1}, RunAhead: 4})
		var drawn float64
		for _, held = range []int8{0, 0, 0, 0, 0, 1} {
			time.Sleep(time.Second / 60)
			if v := s.Update(); v.Current != nil {
				drawn, _ = v.Smooth(100, func(x *int32) (float64, float64) { return float64(*x), 0 })
			}
		}
		if drawn < 5 {
			t.Errorf("two ticks after a press, and four ahead, it has walked %v", drawn)
		}
		s.Leave()
		s.Update()
	})
}
