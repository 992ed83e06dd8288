package sim

import (
	"math"
	"runtime"
	"slices"
)

// PortableArithmetic is the [Arithmetic] of a program made by `retick build`,
// `retick test` or `retick web`, on amd64, arm64 and wasm.
const PortableArithmetic uint64 = 0x4b4c76aeccba8a52

// Arithmetic returns a hash of how this build, on this processor, computes with
// floats. Two programs can share a match with floats if theirs are equal.
// It takes well under a millisecond.
func Arithmetic() uint64 {
	var p probe
	for i := range probeArguments {
		// Division rounds alike everywhere, and fills every bit of the fraction.
		small := float64(2*i+1) / (2*probeArguments + 1)
		large := float64(i*i*i+38) / 37
		p.functions(small, large)
		p.conversions(large)
	}
	// Which products get fused is the optimiser's choice, and no sample can show
	// them all. Only the same compiler, for the same processor, chooses alike.
	// Nor are other processors known to agree: 386 rounds some integers its own way.
	fused := fusions(1+0x1p-30, 1+0x1p-15)
	if fused != 0 || !slices.Contains([]string{"amd64", "arm64", "wasm"}, runtime.GOARCH) {
		p.add(fused)
		for _, c := range runtime.GOARCH + runtime.Version() {
			p.add(uint64(c))
		}
	}
	return p.hash
}

// probeArguments are enough to tell apart two versions of a function that differ in the
// last bit now and then. On amd64, an ordinary build picks one of two for math.Exp as it starts.
const probeArguments = 48

type probe struct{ hash uint64 }

func (p *probe) add(bits uint64) {
	p.hash = (p.hash ^ bits) * 0x9e3779b97f4a7c15
	p.hash ^= p.hash >> 32
}

func (p *probe) floats(results ...float64) {
	for _, x := range results {
		if math.IsNaN(x) {
			p.add(0x7ff8 << 48)
		} else {
			p.add(math.Float64bits(x))
		}
	}
}

// functions calls the inexact functions of package math, with 0 < small < 1 < large.
func (p *probe) functions(small, large float64) {
	for _, x := range [...]float64{small, large / -7} {
		p.floats(math.Sin(x), math.Cos(x), math.Tan(x), math.Atan(x), math.Atan2(x, large))
		p.floats(math.Exp(x), math.Exp2(x), math.Expm1(x), math.Pow(large, x), math.Cbrt(x), math.Hypot(x, large))
		p.floats(math.Sinh(x), math.Cosh(x), math.Tanh(x), math.Asinh(x), math.Erf(x), math.Gamma(x))
	}
	p.floats(math.Asin(small), math.Acos(small), math.Atanh(small), math.Acosh(large), math.Erfinv(small))
	p.floats(math.Log(small), math.Log(large), math.Log2(large), math.Log10(large), math.Log1p(small))
	// Assembly for Log has missed the smallest numbers.
	p.floats(math.Log(small * 0x1p-1050))
}

// conversions tries those that are out of range and can still be made to agree.
//
//go:noinline
func (p *probe) conversions(x float64) {
	huge := x * 0x1p70
	for _, x := range [...]float64{-x, huge, -huge} {
		p.add(uint64(int64(x)))
		p.add(uint64(x))
		p.add(uint64(int64(float32(x))))
		p.add(uint64(float32(x)))
	}
	p.add(uint64(uint32(-x)))
}

// fusions returns a bit for each form of sum that skips the rounding of a product.
// The square of each argument must need rounding.
//
//go:noinline
func fusions(x float64, y float32) (fused uint64) {
	// A conversion forces the rounding. Negation keeps the compiler from sharing the product.
	xx, yy := float64(x*negated(x)), float32(y*negated(y))
	for i, differs := range [...]bool{x*x+xx != 0, -xx-x*x != 0, square(x)+xx != 0, y*y+yy != 0, -yy-y*y != 0} {
		if differs {
			fused |= 1 << i
		}
	}
	return fused
}

//go:noinline
func negated[F float32 | float64](x F) F { return -x }

// square shows whether calls are inlined, which a build for a debugger turns off.
func square(x float64) float64 { return x * x }
