package flow

import "time"

// Allowance limits how often something may happen. The zero value has a full burst.
type Allowance struct {
	paidUntil time.Duration
	used      bool
}

// Take reports whether one more is allowed, at one for each gap after a burst.
func (a *Allowance) Take(now, gap time.Duration, burst int) bool {
	if !a.used || a.paidUntil < now {
		a.paidUntil, a.used = now, true
	}
	if a.paidUntil-now > time.Duration(burst-1)*gap {
		return false
	}
	a.paidUntil += gap
	return true
}
