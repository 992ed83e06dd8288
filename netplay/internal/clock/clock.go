// Package clock is the time of one machine in a match. It is advanced from outside,
// once in each update, and every part of the protocol reads it.
package clock

import (
	"time"

	"golang.org/x/time/rate"
)

const (
	// maxElapsed is the most that one gap between updates adds to [Clock.Now].
	maxElapsed = 250 * time.Millisecond
	// A gap as long as hitch is remembered for hitchMemory.
	hitch       = 200 * time.Millisecond
	hitchMemory = 3 * time.Second
)

// Clock keeps two times, and neither ever steps back.
type Clock struct {
	tickRate  int
	started   bool
	epoch     time.Time
	updatedAt time.Duration // since the epoch
	real      time.Duration
	now       time.Duration
	elapsed   time.Duration
	hitchedAt time.Duration
}

// New returns the clock of a game with so many ticks a second.
func New(tickRate int) *Clock { return &Clock{tickRate: tickRate, now: time.Hour} }

// Advance moves the clock on to the caller's time, and returns the real time that has
// passed. If the caller's time has been set back, none has.
func (c *Clock) Advance(to time.Time) time.Duration {
	at := to.Sub(c.epoch)
	passed := at - c.updatedAt
	if !c.started || passed < 0 {
		c.epoch, c.started, at, passed = to, true, 0, 0
	}
	c.updatedAt, c.elapsed = at, min(passed, maxElapsed)
	c.real += passed
	c.now += c.elapsed
	if passed >= hitch {
		c.hitchedAt = c.now
	}
	return passed
}

// Now is the time for all timeouts. It stands still while this machine is paused, so that
// a machine which wakes up does not find everyone else silent. It starts at an hour, so
// a zero time means long ago.
func (c *Clock) Now() time.Duration { return c.now }

// Elapsed returns what the last Advance added to Now.
func (c *Clock) Elapsed() time.Duration { return c.elapsed }

// Real is the time since the first update, pauses included. Round trips are measured in it.
func (c *Clock) Real() time.Duration { return c.real }

// RealAt returns what Real would be after an Advance.
func (c *Clock) RealAt(t time.Time) time.Duration { return c.real + max(t.Sub(c.epoch)-c.updatedAt, 0) }

// Since returns how long ago an earlier Now was.
func (c *Clock) Since(then time.Duration) time.Duration { return c.now - then }

// Due reports whether gap has passed since *last, and if so sets *last to now.
func (c *Clock) Due(last *time.Duration, gap time.Duration) bool {
	if c.now-*last < gap {
		return false
	}
	*last = c.now
	return true
}

// Hitched reports whether this machine has lately gone too long between two updates.
func (c *Clock) Hitched() bool { return c.now-c.hitchedAt < hitchMemory }

// TickRate returns the game's ticks a second.
func (c *Clock) TickRate() int { return c.tickRate }

// SetTickRate is for a referee, which may learn the rate only from its players.
func (c *Clock) SetTickRate(rate int) { c.tickRate = rate }

// Ticks converts a duration to ticks.
func (c *Clock) Ticks(d time.Duration) float64 { return float64(d) * float64(c.tickRate) / 1e9 }

// Allows reports whether a limiter has a token now.
func (c *Clock) Allows(l *rate.Limiter) bool { return l.TokensAt(c.Time()) >= 1 }

// Spend takes a token from a limiter, even one that it does not have yet.
func (c *Clock) Spend(l *rate.Limiter) { l.ReserveN(c.Time(), 1) }

// Time returns Now in the form that a limiter takes.
func (c *Clock) Time() time.Time { return time.Time{}.Add(c.now) }
