package rollback

import (
	"math"
	"time"
)

const reviewsPerSecond = 4

// budget measures a timeline's work, and reviews what the machine can afford: which states to copy,
// and how far to stay behind the head.
type budget struct {
	steps, copies, hashes meter
	trade                 trade

	period   int // ticks between reviews
	tickRate int
	untilDue int
	reviews  uint
	reviewed struct{ rollbacks, depth int } // the totals at the last
}

func newBudget(tickRate int) budget {
	b := budget{period: tickRate / reviewsPerSecond, tickRate: tickRate}
	b.setStopwatch(nil)
	return b
}

func (b *budget) setStopwatch(now func() time.Time) {
	m := meter{stopwatch: now}
	b.untilDue, b.trade = b.period, trade{most: int(maxAddedDelay * time.Duration(b.tickRate) / time.Second)}
	if now == nil {
		m.next, b.untilDue = math.MaxInt64, math.MaxInt
	}
	b.steps, b.copies, b.hashes = m, m, m
}

// due counts a tick, and reports whether a review is due.
func (b *budget) due() bool {
	b.untilDue--
	return b.untilDue == 0
}

// review ends a period, given the totals so far.
func (b *budget) review(stats *Stats) {
	period := float64(b.period) * float64(time.Second) / float64(b.tickRate)
	rollbacks, depth := stats.Rollbacks-b.reviewed.rollbacks, stats.TotalDepth-b.reviewed.depth
	b.untilDue, b.reviewed.rollbacks, b.reviewed.depth = b.period, stats.Rollbacks, stats.TotalDepth

	// Quick work would otherwise be timed too rarely to notice a change.
	b.reviews++
	[...]*meter{&b.steps, &b.copies, &b.hashes}[b.reviews%3].prompt()

	step := b.steps.mean + min(b.copies.mean, worthCopying[everyFrame]*b.steps.mean)
	b.trade.review(effort{
		load:         b.steps.review(period) + b.copies.review(period) + b.hashes.review(period),
		rollbackLoad: float64(depth) * step / period,
		depth:        float64(depth) / float64(max(rollbacks, 1)),
		step:         time.Duration(step),
	})
}

// worthCopying gives, for each density but the last, the most steps that a copy may cost. A checkpoint's
// saves about 12. Any other saves a step or two.
var worthCopying = [...]float64{everyFrame: 1.5, likelyFrames: 16}

// stepOverhead is about the nanoseconds that a timeline adds to a step.
const stepOverhead = 30

// density returns the one that suits the measured costs. It is slow to leave the present one.
func (b *budget) density(present density) density {
	const margin = 1.2
	ratio := b.copies.mean / (b.steps.mean + stepOverhead)
	switch {
	case b.copies.mean+b.steps.mean == 0:
	case present > everyFrame && ratio*margin < worthCopying[present-1]:
		return present - 1
	case present < oldestFrame && ratio > worthCopying[present]*margin:
		return present + 1
	}
	return present
}
