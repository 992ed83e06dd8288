package fixed_test

import (
	"fmt"

	"github.com/retick/retick/sim/fixed"
)

// A ball is thrown at 60 degrees, and lands on the same spot on every machine.
func Example() {
	const gravity = fixed.One / 4
	var pos fixed.Vec
	vel := fixed.Degrees(60).Vec().Mul(fixed.Int(10))
	for pos.Y >= 0 {
		vel.Y -= gravity
		pos = pos.Add(vel)
	}
	fmt.Println("lands at", pos.X.Round())
	fmt.Println(fixed.V(3000, 4000).Len(), fixed.Int(2).Sqrt(), fixed.Ratio(3, 8))
	// Output:
	// lands at 345
	// 5000 1.4142 0.375
}

func ExampleNum_Div() {
	fmt.Println(fixed.Int(7).Div(fixed.Int(2)))
	fmt.Println(fixed.Int(7).Div(0) == fixed.Max)
	// Output:
	// 3.5
	// true
}
