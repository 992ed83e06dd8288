package rollback

import (
	"fmt"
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

// String returns such as "0.42 ms, 5%".
func (c Cost) String() string {
	if c.Each < 100*time.Microsecond {
		return fmt.Sprintf("%.1f µs, %.0f%%", c.Each.Seconds()*1e6, 100*c.Load)
	}
	return fmt.Sprintf("%.2f ms, %.0f%%", c.Each.Seconds()*1e3, 100*c.Load)
}

const (
	// A meter times one piece of work in each sampleEvery of such work.
	sampleEvery = 250 * time.Microsecond
	// meanOf is how many samples its mean spans.
	meanOf = 16
	// A sample counts for at most outlier times the mean, since the work may have been interrupted.
	outlier = 8
)

// meter estimates the cost of one kind of work. It samples, since reading a clock takes longer
// than a small game's step.
type meter struct {
	stopwatch func() time.Time // nil if nothing is timed
	count     int64
	next      int64 // the count at which to take a sample
	samples   int
	mean      float64 // nanoseconds
	grain     float64 // the least sample that was not 0: a browser's clock moves in steps of up to 1 ms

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
	if sample != 0 && (m.grain == 0 || math.Abs(sample) < m.grain) {
		m.grain = math.Abs(sample)
	}
	most := outlier*m.mean + 2*m.grain
	typical := sample <= most && m.mean <= outlier*(sample+2*m.grain)
	m.samples = min(m.samples+1, meanOf)
	m.mean = max(m.mean+(min(sample, most)-m.mean)/float64(m.samples), 0)
	// After any other the next piece is timed too, in case the cost has changed.
	if typical && m.samples == meanOf {
		m.next = m.count + int64(float64(sampleEvery)/(m.mean+1))
	}
}

// review sets and returns the load of a period of so many nanoseconds that ends now.
func (m *meter) review(period float64) float64 {
	m.load, m.reviewed = float64(m.count-m.reviewed)*m.mean/period, m.count
	return m.load
}

// prompt has the next piece of work timed.
func (m *meter) prompt() { m.next = 0 }

func (m *meter) cost() Cost { return Cost{time.Duration(m.mean), m.load} }
