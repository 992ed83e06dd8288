package rollback

import (
	"math"
	"time"
)

// Cost is the time that one kind of work takes. It is zero without a stopwatch.
type Cost struct {
	// Each is the recent mean of one.
	Each time.Duration
	// Load is the share of the last quarter second of play that all of them took, from 0 to about 1.
	Load float64
}

const (
	// A meter times one piece of work in each sampleEvery of such work, but at least one in maxSampleGap.
	sampleEvery  = 250 * time.Microsecond
	maxSampleGap = 256
	// meanOf is how many samples its mean spans.
	meanOf = 16
	// outlier is how many times the mean a sample must be for it to be doubted.
	outlier = 8
)

// meter estimates the cost of one kind of work. It samples, since reading a clock takes longer
// than a small game's step.
type meter struct {
	stopwatch func() time.Time // nil if nothing is timed
	count     int64
	next      int64 // the count at which to take a sample
	samples   int
	doubting  bool
	mean      float64 // nanoseconds

	reviewed int64 // the count at the last review
	load     float64
}

// due counts a piece of work, and reports whether to time it.
func (m *meter) due() bool {
	m.count++
	return m.count >= m.next
}

// start returns the time of a reading of the stopwatch with no work before it.
func (m *meter) start() time.Time {
	first, second := m.stopwatch(), m.stopwatch()
	return second.Add(second.Sub(first))
}

func (m *meter) stop(start time.Time) {
	sample := float64(m.stopwatch().Sub(start))
	// A sample of quick work stands for many, so one that may have been interrupted is taken again.
	m.doubting = !m.doubting && m.mean < float64(sampleEvery) && sample > outlier*m.mean+float64(time.Microsecond)
	if m.doubting {
		return
	}
	m.samples = min(m.samples+1, meanOf)
	m.mean = max(m.mean+(sample-m.mean)/float64(m.samples), 0)
	if m.samples == meanOf {
		m.next = m.count + int64(min(float64(sampleEvery)/(m.mean+1), maxSampleGap))
	}
}

// review sets and returns the load of a period of so many nanoseconds that ends now.
func (m *meter) review(period float64) float64 {
	m.load, m.reviewed = float64(m.count-m.reviewed)*m.mean/period, m.count
	return m.load
}

func (m *meter) cost() Cost { return Cost{time.Duration(m.mean), m.load} }

const (
	reviewsPerSecond = 4
	// A machine adds delay when its load is above maxLoad, which leaves little time to draw. It
	// gives a tick back when the load would then be below easyLoad.
	maxLoad  = 0.7
	easyLoad = 0.6
	// A tick of delay that saves less load than minSaving is not worth having.
	minSaving = 0.02
	// maxAddedDelay is the most that is added.
	maxAddedDelay = 100 * time.Millisecond
	// rollbackMemory is how much of a past rate of rollbacks is still feared a review later.
	rollbackMemory = 0.98
)

// budget measures a timeline's work, and decides what the machine can afford: whether to copy the
// state for each step, and how far to stay behind the head. Each tick behind delays the local
// controls by a tick, and takes a step off every rollback. No other machine can tell.
type budget struct {
	steps, copies, hashes meter

	period     int // ticks between reviews
	tickRate   int
	untilDue   int
	rollbacks  int     // their count at the last review
	feared     float64 // rollbacks in a period: the most of late
	easyFor    int     // reviews in a row
	addedDelay int
}

func newBudget(tickRate int) budget {
	b := budget{period: tickRate / reviewsPerSecond, tickRate: tickRate}
	b.setStopwatch(nil)
	return b
}

func (b *budget) setStopwatch(now func() time.Time) {
	m := meter{stopwatch: now}
	b.untilDue, b.addedDelay = b.period, 0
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

// review adjusts the added delay, given the count of rollbacks so far.
func (b *budget) review(rollbacks int) {
	period := float64(b.period) * float64(time.Second) / float64(b.tickRate)
	load := b.steps.review(period) + b.copies.review(period) + b.hashes.review(period)
	recent := float64(rollbacks - b.rollbacks)
	b.untilDue, b.rollbacks = b.period, rollbacks

	// Enough delay stops the rollbacks, so what less of it would cost must be remembered.
	b.feared = max(recent, b.feared*rollbackMemory)
	step := (b.steps.mean + min(b.copies.mean, worthCopying[everyFrame]*b.steps.mean)) / period
	b.easyFor++
	switch {
	case load > maxLoad && recent*step > 2*minSaving:
		b.addedDelay, b.easyFor = min(b.addedDelay+1, int(maxAddedDelay)*b.tickRate/int(time.Second)), 0
	case load+b.feared*step > easyLoad && b.feared*step > minSaving:
		b.easyFor = 0
	case b.easyFor >= reviewsPerSecond:
		b.addedDelay, b.easyFor = max(b.addedDelay-1, 0), 0
	}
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
