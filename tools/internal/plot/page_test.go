package plot

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/sim"
)

func TestALongRunGivesABoundedPageThatKeepsItsSpike(t *testing.T) {
	const ticks, spike = 72_000, 50_001
	run := Run{Trace: new(Trace), Result: netplaytest.Result{Ticks: ticks}, Err: errors.New("<script>"), Game: "<script>"}
	for id := range netplay.PeerID(sim.MaxSeats) {
		peer := netplaytest.Peer{Seats: 1 << id}
		for tick := 0; tick < ticks; tick += 50 {
			peer.Events = append(peer.Events, netplaytest.Event{Tick: tick, Event: netplay.Event{Kind: netplay.Resynced}})
			run.Scenario.Faults = append(run.Scenario.Faults, netplaytest.Fault{Kind: netplaytest.Corrupt, Seats: []sim.Seat{sim.Seat(id)}, Tick: tick})
		}
		run.Result.Peers = append(run.Result.Peers, peer)
	}
	for tick := range ticks {
		s := netplay.Stats{Rollbacks: tick, LastDepth: tick % 9, Lead: float64(tick%7 - 3), Ping: time.Duration(50+tick%30) * time.Millisecond, StalledTicks: tick / 10}
		if tick == spike {
			s.LastDepth = 48
		}
		for id := range netplay.PeerID(sim.MaxSeats) {
			run.Trace.Add(tick, id, s)
		}
	}
	if got := run.Trace.buckets[7][depth][spike>>run.Trace.halvings].high; got != 48 {
		t.Errorf("the deepest rollback is drawn as %g", got)
	}
	if got := run.Trace.buckets[7][stalls][5].mean(); got < 9 || got > 11 {
		t.Errorf("one stall in ten ticks is drawn as %g%%", got)
	}

	var page strings.Builder
	if err := Write(&page, run); err != nil || page.Len() > 1<<20 {
		t.Errorf("%d bytes, %v", page.Len(), err)
	}
	for _, banned := range []string{"<script", "://", "NaN", "ZgotmplZ"} {
		if strings.Contains(page.String(), banned) {
			t.Errorf("the page holds %s", banned)
		}
	}
}
