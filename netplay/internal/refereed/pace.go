package refereed

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/sim"
)

const (
	// maxSlew is the most that this machine's ticks are stretched by, to meet the referee's clock.
	maxSlew = 0.05
	// An error of over jumpAt is mended at once. A packet that was held up also shows this
	// machine ahead, so it goes back only after so many in a row.
	jumpAt, jumpBackAfter = 150 * time.Millisecond, 5

	// A machine that is behind takes between so many extra steps in an update: fewer while its
	// updates are further apart than smoothFrame, since those steps may be the cause.
	leastExtra, mostExtra = 8, 1024
	smoothFrame           = 50 * time.Millisecond
)

// Pace is this machine's estimate of the referee's clock. The step from frame N is due when that
// reaches N.
type Pace struct {
	clock *clock.Clock

	now     float64 // in frames
	error   float64 // how far it seems to be behind, smoothed
	running bool
	ahead   int // samples in a row that show it far ahead
	stop    sim.Frame
	extra   int
}

// NewPace returns a pace that stands before frame 0.
func NewPace(c *clock.Clock) *Pace { return &Pace{clock: c, now: -1, extra: leastExtra} }

// Advance begins an update.
func (p *Pace) Advance(elapsed time.Duration) {
	if elapsed > smoothFrame {
		p.extra = max(p.extra/2, leastExtra)
	}
	if p.running {
		ticks := p.clock.Ticks(elapsed)
		slew := min(max(p.error, -maxSlew*ticks), maxSlew*ticks)
		p.now, p.error = p.now+ticks+slew, p.error-slew
		p.keepToStop()
	}
}

func (p *Pace) keepToStop() {
	if p.stop > 0 {
		p.now = min(p.now, float64(p.stop))
	}
}

// Observe takes the referee's clock and its pause, as they were some time ago.
func (p *Pace) Observe(ruling *rulings.Ruling, age time.Duration) {
	now, stop, wasRunning := ruling.Clock, ruling.Stop, p.running
	if ruling.ResumesIn > 0 && ruling.ResumesIn <= age {
		stop, age = 0, age-ruling.ResumesIn // it has resumed since
	}
	wasRunning = wasRunning && (stop > 0 || p.stop == 0)
	p.running, p.stop = ruling.Running, stop
	if !p.running {
		p.now = max(p.now, float64(ruling.Confirmed)-1) // a referee may be waiting for it to catch up
		return
	}
	now += p.clock.Ticks(age)
	if stop > 0 {
		now = min(now, float64(stop))
	}
	behind, far := now-p.now, p.clock.Ticks(jumpAt)
	p.ahead++
	if behind > -far {
		p.ahead = 0
	}
	switch {
	case !wasRunning || behind > far || p.ahead >= jumpBackAfter:
		p.now, p.error, p.ahead = now, 0, 0
	case p.ahead == 0:
		p.error += (behind - p.error) / 8
	}
	p.keepToStop()
}

// RunOn lets the clock run by itself.
func (p *Pace) RunOn() { p.running, p.stop = true, 0 }

// Head returns the frame that the timeline should have reached.
func (p *Pace) Head() sim.Frame {
	head := sim.Frame(max(math.Floor(p.now)+1, 0))
	if p.stop > 0 {
		return min(head, p.stop)
	}
	return head
}

// Extra returns how many steps this update may take beyond those that have fallen due in it.
func (p *Pace) Extra() int { return p.extra }

// UsedUp notes that those were not enough.
func (p *Pace) UsedUp() { p.extra = min(p.extra+p.extra/4, mostExtra) }

// Fraction returns how much of the next tick has passed.
func (p *Pace) Fraction() float64 {
	if !p.running || p.stop > 0 && p.now >= float64(p.stop) {
		return 1
	}
	return p.now - math.Floor(p.now)
}

// UntilTick returns the time until the next tick.
func (p *Pace) UntilTick() time.Duration {
	return time.Duration(math.Ceil((math.Floor(p.now) + 1 - p.now) / float64(p.clock.TickRate()) * float64(time.Second)))
}

// Lead returns how many ticks this machine seems to run ahead of the referee.
func (p *Pace) Lead() float64 { return -p.error }
