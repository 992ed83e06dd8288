// Package plot writes a netplay run as one self-contained HTML page: each
// machine's rollback depth, lead, round trip and stalls over time, with the faults
// and what came of them. Shapes and words tell things apart, never colour alone.
package plot

import (
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// maxBuckets bounds a trace and so the page, however long the run.
const maxBuckets = 400

// The measures, in the order in which they are drawn.
const (
	depth = iota
	lead
	roundTrip
	stalls
	measures
)

// spread sums up one measure's samples.
type spread struct {
	count          int
	sum, low, high float64
}

func (s spread) with(t spread) spread {
	switch {
	case s.count == 0:
		return t
	case t.count == 0:
		return s
	}
	return spread{s.count + t.count, s.sum + t.sum, min(s.low, t.low), max(s.high, t.high)}
}

func (s spread) mean() float64 { return s.sum / float64(s.count) }

// Trace holds the players' machines' measurements. Its zero value is empty.
type Trace struct {
	halvings int // a bucket holds 1<<halvings ticks
	buckets  [sim.MaxSeats][measures][maxBuckets]spread
	last     [sim.MaxSeats]netplay.Stats
}

// Add notes a running machine's figures after a tick. Ticks must not go back.
func (t *Trace) Add(tick int, id netplay.PeerID, s netplay.Stats) {
	for tick>>t.halvings >= maxBuckets {
		t.halve()
	}
	add := func(measure int, value float64) {
		bucket := &t.buckets[id][measure][tick>>t.halvings]
		*bucket = bucket.with(spread{1, value, value, value})
	}
	last := t.last[id]
	if s.PacketsSent < last.PacketsSent {
		last = netplay.Stats{} // a new process counts from 0
	}
	t.last[id] = s
	if s.Rollbacks > last.Rollbacks {
		add(depth, float64(s.LastDepth))
	}
	if s.Ping > 0 {
		add(roundTrip, s.Ping.Seconds()*1000)
	}
	add(lead, s.Lead)
	add(stalls, 100*float64(s.StalledTicks-last.StalledTicks))
}

func (t *Trace) halve() {
	t.halvings++
	for id := range t.buckets {
		for measure := range measures {
			var merged [maxBuckets]spread
			for i, bucket := range t.buckets[id][measure] {
				merged[i/2] = merged[i/2].with(bucket)
			}
			t.buckets[id][measure] = merged
		}
	}
}
