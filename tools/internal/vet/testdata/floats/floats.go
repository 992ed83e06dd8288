// Package floats holds two games' rules, and leaves AllowFloats to package build.
package floats

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/retick/retick/sim"
)

type Ball struct {
	X, V  float64
	N     int32
	Shade uint8
	Dice  *rand.Rand
}

type Lenient struct{}

func (Lenient) Init(*Ball, sim.Setup) {}

var dice = rand.New(rand.NewPCG(1, 2))

func (Lenient) Step(b *Ball, t *sim.Tick[bool, bool]) {
	b.X = b.V*b.V + b.X
	b.V *= 0.9
	b.X = math.Pow(b.X, 2) + math.Sin(b.V) + cmplx.Abs(complex(b.X, 1)*2i) + b.Dice.NormFloat64()
	b.V += dice.NormFloat64() // want write

	b.N = int32(b.X)                     // want float: out of range
	b.Shade = uint8(float32(b.X) * 255)  // want float: uint8(float32(b.X) * 255)
	b.N = int32(max(b.X, 0))             // want float
	b.N = int32(float64(b.N) * 1.1)      // want float
	b.N = int32(math.Sin(b.X) * 1e10)    // want float
	b.N = int32(1 / math.Sin(b.X))       // want float
	b.N = int32(clamp(b.X, 0, b.V))      // want float
	b.N = int32(uint32(math.Round(b.X))) // want float
	grows, moved := 1.0, 1.0
	for range 40 {
		grows *= 2
		scale(&moved)
	}
	b.N = int32(grows) // want float
	b.N = int32(moved) // want float
	b.N = whole(b.X) + same(b.N)

	b.N = int32(int64(b.X)) + int32(int(b.X)) + int32(uint64(b.X))
	b.N = int32(float64(b.N)*0.9) + int32(float64(b.Shade)*1.1) + int32(-float64(t.Frame%60)/60)
	level := min(max(b.X, 0), 1)
	b.Shade = uint8(math.Round(level*255)) + uint8(math.Abs(math.Cos(b.X))*255) + uint8(clamp(b.X, 0, 255))
	b.N = int32(math.Mod(b.X, 360)) + int32(math.Atan2(b.X, b.V)*180/math.Pi) + int32(math.Sqrt(math.Min(math.Abs(b.X), 1e18)))
}

func scale(x *float64)                   { *x *= 2 }
func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

func whole[T float64 | int32](x T) int32 { return int32(x) } // want float
func same[T float64 | int32](x T) int32  { return int32(x) }

type Count struct{ N int32 }

type Strict struct{}

func (Strict) Init(*Count, sim.Setup) {}

func (Strict) Step(c *Count, _ *sim.Tick[bool, bool]) {
	c.N = int32(float64(c.N) * 0.9)     // want float: does not set AllowFloats
	c.N = int32(math.Sin(float64(c.N))) // want float: math.Sin is float arithmetic
}
