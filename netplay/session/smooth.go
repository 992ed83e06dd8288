package session

import (
	"math"
	"slices"
	"time"

	"github.com/retick/retick/sim"
)

const (
	// easeTime is how long a rollback's correction takes to show in full.
	easeTime = 150 * time.Millisecond
	// maxEased corrections ease at once. One more ends the oldest early.
	maxEased = 16
)

// Smooth returns where to draw something, given where a state has it. That is
// between Previous and Current, and what a rollback has just moved glides to its
// new place. A move longer than jump, such as a respawn, shows at once.
//
// place is called with several recent states. For one that lacks the thing, it
// should return [math.Inf].
func (v *View[S]) Smooth(jump float64, place func(*S) (x, y float64)) (x, y float64) {
	x, y = place(v.Current)
	pull := func(toward *S, fromX, fromY, share float64) {
		toX, toY := place(toward)
		if dx, dy := toX-fromX, toY-fromY; math.Hypot(dx, dy) <= jump {
			x, y = x+dx*share, y+dy*share
		}
	}
	pull(v.Previous, x, y, 1-v.Fraction)
	v.easing.wanted = true
	for i := range v.easing.recent {
		if c := &v.easing.recent[i]; c.share > 0 {
			afterX, afterY := place(c.after)
			pull(c.before, afterX, afterY, c.share)
		}
	}
	return x, y
}

// easing keeps whole states from around the latest rollbacks, so that a game need
// not register the things that it draws.
type easing[S any] struct {
	wanted bool // none are kept for a game that never calls Smooth
	match  int
	recent []eased[S]
	next   int
}

type eased[S any] struct {
	correction[S]
	at    time.Time
	share float64 // of the old place that still shows
}

// update ages the corrections and adds the fresh ones.
func (e *easing[S]) update(layout *sim.Layout[S], match int, fresh []correction[S], now time.Time) {
	if !e.wanted {
		return
	}
	if e.match != match {
		e.match, e.recent, e.next = match, e.recent[:0], 0
	}
	for i := range fresh {
		if len(e.recent) < maxEased {
			e.recent = slices.Grow(e.recent, 1)[:len(e.recent)+1]
		}
		c := &e.recent[e.next]
		c.set(layout, fresh[i].before, fresh[i].after)
		c.at, e.next = now, (e.next+1)%maxEased
	}
	for i := range e.recent {
		left := max(1-float64(now.Sub(e.recent[i].at))/float64(easeTime), 0)
		e.recent[i].share = left * left
	}
}
