package paint

import "math"

// Vec is a point or a size.
type Vec struct{ X, Y float32 }

// V returns the vector (x, y).
func V(x, y float32) Vec { return Vec{x, y} }

// Polar returns the vector of a length at an angle, in radians clockwise from
// the right.
func Polar(angle, length float32) Vec {
	sin, cos := math.Sincos(float64(angle))
	return Vec{float32(cos) * length, float32(sin) * length}
}

// Add returns v+w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v-w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Mul returns v made k times as long.
func (v Vec) Mul(k float32) Vec { return Vec{v.X * k, v.Y * k} }

// Mix returns the point a share t of the way from v to w.
func (v Vec) Mix(w Vec, t float32) Vec { return v.Add(w.Sub(v).Mul(t)) }

// Len returns the length of v.
func (v Vec) Len() float32 { return float32(math.Sqrt(float64(v.X*v.X + v.Y*v.Y))) }

// Unit returns v with length 1, or the zero vector if v is zero.
func (v Vec) Unit() Vec { return v.Mul(1 / max(v.Len(), 1e-9)) }

// Across returns v turned clockwise by a quarter turn.
func (v Vec) Across() Vec { return Vec{-v.Y, v.X} }

// Turn returns v turned by the angle of the unit vector by.
func (v Vec) Turn(by Vec) Vec { return by.Mul(v.X).Add(by.Across().Mul(v.Y)) }
