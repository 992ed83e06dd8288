package session

import (
	"math"
	"testing"
	"time"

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
