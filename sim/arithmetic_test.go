package sim

import (
	"math"
	"testing"
)

var one = 1.0 // a variable, so that the processor computes and not the compiler

//go:noinline
func multiplyAdd(a, b, c float64) float64 { return a*b + c }

func TestArithmeticIsNotPortableWhereFloatsDiffer(t *testing.T) {
	x := one + 0x1p-30
	fuses := multiplyAdd(x, x, -1-0x1p-29) != 0
	if fuses != (fusions(x, 1+0x1p-15) != 0) {
		t.Errorf("this build fuses: %v, and the probe says otherwise", fuses)
	}
	saturates := int64(one*1e30) == math.MaxInt64
	if (fuses || !saturates) && Arithmetic() == PortableArithmetic {
		t.Errorf("a build counts as portable, though it fuses: %v, and saturates: %v", fuses, saturates)
	}
}

func BenchmarkArithmetic(b *testing.B) {
	for b.Loop() {
		Arithmetic()
	}
}
