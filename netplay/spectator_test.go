package netplay_test

import (
	"fmt"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
)

func TestAFullHouseOfSpectators(t *testing.T) {
	faults := []string{"drop:0@900"}
	for n := range netplay.MaxSpectators {
		faults = append(faults, fmt.Sprintf("watch:%d@%d", n, 35*n))
	}
	result := play(t, scenario(t, 3, 15*second, "rtt=100ms,loss=5%", faults...))
	for n, spectator := range result.Spectators {
		if !spectator.Present || spectator.Hash != result.Peers[1].Hash || spectator.Stats.Rollbacks > 0 {
			t.Errorf("spectator %d: %+v", n, spectator)
		}
	}
	if len(result.Spectators) != netplay.MaxSpectators {
		t.Errorf("%d spectators", len(result.Spectators))
	}
}

func TestASpectatorThatStopsAcknowledgingCostsNothing(t *testing.T) {
	r := newProbeRig(t, 2, "rtt=100ms")
	r.run(second)
	spectator := r.add(probe.Game(), netplay.Config{Self: netplay.FirstSpectator}, probeHooks{})
	r.until(2*second, "it watches", func() bool { return spectator.Status().Confirmed > second })

	mute, sent := true, 0
	r.tap = func(from, to netplay.PeerID, data []byte) []byte {
		if to == netplay.FirstSpectator {
			sent++
		}
		if mute && from == netplay.FirstSpectator {
			return nil
		}
		return data
	}
	r.run(second / 4) // what was on its way is answered
	sent = 0
	r.run(20 * second)
	for _, player := range r.machines[:2] {
		if sent > 0 || player.Stats().StalledTicks > 0 || len(player.events) > 0 {
			t.Errorf("%d packets went to it; a player has %+v, %v", sent, player.Stats(), player.events)
		}
	}

	mute = false
	r.until(5*second, "it has caught up", func() bool { return spectator.Status().Confirmed > r.machines[0].Status().Confirmed-second })
	if spectator.count(netplay.Replaced) != 1 || spectator.Stats().Resyncs > 0 {
		t.Errorf("%v", spectator.events)
	}
}

func TestASpectatorFollowsAPlayerWhoHasRestarted(t *testing.T) {
	result := play(t, scenario(t, 2, 15*second, "rtt=100ms", "watch:0@0", "drop:1@200+50", "quit:0@900"))
	if spectator := result.Spectators[0]; !spectator.Present || spectator.Hash != result.Peers[1].Hash {
		t.Errorf("%+v", spectator)
	}
	only(t, result.Spectators[0], netplay.Replaced)
}

func TestASpectatorSeesTheEnd(t *testing.T) {
	r := newProbeRig(t, 2, "rtt=100ms")
	spectator := r.add(probe.Game(), netplay.Config{Self: netplay.FirstSpectator}, probeHooks{})
	r.run(3 * second)
	end := r.machines[0].Status().Confirmed
	r.machines[0].Leave()
	r.machines[1].Leave()
	r.until(8*second, "it ends", func() bool {
		if s := spectator.Status(); s.Countdown > 0 {
			t.Fatalf("it counts down for players who said goodbye: %+v", s)
		}
		return spectator.Status().Phase == netplay.Ended
	})
	if spectator.err != nil || spectator.Status().Confirmed < end {
		t.Errorf("it ended at frame %d of %d with %v", spectator.Status().Confirmed, end, spectator.err)
	}
}
