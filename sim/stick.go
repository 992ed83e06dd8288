package sim

import (
	"math"

	"github.com/retick/retick/sim/fixed"
)

// Axis is a trigger, or one direction of a stick, in an input: -127 to 127.
type Axis int8

const axisEnd = math.MaxInt8

// NewAxis rounds a reading from -1 to 1. Readings up to deadZone, such as 0.15, give 0,
// and the rest are stretched so that the axis still rises from 0.
func NewAxis(reading, deadZone float64) Axis { return NewStick(reading, 0, deadZone).X }

// Float returns the axis from -1 to 1. Another machine may send -128, which gives -1.
func (a Axis) Float() float64 { return float64(max(a, -axisEnd)) / axisEnd }

// Num is [Axis.Float] for a game without floats.
func (a Axis) Num() fixed.Num { return fixed.One * fixed.Num(max(a, -axisEnd)) / fixed.Num(axisEnd) }

// Coarse rounds the axis to one of so many steps on each side of 0, from 1 to 127. Every
// change in an input is a rollback for the others, so fewer steps make fewer of those.
func (a Axis) Coarse(steps int) Axis {
	n := min(max(steps, 1), axisEnd)
	size := max(int(a), -int(a))
	step := min((size*n+axisEnd/2)/axisEnd, n)
	rounded := Axis((step*axisEnd + n/2) / n)
	if a < 0 {
		return -rounded
	}
	return rounded
}

// Stick is a stick in an input. The zero value is at rest.
type Stick struct{ X, Y Axis }

// NewStick rounds a stick's two readings, each from -1 to 1. Its dead zone is a circle, so
// a direction near an axis is kept. So is its rim, so a diagonal is no faster.
func NewStick(x, y, deadZone float64) Stick {
	length := math.Hypot(x, y)
	deadZone = max(deadZone, 0)
	if !(length > deadZone && deadZone < 1) || math.IsInf(length, 0) { // or either is NaN
		return Stick{}
	}
	tilt := (min(length, 1) - deadZone) / (1 - deadZone)
	round := func(part float64) Axis { return Axis(int64(math.Round(part / length * tilt * axisEnd))) }
	return Stick{round(x), round(y)}
}

// Floats returns the stick's axes, each from -1 to 1.
func (s Stick) Floats() (x, y float64) { return s.X.Float(), s.Y.Float() }

// Vec is [Stick.Floats] for a game without floats.
func (s Stick) Vec() fixed.Vec { return fixed.Vec{X: s.X.Num(), Y: s.Y.Num()} }

// Coarse is [Axis.Coarse] for both axes.
func (s Stick) Coarse(steps int) Stick { return Stick{s.X.Coarse(steps), s.Y.Coarse(steps)} }

// Cursor is where a mouse or a finger points, in an input.
type Cursor struct{ X, Y int16 }

// NewCursor returns the nearest cursor to a point. The point may be on the screen or, in a
// game with a camera, in the world.
func NewCursor[N ~int | ~int32 | ~float32 | ~float64](x, y N) Cursor {
	round := func(n float64) int16 {
		if math.IsNaN(n) {
			return 0
		}
		return int16(min(max(math.Round(n), math.MinInt16), math.MaxInt16))
	}
	return Cursor{round(float64(x)), round(float64(y))}
}

// Within moves the cursor into an area that begins at 0, 0. Use it in Step before a cursor
// becomes an index, since the mouse leaves the window and another machine can send anything.
func (c Cursor) Within(width, height int) (x, y int) {
	return max(min(int(c.X), width-1), 0), max(min(int(c.Y), height-1), 0)
}

// Floats returns the cursor's place.
func (c Cursor) Floats() (x, y float64) { return float64(c.X), float64(c.Y) }
