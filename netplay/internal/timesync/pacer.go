// Package timesync keeps the machines of a match level in time. It measures each link,
// decides when ticks run, and chooses the input delay.
//
// A machine that is ahead of another has to predict it further, and so suffers deeper
// rollbacks. Each one therefore stretches its ticks a little until all predict equally far.
package timesync

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

const (
	// DefaultWindow is the prediction window of a match that names none, in ticks.
	DefaultWindow = 48
	// maxStretch is the most that the length of a tick is changed by.
	maxStretch = 0.05
	// tuneGap is how often the speed is set anew.
	tuneGap = 100 * time.Millisecond
	// SlowdownCost is the time lost between two tunings at the lowest speed.
	SlowdownCost = time.Duration(maxStretch * float64(tuneGap))

	// maxExtraSteps bounds the steps that one tick adds while catching up, and
	// maxUpdateSteps those that one update adds. A machine whose steps are slow has many
	// ticks due, and would otherwise freeze for seconds.
	maxExtraSteps  = 7
	maxUpdateSteps = 4 * maxExtraSteps

	// watchBuffer is how far a spectator plays behind what it has been sent.
	watchBuffer = 250 * time.Millisecond
)

// Pacer decides how many steps each update takes.
//
// Invariant: the speed stays within maxStretch of the game's, and a member takes extra
// steps only for ticks that it has lost.
type Pacer struct {
	clock *clock.Clock
	ticks sim.Clock

	stretch float64 // ticks come at 1+stretch times the game's rate
	drift   float64 // the part of stretch that offsets a lasting error of this machine's clock
	lead    float64
	tunedAt time.Duration
	reaches sim.Frame // the head once this update's ticks have run

	// credit is the ticks that this machine has lost and may make up. Without it a peer
	// that races ahead would drag everyone along.
	credit int
	spare  int // the extra steps left in this update

	stalled      bool // the last tick did not step
	stalledTicks int
	stalledFor   [agree.MaxMachines]int
	steppedAt    time.Duration
}

// NewPacer returns a pacer for a prediction window.
func NewPacer(c *clock.Clock, window sim.Frame) *Pacer {
	return &Pacer{clock: c, ticks: sim.NewClock(c.TickRate()), credit: max(int(window), DefaultWindow)}
}

// Advance begins an update, and returns how many ticks are due.
func (p *Pacer) Advance(elapsed time.Duration, head sim.Frame) (due int) {
	due, lost := p.ticks.Advance(elapsed + time.Duration(float64(elapsed)*p.stretch))
	if lost > 0 {
		p.Earn(lost)
	}
	p.reaches, p.spare = head+sim.Frame(due), maxUpdateSteps
	return due
}

// Earn lets this machine make up some more ticks.
func (p *Pacer) Earn(ticks int) { p.credit = min(p.credit+ticks, 2*rollback.MaxWindow) }

// Stall notes a tick that could not step, for want of some members' packets.
func (p *Pacer) Stall(awaited agree.Set) {
	p.stalled = true
	p.stalledTicks++
	for m := range awaited.All() {
		p.stalledFor[m]++
	}
	p.Earn(1)
}

// Stepped notes that the match is moving.
func (p *Pacer) Stepped() { p.stalled, p.steppedAt = false, p.clock.Now() }

// MayCatchUp reports whether a tick that has taken so many extra steps may take another.
func (p *Pacer) MayCatchUp(extra int) bool {
	return extra < maxExtraSteps && p.spare > 0 && p.credit > 0
}

// CatchUp pays for an extra step.
func (p *Pacer) CatchUp() {
	p.credit--
	p.spare--
}

// Ahead returns how far past a frame this machine was, some time ago.
func (p *Pacer) Ahead(of sim.Frame, ago time.Duration) float64 {
	return float64(p.reaches-of) + p.ticks.Fraction() - p.clock.Ticks(ago)
}

// TuneDue reports whether it is time to call Tune.
func (p *Pacer) TuneDue() bool { return p.clock.Due(&p.tunedAt, tuneGap) }

// Tune steers the mean lead over some members to zero. It reports whether this machine now
// runs as slowly as it can. The gains are low enough not to cause swinging, although the
// measurements are half a round trip old, and smoothed.
func (p *Pacer) Tune(meters *Meters, members agree.Set) (slowest bool) {
	const (
		gain     = 1.2   // stretch per second of lead
		learning = 0.06  // share of that which becomes drift, at each tuning
		leak     = 0.005 // keeps all the machines from drifting off together
	)
	var sum, links float64
	for m := range members.All() {
		if lead, known := meters[m].lead(); known {
			sum, links = sum+lead, links+1
		}
	}
	p.lead = sum / max(links, 1)
	push := -gain * p.lead / float64(p.clock.TickRate())
	if math.Abs(p.drift+push) < maxStretch && !p.stalled {
		p.drift += push * learning
	}
	p.drift *= 1 - leak
	p.stretch = min(max(p.drift+push, -maxStretch), maxStretch)
	return p.stretch == -maxStretch
}

// Trailing returns the members that this machine leads by more than the mean.
func (p *Pacer) Trailing(meters *Meters, members agree.Set) (set agree.Set) {
	for m := range members.All() {
		if lead, known := meters[m].lead(); known && lead > p.lead {
			set |= agree.Only(m)
		}
	}
	return set
}

// Follow returns how many of a backlog of confirmed frames a follower steps through in this
// update. A player goes as fast as it may. A spectator keeps the game's pace and a small
// buffer, unless it is far behind.
func (p *Pacer) Follow(due int, backlog sim.Frame, spectator bool) (steps int) {
	var buffer float64
	if spectator {
		buffer = p.clock.Ticks(watchBuffer)
		excess := float64(backlog)/buffer - 1
		p.stretch = min(max(excess*2*maxStretch, -maxStretch), maxStretch)
	}
	left := int(backlog)
	for range due {
		p.stalled = left == 0
		left = max(left-1, 0)
		for extra := 0; extra < maxExtraSteps && p.spare > 0 && left > 0 && float64(left) >= 2*buffer; extra++ {
			p.spare--
			left--
		}
	}
	return int(backlog) - left
}

// Stalled reports whether the last tick could not step.
func (p *Pacer) Stalled() bool { return p.stalled }

// StalledTicks counts the ticks that could not step.
func (p *Pacer) StalledTicks() int { return p.stalledTicks }

// StalledFor counts those of them that waited for a member.
func (p *Pacer) StalledFor(m agree.Machine) int { return p.stalledFor[m] }

// SinceStep returns how long the match has stood still.
func (p *Pacer) SinceStep() time.Duration { return p.clock.Since(p.steppedAt) }

// Lead returns how many ticks this machine runs ahead of the others.
func (p *Pacer) Lead() float64 { return p.lead }

// Fraction returns how much of the next tick has passed.
func (p *Pacer) Fraction() float64 { return p.ticks.Fraction() }

// UntilTick returns the real time until the next tick.
func (p *Pacer) UntilTick() time.Duration {
	return time.Duration(math.Ceil(float64(p.ticks.UntilNext()) / (1 + p.stretch)))
}
