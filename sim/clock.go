package sim

import "time"

// maxCatchUp bounds the time that one call to Advance makes up for. Without
// it, a machine that is too slow would fall further behind with every frame.
const maxCatchUp = 250 * time.Millisecond

// Clock turns elapsed time into fixed steps, whatever the display's rate.
type Clock struct {
	rate int64
	most int   // the steps of maxCatchUp
	owed int64 // billionths of a step; whole numbers, so it never drifts
}

// NewClock returns a clock of rate steps a second.
func NewClock(rate int) Clock {
	return Clock{rate: int64(rate), most: int((maxCatchUp*time.Duration(rate) + time.Second - 1) / time.Second)}
}

// Advance adds elapsed time and returns how many steps are now due. Time past
// 250 ms in one call is given up, and returned as the number of steps lost.
func (c *Clock) Advance(elapsed time.Duration) (due, lost int) {
	owed := uint64(c.owed + int64(min(max(elapsed, 0), time.Hour))*c.rate)
	steps := int(owed / 1e9)
	c.owed, due = int64(owed%1e9), min(steps, c.most)
	return due, steps - due
}

// Fraction returns how much of the next step has passed, from 0 to below 1.
// Draw that far between the previous state and the current one.
func (c *Clock) Fraction() float64 { return float64(c.owed) / 1e9 }

// UntilNext returns the time left until another step is due.
func (c *Clock) UntilNext() time.Duration {
	return time.Duration((1e9 - c.owed + c.rate - 1) / c.rate)
}
