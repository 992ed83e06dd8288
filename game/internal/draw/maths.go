package draw

import (
	"math"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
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

func fract(x float32) float32 { return x - float32(math.Floor(float64(x))) }

// nearest returns an angle, changed by whole turns to be closest to another.
func nearest(angle, to float32) float32 { return to + 2*pi*(fract((angle-to)/(2*pi)+0.5)-0.5) }

// cycle runs from 0 to 1 so many times a second.
func cycle(now, hertz float64, phase float32) float32 {
	_, part := math.Modf(now * hertz)
	return fract(float32(part) + phase)
}

// rect is a box on the canvas.
type rect struct{ left, top, right, bottom float32 }

func rectOf(b rules.Box) rect {
	return rect{length(b.Min.X), -length(b.Max.Y), length(b.Max.X), -length(b.Min.Y)}
}

func (r rect) size() vec { return xy(r.right-r.left, r.bottom-r.top) }

// at returns the point so many shares across from the left and up from the bottom.
func (r rect) at(across, up float32) vec {
	return xy(mix(r.left, r.right, across), mix(r.bottom, r.top, up))
}

func (r rect) moved(by vec) rect {
	return rect{r.left + by.X, r.top + by.Y, r.right + by.X, r.bottom + by.Y}
}
