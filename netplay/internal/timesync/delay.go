package timesync

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

const (
	// maxAutoDelay is the most lag that an automatic delay adds to the controls.
	maxAutoDelay = 50 * time.Millisecond
	// delayGap is the least time between two one-tick changes of it.
	delayGap = 500 * time.Millisecond
)

// Delay is this machine's input delay. The zero value is automatic, and starts at none.
type Delay struct {
	Ticks     int
	fixed     bool
	changedAt time.Duration
}

// Set fixes the delay at so many ticks, or makes it automatic from where it is.
func (d *Delay) Set(fixed bool, ticks int) {
	d.fixed = fixed
	if fixed {
		d.Ticks = ticks
	}
}

// Tune moves an automatic delay, a tick at a time, to half the one-way trip of the worst
// link. The other half is left to rollback, if it fits the window.
func (d *Delay) Tune(c *clock.Clock, meters *Meters, members agree.Set, window sim.Frame) {
	if d.fixed {
		return
	}
	var ideal, least float64
	if members != 0 {
		_, roundTrip := meters.RoundTrips(members)
		least = leastDelay(c, meters, members, window)
		ideal = max(c.Ticks(min(roundTrip/4, maxAutoDelay)), least, 1)
	}
	// The margin keeps a round trip near a boundary from flipping the delay.
	const margin = 0.75
	gap := ideal - float64(d.Ticks)
	switch {
	case float64(d.Ticks) < least: // at once, since the match is stalling meanwhile
		d.Ticks, d.changedAt = int(least), c.Now()
	case math.Abs(gap) > margin && c.Due(&d.changedAt, delayGap):
		d.Ticks += int(math.Copysign(1, gap))
	}
}

// leastDelay returns the whole ticks of delay that keep a small window from filling up.
// It makes up no more than the window lacks of the default one: a link that is too slow
// for that should not make everyone's controls lag.
func leastDelay(c *clock.Clock, meters *Meters, members agree.Set, window sim.Frame) float64 {
	most := min(DefaultWindow-window, wire.MaxDelay)
	if most <= 0 {
		return 0
	}
	var trip float64
	for m := range members.All() {
		meter := &meters[m]
		// An input waits up to a tick at each end, and a lost one for the next packets.
		slack := 2 + min(20*meter.Loss(), 3)
		trip = max(trip, c.Ticks(meter.roundTrip/2+2*meter.jitter)+slack)
	}
	return min(math.Ceil(trip)-float64(window), float64(most))
}
