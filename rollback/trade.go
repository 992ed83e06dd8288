package rollback

import (
	"math"
	"time"
)

const (
	// A load above maxLoad leaves too little time to draw. Delay is then added to get it to easyLoad.
	maxLoad  = 0.7
	easyLoad = 0.6
	// Rollbacks whose load is below minLoad are not worth any delay.
	minLoad = 0.05
	// maxAddedDelay is the most that is added.
	maxAddedDelay = 100 * time.Millisecond
	// retryAfter is the reviews until a delay that was too short is tried again: 30 s.
	retryAfter = 30 * reviewsPerSecond
	// pictureRate is how many rollbacks a second a stick is taken to cause.
	pictureRate = 60
)

// effort is the work of one period. A load is a share of the period's time.
type effort struct {
	load, rollbackLoad float64
	depth              float64       // the mean of its rollbacks
	step               time.Duration // with its snapshot
}

// trade keeps a machine that cannot afford its rollbacks some ticks behind the head. Each delays the
// local controls by a tick, and takes a step off every rollback. No other machine pays for it.
//
// It adds at once all that is needed, since a slow machine's late packets deepen the others' rollbacks,
// which slows them too. It gives back a tick a second.
type trade struct {
	delay, most int
	least       int // one more than the last delay that was too short
	calm        int // reviews since then
	// heavy is set while rollbacks take so long that inputs should be sent before them.
	heavy bool
}

func (t *trade) review(e effort) {
	t.heavy = e.step >= time.Millisecond/2 && (e.depth > 0 || t.delay > 0 || t.heavy)
	if e.load > maxLoad && e.rollbackLoad > minLoad {
		if t.calm > 0 {
			t.least = t.delay + 1
		}
		needed := math.Ceil(e.depth * min((e.load-easyLoad)/e.rollbackLoad, 1))
		t.delay, t.calm = min(t.delay+int(needed), t.most), 0
		return
	}
	t.calm++
	if e.load+pictureRate*e.step.Seconds() < easyLoad {
		t.least = 0
	} else if t.calm%retryAfter == 0 {
		t.least = max(t.least-1, 0)
	}
	if t.calm%reviewsPerSecond == 0 && t.delay > t.least && (e.load < easyLoad || e.rollbackLoad < minLoad) {
		t.delay--
	}
}
