package rules

import (
	"cmp"

	"github.com/retick/retick/sim/fixed"
)

// Side is -1 for left and 1 for right.
type Side int8

// Of returns a rightward length or speed, turned to this side.
func (d Side) Of(n fixed.Num) fixed.Num { return n * fixed.Num(d) }

// mirror returns a vector that is written for facing right, turned to this side.
func (d Side) mirror(v fixed.Vec) fixed.Vec { return fixed.Vec{X: d.Of(v.X), Y: v.Y} }

// Toward returns the side of an offset, or d if it has none.
func (d Side) Toward(offset fixed.Num) Side { return cmp.Or(Side(offset.Sign()), d) }

// Box is a rectangle, from its lower left corner to its upper right.
type Box struct{ Min, Max fixed.Vec }

func box(left, bottom, right, top int32) Box {
	return Box{fixed.V(left, bottom), fixed.V(right, top)}
}

// At places a box that is written for an owner at the origin, facing right.
func (b Box) At(pos fixed.Vec, facing Side) Box {
	if facing < 0 {
		b.Min.X, b.Max.X = -b.Max.X, -b.Min.X
	}
	return Box{b.Min.Add(pos), b.Max.Add(pos)}
}

// Overlaps reports whether two boxes share more than an edge.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X < c.Max.X && c.Min.X < b.Max.X && b.Min.Y < c.Max.Y && c.Min.Y < b.Max.Y
}

func (b Box) holds(p fixed.Vec) bool { return b.Clamp(p) == p }

// Clamp returns the point of the box that is nearest to p.
func (b Box) Clamp(p fixed.Vec) fixed.Vec {
	return fixed.Vec{X: p.X.Clamp(b.Min.X, b.Max.X), Y: p.Y.Clamp(b.Min.Y, b.Max.Y)}
}

// distance is the way between two points along the axes.
func distance(a, b fixed.Vec) fixed.Num { return (a.X - b.X).Abs() + (a.Y - b.Y).Abs() }

// perSecond lets the tables give speeds in units a second.
const perSecond = fixed.One / TickRate

func velocity(x, y int32) fixed.Vec {
	return fixed.Vec{X: fixed.Num(x) * perSecond, Y: fixed.Num(y) * perSecond}
}
