package referee

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

const (
	// After the first player, the rest are awaited so long at the start, and on taking over.
	startWait, takeoverWait = 15 * time.Second, 10 * time.Second
	// startNotice is the time for the players to hear of the start, so that all begin together.
	startNotice = 400 * time.Millisecond
	// holdAfter is the silence of every player after which the clock stands.
	holdAfter = 150 * time.Millisecond
	// maxUnsaved is how many frames the clock may be past the stored log. The players stall soon after.
	maxUnsaved = rollback.MaxWindow - 40
)

// timer is the match's one clock, which every player follows.
//
// Invariant: once it has started, it never goes back.
type timer struct {
	clock *clock.Clock
	phase Phase
	now   float64 // in frames
	// stood is for how many frames' time a pause has kept it standing.
	stood float64
	// awaited is how long it has been gathering since the first player came.
	awaited, heldFor time.Duration
}

func newTimer(c *clock.Clock, saved sim.Frame) timer { return timer{clock: c, now: float64(saved)} }

// gather starts the clock once all the players have sent inputs, or have had their time.
func (t *timer) gather(some, all bool, slowest sim.Frame) {
	if !some {
		t.heldFor += t.clock.Elapsed()
		return
	}
	t.awaited, t.heldFor = t.awaited+t.clock.Elapsed(), 0
	switch {
	case t.now == 0 && (all || t.awaited >= startWait):
		t.phase, t.now = Running, -t.clock.Ticks(startNotice)
	case t.now > 0 && (all || t.awaited >= takeoverWait):
		// The players have predicted on by themselves. No one's inputs are late from here.
		t.phase, t.now = Running, max(t.now, float64(slowest)-t.clock.Ticks(startNotice))
	}
}

// run moves the clock on, unless no player is heard or too much is unsaved. It goes no further
// than the frame of a pause, if there is one.
func (t *timer) run(heard bool, saved, stop sim.Frame) {
	if stop == 0 {
		t.stood = 0 // even while it is held, or the next pause would begin with this one's time
	}
	if !heard || t.now >= float64(saved+maxUnsaved) {
		t.phase, t.heldFor = Held, t.heldFor+t.clock.Elapsed()
		return
	}
	next := t.now + t.clock.Ticks(t.clock.Elapsed())
	t.phase, t.heldFor = Running, 0
	if stop == 0 {
		t.now = next
		return
	}
	t.now = min(next, max(t.now, float64(stop)))
	t.stood += next - t.now
}

// deadlines returns the clock that inputs are late by, and the frame that none is due for. It runs on
// in a pause, or one who is late for its last frames would keep those from being confirmed.
func (t *timer) deadlines(stop sim.Frame) (now float64, limit sim.Frame) {
	if stop == 0 {
		return t.now, math.MaxInt32
	}
	return t.now + t.stood, stop
}

// horizon returns the first frame for which no honest player can have an input.
func (t *timer) horizon() sim.Frame {
	return sim.Frame(max(t.now, 0)) + rollback.MaxWindow + wire.MaxDelay + 2
}

// pauseNotice is how long after the last player's word a pause begins, so that all hear of it in time.
const pauseNotice = 400 * time.Millisecond

// pause stops the clock while every player who is present wants that.
type pause struct {
	asking    agree.Set
	stop      sim.Frame // 0 if there is none
	resumesIn time.Duration
}

func (p *pause) update(c *clock.Clock, asking, present agree.Set, now float64) {
	p.asking = asking & present
	switch agreed := present != 0 && p.asking == present; {
	case p.resumesIn > c.Elapsed():
		p.resumesIn -= c.Elapsed()
	case p.resumesIn > 0:
		p.stop, p.resumesIn = 0, 0
	case p.stop == 0 && agreed:
		p.stop = sim.Frame(max(now, 0)+c.Ticks(pauseNotice)) + 1
	case p.stop > 0 && !agreed:
		p.resumesIn = wire.PauseResumeWait
	}
}
