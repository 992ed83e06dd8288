package server

import (
	"maps"
	"sync"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/reports"
)

// ReportStats are what players' machines have told a node of their matches, so far. Each machine
// reports for itself, so a duel counts twice. Nothing proves a report true.
type ReportStats struct {
	// Routes has the figures by the way that a match's inputs took: "direct", "relay" or "referee".
	Routes map[string]RouteStats
	// Failures counts the matches that failed, by "no-route", "lost-link", "incompatible", "bad-state" or "panic".
	Failures map[string]int64
	// Ignored counts the reports that were repeats, of no recent match, or over a limit.
	Ignored int64
	// DesyncReports counts the files stored.
	DesyncReports int64
}

// RouteStats are the figures of the matches that took one route.
type RouteStats struct {
	// Matches counts them, failed ones included. Desynced counts those that had any desync, and Desyncs all that they had.
	Matches, Desynced, Desyncs int64
	// PlayedSeconds is their time in play, and StalledSeconds how much of that they stood still.
	PlayedSeconds, StalledSeconds float64
	// Each match that was played adds one value to each of these. RoundTrip and Jitter are in seconds, and
	// the depths of rollbacks in ticks. Loss and Stalled are shares, from 0 to 1.
	RoundTrip, Jitter, Loss, MeanDepth, MaxDepth, Stalled Histogram
}

// Histogram counts values by their size.
type Histogram struct {
	// AtMost counts, for each of a fixed set of bounds, the values that were no greater.
	AtMost map[float64]uint64
	Count  uint64
	Sum    float64
}

func newHistogram(bounds ...float64) Histogram {
	h := Histogram{AtMost: map[float64]uint64{}}
	for _, bound := range bounds {
		h.AtMost[bound] = 0
	}
	return h
}

func (h *Histogram) add(value float64) {
	h.Count++
	h.Sum += value
	for bound := range h.AtMost {
		if value <= bound {
			h.AtMost[bound]++
		}
	}
}

func (r *RouteStats) histograms() []*Histogram {
	return []*Histogram{&r.RoundTrip, &r.Jitter, &r.Loss, &r.MeanDepth, &r.MaxDepth, &r.Stalled}
}

// tally adds reports up. It is safe for concurrent use.
//
// Invariant: its maps have every key from the start, and no other.
type tally struct {
	mu    sync.Mutex
	stats ReportStats
}

func newTally() *tally {
	t := &tally{stats: ReportStats{Routes: map[string]RouteStats{}, Failures: map[string]int64{}}}
	depths, shares := []float64{0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 96}, []float64{0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5}
	for _, route := range wire.MatchRoutes {
		t.stats.Routes[string(route)] = RouteStats{
			RoundTrip: newHistogram(0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.5, 1),
			Jitter:    newHistogram(0.001, 0.002, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16),
			Loss:      newHistogram(shares...), Stalled: newHistogram(shares...),
			MeanDepth: newHistogram(depths...), MaxDepth: newHistogram(depths...),
		}
	}
	for _, failure := range wire.Failures {
		t.stats.Failures[string(failure)] = 0
	}
	return t
}

// add takes some parts of figures that are known and clamped. With no parts, their report does not count.
func (t *tally) add(f wire.Figures, parts reports.Parts) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if parts == 0 {
		t.stats.Ignored++
		return
	}
	r := t.stats.Routes[string(f.Route)]
	if parts&reports.Match != 0 {
		r.Matches++
	}
	if parts&reports.Failure != 0 {
		t.stats.Failures[string(f.Failure)]++
	}
	if parts&reports.Figures != 0 {
		r.Desynced += min(int64(f.Desyncs), 1)
		r.Desyncs += int64(f.Desyncs)
	}
	if parts&reports.Figures != 0 && f.Played > 0 {
		r.PlayedSeconds += f.Played
		r.StalledSeconds += f.Stalled
		r.RoundTrip.add(f.RoundTrip)
		r.Jitter.add(f.Jitter)
		r.Loss.add(f.Loss)
		r.MeanDepth.add(f.MeanDepth)
		r.MaxDepth.add(f.MaxDepth)
		r.Stalled.add(f.Stalled / f.Played)
	}
	t.stats.Routes[string(f.Route)] = r
}

func (t *tally) addFile() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stats.DesyncReports++
}

// read returns a copy.
func (t *tally) read() ReportStats {
	t.mu.Lock()
	defer t.mu.Unlock()
	stats := t.stats
	stats.Routes, stats.Failures = map[string]RouteStats{}, maps.Clone(stats.Failures)
	for route, r := range t.stats.Routes {
		for _, h := range r.histograms() {
			h.AtMost = maps.Clone(h.AtMost)
		}
		stats.Routes[route] = r
	}
	return stats
}
