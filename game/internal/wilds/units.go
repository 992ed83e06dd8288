package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim/fixed"
)

// These let the tables give times in seconds and speeds in pixels a second.
const (
	second    = rules.TickRate
	perSecond = fixed.One / second
)

func px(n int32) fixed.Num { return fixed.Int(n) }

func velocity(x, y fixed.Num) fixed.Vec { return fixed.Vec{X: x * perSecond, Y: y * perSecond} }

func box(left, bottom, right, top int32) rules.Box {
	return rules.Box{Min: fixed.V(left, bottom), Max: fixed.V(right, top)}
}

// distance is the way between two points along the axes.
func distance(a, b fixed.Vec) fixed.Num { return (a.X - b.X).Abs() + (a.Y - b.Y).Abs() }
