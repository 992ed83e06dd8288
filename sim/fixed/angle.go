package fixed

// Angle is a direction in 65536ths of a turn, from the X axis toward the Y
// axis. Sums and differences wrap round the circle, as they should.
type Angle uint16

// Fractions of a full turn.
const (
	QuarterTurn Angle = 1 << 14
	HalfTurn    Angle = 1 << 15
)

// The series below work in 2^30ths, which leaves 14 guard bits.
const (
	unit   = 1 << 30
	halfPi = 1686629713 // π/2 × unit
)

// Degrees returns the angle nearest to n degrees.
func Degrees(n int32) Angle {
	within := (int64(n)%360 + 360) % 360
	return Angle((within<<16 + 180) / 360)
}

// Sin returns the sine of a, within 1/65536. It is exact at the quarter turns.
func (a Angle) Sin() Num {
	if a >= HalfTurn {
		return -(a - HalfTurn).Sin()
	}
	x := int64(min(a, HalfTurn-a)) * halfPi / int64(QuarterTurn)
	square := x * x / unit
	// Taylor's series to x^11, innermost term first.
	sum := int64(unit)
	for _, divisor := range [...]int64{10 * 11, 8 * 9, 6 * 7, 4 * 5, 2 * 3} {
		sum = unit - sum*square/unit/divisor
	}
	const step = unit >> fractionBits
	return Num((x*sum/unit + step/2) / step)
}

// Cos returns the cosine of a, as exactly as [Angle.Sin].
func (a Angle) Cos() Num { return (a + QuarterTurn).Sin() }

// Vec returns the vector of length One in the direction a.
func (a Angle) Vec() Vec { return Vec{a.Cos(), a.Sin()} }

// Radians returns a from 0 to below 2π, for drawing.
func (a Angle) Radians() float64 { return float64(a) * halfPi / unit / float64(QuarterTurn) }

// Atan2 returns the direction of the point (x, y), within one step, or 0 for
// the origin.
func Atan2(y, x Num) Angle {
	across, up := max(int64(x), -int64(x)), max(int64(y), -int64(y))
	var a Angle
	switch {
	case up == 0:
	case up <= across:
		a = octant(up, across)
	default:
		a = QuarterTurn - octant(across, up)
	}
	if x < 0 {
		a = HalfTurn - a
	}
	if y < 0 {
		a = -a
	}
	return a
}

// octant returns the arctangent of rise/run, for 0 <= rise <= run.
func octant(rise, run int64) Angle {
	var radians int64
	// Measuring steep slopes from the diagonal keeps the series' argument
	// below 3/7, where eight terms are enough.
	if rise*5 > run*2 {
		radians, rise, run = halfPi/2, rise-run, rise+run
	}
	z := rise * unit / run
	square := z * z / unit
	var sum int64
	for n := int64(15); n > 0; n -= 2 {
		sum = unit/n - sum*square/unit
	}
	radians += z * sum / unit
	return Angle((radians*int64(QuarterTurn) + halfPi/2) / halfPi)
}
