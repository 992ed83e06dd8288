package inputs

import (
	"time"

	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/sim"
)

const (
	// A machine whose input stands still sends calmRate packets a second. Two gaps must be
	// shorter than the silence that raises an alert, so that one loss does not.
	calmRate = 24
	// A stick that keeps moving is sent stickRate times a second.
	stickRate = 60
	// restTicks is how long an input stands still before any change of it is urgent.
	restTicks = 4
	// minSparseWindow is the least window that can predict across a tick with no packet.
	minSparseWindow = 4
	// troubledGap is the longest time between packets while there is trouble. In a game of
	// few ticks a second, a short run of losses would otherwise pass for silence.
	troubledGap = 25 * time.Millisecond
)

// cadence decides when to send. On the wire a packet's headers outweigh its inputs ten times, and a
// receiver predicts an unchanged input correctly. So a change goes out at once and on the next two
// ticks, which makes one loss cost a tick, and then the gaps grow to a limit.
type cadence struct {
	clock *clock.Clock
	// The longest gaps, in ticks: when all is calm, when the receivers cannot afford to wait, and
	// while a stick moves.
	calmGap, tightGap, stickGap int

	// pressed is set while the receivers cannot afford to wait for a stick, or for a second packet after a loss.
	pressed bool

	sentAt    time.Duration
	sinceSend int
	gap       int // until the next packet
	age       int // of the last change, as far as the gap goes by it
}

// newCadence returns that of a machine which predicts up to window ticks. In a game that guesses
// inputs by itself, an input that stands still is news too.
func newCadence(c *clock.Clock, window sim.Frame, guesses bool) cadence {
	tight := 2
	if window < minSparseWindow {
		tight = 1
	}
	calm := max(min(c.TickRate()/calmRate, int(window)/6), tight)
	if guesses {
		calm = tight
	}
	return cadence{clock: c, calmGap: calm, tightGap: tight, stickGap: max(c.TickRate()/stickRate, 1)}
}

// changed notes a new input, which may differ from the last in its axes alone.
func (c *cadence) changed(axesOnly bool) {
	most := 0
	if axesOnly && !c.pressed && c.age < restTicks+c.stickGap {
		most = c.stickGap
	}
	c.gap, c.age = min(c.gap, most), min(c.age, most)
}

// due counts an update of so many ticks, and reports whether its packet is due. tight says that the
// window is filling up.
func (c *cadence) due(ticks int, tight bool) bool {
	c.sinceSend += ticks
	c.age += ticks
	return ticks > 0 && (c.sinceSend >= c.gap || tight && c.sinceSend >= c.tightGap)
}

// overdue reports whether a packet is due in a match that has trouble.
func (c *cadence) overdue() bool { return c.clock.Since(c.sentAt) > troubledGap }

// sent notes that the update which due has just counted does send.
func (c *cadence) sent(ticks int, tight bool) {
	c.sentAt, c.sinceSend, c.gap = c.clock.Now(), 0, min(2*(c.age-ticks)-1, c.calmGap)
	c.pressed = tight || c.tightGap == 1
}
