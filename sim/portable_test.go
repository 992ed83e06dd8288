//go:build portable

// These tests hold only under `retick test`. `make cross` runs them on each processor.

package sim

import (
	"math"
	"math/cmplx"
	"math/rand"
	randv2 "math/rand/v2"
	"testing"
)

func TestPortableArithmeticIsPinned(t *testing.T) {
	if got := Arithmetic(); got != PortableArithmetic {
		t.Errorf("Arithmetic() = %#x, want %#x", got, PortableArithmetic)
	}
}

var edges = []float64{
	0, math.SmallestNonzeroFloat64, 0x1p-1040, 0x1p-1022, 0x1p-149, 0x1p-28, 0.49999999999999994, 0.5, 1, 1.5, 2, 2.5, math.Pi / 2, math.Pi,
	171.7, 709.7, 709.79, 745.1, 1023.5, 1024, 1074.5, 1 << 29, 1<<31 - 0.5, 1 << 31, 1 << 32, 1<<52 - 0.5, 1 << 53, 1 << 63, 1 << 64,
	math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
}

// sweep calls f with every pair of edges, and then with random numbers of every size.
func sweep(f func(x, y, z float64)) {
	for i, x := range edges {
		for j, y := range edges {
			z := edges[(i+j)%len(edges)]
			f(x, y, z)
			f(-x, y, -z)
			f(x, -y, z)
			f(-x, -y, z)
		}
	}
	random := randv2.New(randv2.NewPCG(1, 2))
	draw := func(spread int) float64 {
		return math.Ldexp(float64(int64(random.Uint64())), random.IntN(2*spread)-spread-62)
	}
	for i := range 20_000 {
		spread := [...]int{2, 6, 12, 70, 1075}[i%5]
		f(draw(spread), draw(spread), draw(spread))
	}
}

func (p *probe) complexes(results ...complex128) {
	for _, c := range results {
		p.floats(real(c), imag(c))
	}
}

