package sim

import (
	"math"
	"testing"

	"github.com/retick/retick/sim/fixed"
)

func TestAStickHasARoundDeadZoneAndRim(t *testing.T) {
	for _, c := range []struct {
		x, y, deadZone float64
		want           Stick
	}{
		{0.1, -0.1, 0.2, Stick{}},
		{0.21, 0, 0.2, Stick{2, 0}},
		{-0.6, 0, 0.2, Stick{-63, 0}},
		{1, 0.1, 0.2, Stick{126, 13}},
		{1, -1, 0.2, Stick{90, -90}},
		{0, -7, 0, Stick{0, -127}},
		{0, 0, -1, Stick{}},
		{1, 1, 1, Stick{}},
		{math.NaN(), 1, 0.2, Stick{}},
		{math.Inf(1), 1, 0.2, Stick{}},
		{1, 0, math.NaN(), Stick{}},
	} {
		if got := NewStick(c.x, c.y, c.deadZone); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestEveryAxisComesBackWithinOne(t *testing.T) {
	for n := math.MinInt8; n <= math.MaxInt8; n++ {
		a := Axis(n)
		if back := NewAxis(a.Float(), 0); math.Abs(a.Float()) > 1 || back != max(a, -127) || a.Coarse(127) != back {
			t.Errorf("%d is %v, and comes back as %d", a, a.Float(), back)
		}
		if math.Abs(float64(a.Num())/float64(fixed.One)-a.Float()) > 1e-4 {
			t.Errorf("%d is %v and %v", a, a.Float(), a.Num())
		}
		if got, want := a.Coarse(4).Float(), math.Round(a.Float()*4)/4; math.Abs(got-want) > 0.005 {
			t.Errorf("%d in 4 steps is %v, want %v", a, got, want)
		}
	}
}

func TestACursorStaysInRange(t *testing.T) {
	if got := [...]Cursor{NewCursor(70000, -70000), NewCursor(2.6, math.NaN())}; got != [...]Cursor{{32767, -32768}, {3, 0}} {
		t.Errorf("got %v", got)
	}
	if x, y := (Cursor{640, -3}).Within(640, 480); x != 639 || y != 0 {
		t.Errorf("got %d, %d", x, y)
	}
}
