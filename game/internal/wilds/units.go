package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

// These let the tables give times in seconds and speeds in pixels a second.
const (
	second    = rules.TickRate
	perSecond = fixed.One / second
)

func px(n int32) fixed.Num { return fixed.Int(n) }

// beyond returns the side of a gap that is wider than some slack, and else 0.
func beyond(gap, slack fixed.Num) rules.Side {
	if gap.Abs() <= slack {
		return 0
	}
	return rules.Side(gap.Sign())
}

// weightedPick returns an index, each as often as its weight says.
func weightedPick(weights []int, random *rng.Source) (i int) {
	total := 0
	for _, weight := range weights {
		total += weight
	}
	for pick := random.IntN(total); pick >= weights[i]; i++ {
		pick -= weights[i]
	}
	return i
}

// distance is the way between two points along the axes.
func distance(a, b fixed.Vec) fixed.Num { return (a.X - b.X).Abs() + (a.Y - b.Y).Abs() }

// toward returns the button that steers to a side, or none for 0.
func toward(side rules.Side) rules.Input {
	return when(side < 0, rules.Left) | when(side > 0, rules.Right)
}

// sideOf is the reverse of toward.
func sideOf(buttons rules.Input) (side rules.Side) {
	if buttons.Has(rules.Right) {
		side++
	}
	if buttons.Has(rules.Left) {
		side--
	}
	return side
}

// oneOf returns one of some buttons, which must not be none.
func oneOf(buttons rules.Input, random *rng.Source) rules.Input {
	return 1 << rules.AnyOf(uint16(buttons), random)
}