func TestPortableFloatsArePinned(t *testing.T) {
	for name, c := range map[string]struct {
		want uint64
		run  func(p *probe, x, y, z float64)
	}{
		"float64": {0x8e4312a8203a0a92, func(p *probe, x, y, z float64) {
			p.floats(x*y+z, x*y-z, z-x*y, -(x*y)-z, x/4+z, x/y, square(x)+y, min(x, y), max(x, y))
		}},
		"float32": {0x1181cba76a33c4b4, func(p *probe, a, b, c float64) {
			x, y, z := float32(a), float32(b), float32(c)
			for _, r := range [...]float32{x*y + z, x*y - z, z - x*y, -(x * y) - z, x / y, min(x, y), max(x, y), float32(math.Sqrt(float64(x)))} {
				p.floats(float64(r))
			}
		}},
		"complex": {0x7e7750c9a227987c, func(p *probe, x, y, z float64) {
			a, b := complex(x, y), complex(z, x)
			p.complexes(a*b, a/b, complex128(complex64(a)*complex64(b)), complex128(complex64(a)/complex64(b)))
		}},
		"from integers": {0x8c483e075ea467ec, func(p *probe, x, y, _ float64) {
			n := math.Float64bits(x)<<12 | math.Float64bits(y)>>63
			// Just over halfway between two float32s, which shows a rounding by way of float64.
			tie := n>>41<<41 | 1<<63 | 1<<39 | 1
			p.floats(float64(float32(tie)), float64(float32(int64(tie>>1|1))))
			p.floats(float64(n), float64(int64(n)), float64(uint32(n>>20)), float64(int32(n>>20)))
			p.floats(float64(float32(n)), float64(float32(int64(n))), float64(float32(uint32(n>>20))), float64(float32(int32(n>>20))))
		}},
		// What these two leave out does differ, and `retick vet` relies on where the limits are.
		"to 64 bits": {0xb17e824239fea90c, func(p *probe, x, _, _ float64) {
			if !math.IsNaN(x) {
				for _, n := range [...]uint64{uint64(int64(x)), uint64(x), uint64(int64(float32(x))), uint64(float32(x))} {
					p.add(n)
				}
			}
		}},
		"to fewer bits": {0x45aee91bb774a20c, func(p *probe, x, _, _ float64) {
			if f := float32(x); math.Abs(float64(f)) < 1<<31 {
				for _, n := range [...]int64{
					int64(int8(x)), int64(uint8(x)), int64(int16(x)), int64(uint16(x)), int64(int32(x)), int64(uint32(x)),
					int64(int8(f)), int64(uint8(f)), int64(int16(f)), int64(uint16(f)), int64(int32(f)), int64(uint32(f)),
				} {
					p.add(uint64(n))
				}
			}
		}},
		"exact": {0x1538d4c933f7ace0, func(p *probe, x, y, z float64) {
			p.floats(math.Abs(x), math.Ceil(x), math.Floor(x), math.Trunc(x), math.Round(x), math.RoundToEven(x), math.Sqrt(x), math.FMA(x, y, z))
			p.floats(math.Dim(x, y), math.Max(x, y), math.Min(x, y), math.Mod(x, y), math.Remainder(x, y), math.Copysign(x, y), math.Logb(x))
			p.floats(math.Modf(x))
			fraction, exponent := math.Frexp(x)
			p.floats(fraction, math.Ldexp(y, exponent), math.Pow10(exponent), float64(math.Ilogb(x)))
			p.floats(math.Nextafter(x, y), float64(math.Nextafter32(float32(x), float32(y))))
		}},
		"powers": {0x659e8ea329683676, func(p *probe, x, y, _ float64) {
			p.floats(math.Exp(x), math.Exp2(x), math.Expm1(x), math.Pow(x, y), math.Cbrt(x), math.Hypot(x, y))
			p.floats(math.Log(x), math.Log2(x), math.Log10(x), math.Log1p(x))
		}},
		"angles": {0x835a7412f4c5d6cd, func(p *probe, x, y, _ float64) {
			p.floats(math.Sin(x), math.Cos(x), math.Tan(x), math.Asin(x), math.Acos(x), math.Atan(x), math.Atan2(x, y))
			p.floats(math.Sincos(x))
			p.floats(math.Sinh(x), math.Cosh(x), math.Tanh(x), math.Asinh(x), math.Acosh(x), math.Atanh(x))
		}},
		"special": {0x4416dd76d5042352, func(p *probe, x, _, _ float64) {
			logGamma, sign := math.Lgamma(x)
			p.floats(math.Erf(x), math.Erfc(x), math.Erfinv(x), math.Erfcinv(x), math.Gamma(x), logGamma, float64(sign))
			p.floats(math.J0(x), math.J1(x), math.Jn(5, x), math.Y0(x), math.Y1(x), math.Yn(5, x))
		}},
		"cmplx": {0x8b364882eaeb6b, func(p *probe, x, y, z float64) {
			c := complex(x, y)
			p.floats(cmplx.Polar(c))
			p.complexes(cmplx.Rect(x, y), cmplx.Sqrt(c), cmplx.Exp(c), cmplx.Log(c), cmplx.Log10(c), cmplx.Pow(c, complex(z, 1)))
			p.complexes(cmplx.Sin(c), cmplx.Cos(c), cmplx.Tan(c), cmplx.Cot(c), cmplx.Asin(c), cmplx.Acos(c), cmplx.Atan(c))
			p.complexes(cmplx.Sinh(c), cmplx.Cosh(c), cmplx.Tanh(c), cmplx.Asinh(c), cmplx.Acosh(c), cmplx.Atanh(c))
		}},
		"rand": {0xaac414d30f2f5490, randomFloats()},
	} {
		var p probe
		sweep(func(x, y, z float64) { c.run(&p, x, y, z) })
		if p.hash != c.want {
			t.Errorf("%s: got %#x, want %#x", name, p.hash, c.want)
		}
	}
}

func randomFloats() func(p *probe, _, _, _ float64) {
	v1, v2 := rand.New(rand.NewSource(1)), randv2.New(randv2.NewPCG(3, 4))
	zipf := randv2.NewZipf(v2, 1.1, 2, 1<<40)
	return func(p *probe, _, _, _ float64) {
		p.floats(v1.Float64(), float64(v1.Float32()), v1.NormFloat64(), v1.ExpFloat64())
		p.floats(v2.Float64(), float64(v2.Float32()), v2.NormFloat64(), v2.ExpFloat64())
		p.add(zipf.Uint64())
	}
}
