package draw

import (
	"math"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/sim/fixed"
)

const pi = math.Pi

type vec = paint.Vec

func xy(x, y float32) vec { return vec{X: x, Y: y} }

func length(n fixed.Num) float32 { return float32(n.Float()) }

// place turns a point of the rules into one of the canvas.
func place(v fixed.Vec) vec { return xy(length(v.X), -length(v.Y)) }

// between interpolates a tick's movement, unless it was too long to be one.
func between(from, to fixed.Vec, fraction float32) vec {
	const longestStep = 40
	p, q := place(from), place(to)
	if q.Sub(p).Len() > longestStep {
		return q
	}
	return p.Mix(q, fraction)
}

func mix(a, b, t float32) float32 { return a + (b-a)*t }

func abs(x float32) float32 { return max(x, -x) }

// progress returns how far x is from start to end, held to 0 and 1.
func progress(x, start, end float32) float32 { return min(max((x-start)/(end-start), 0), 1) }

func easeOut(t float32) float32 { return 1 - (1-t)*(1-t)*(1-t) }

// closing returns the share of a gap that closes in dt at a rate a second,
// which makes easing the same at any frame rate.
func closing(rate, dt float32) float32 { return 1 - float32(math.Exp(float64(-rate*dt))) }

// wave is a sine of a time in seconds.
func wave(now, hertz float64, phase float32) float32 {
	return float32(math.Sin(now*hertz*2*pi + float64(phase)))
}

// scatter gives each pair of numbers a fixed, arbitrary value from 0 to 1.
func scatter(a, b int) float32 {
	h := uint32(a)*0x9e3779b1 ^ uint32(b)*0x85ebca6b
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float32(h>>8) / (1 << 24)
}
