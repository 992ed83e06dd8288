package netplay_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

func TestFourPeersNeverStallInTenMinutes(t *testing.T) {
	cfg := scenario(t, 4, 600*second, "rtt=200ms,jitter=30ms,loss=10%")
	cfg.Delay = netplay.FixedDelay(2)
	for _, peer := range play(t, cfg).Peers {
		if s := peer.Stats; s.StalledTicks > 0 || s.Rollbacks < 5000 || len(peer.Events) > 0 {
			t.Errorf("%+v", peer)
		}
	}
}

func TestRollbackIsSharedEvenly(t *testing.T) {
	for _, c := range []struct {
		fault  string
		window int
	}{
		{"skew:1@3%", 0}, {"skew:0@3%", 0}, {"skew:1@-3%", 0},
		{"pause:1@0+200", 0},    // it comes late to the start
		{"pause:1@20+200", 240}, // the other is 200 ticks ahead when it wakes
	} {
		cfg := scenario(t, 2, 60*second, "rtt=100ms", c.fault)
		cfg.Delay, cfg.Window = netplay.FixedDelay(2), c.window
		var early [2]netplay.Stats
		cfg.EachTick = func(tick int, matches []*probeMatch) {
			if tick == 30*second {
				early = [2]netplay.Stats{matches[0].Stats(), matches[1].Stats()}
			}
		}
		var depths [2]float64
		for id, peer := range play(t, cfg).Peers {
			a, b := early[id], peer.Stats
			depths[id] = (b.MeanDepth*float64(b.Rollbacks) - a.MeanDepth*float64(a.Rollbacks)) / float64(b.Rollbacks-a.Rollbacks)
		}
		t.Logf("%s: mean depths %.2f", c.fault, depths)
		if !(math.Abs(depths[0]-depths[1]) <= 1.5) || depths[0] < 2 {
			t.Errorf("%s: mean depths %.2f", c.fault, depths)
		}
	}
}

func TestAutomaticDelayFollowsTheLink(t *testing.T) {
	r := newProbeRig(t, 2, "rtt=10ms")
	for _, c := range []struct {
		rtt  time.Duration
		want int
	}{{10, 1}, {150, 4}, {400, 6}, {60, 2}} {
		link := netsim.Link{RTT: c.rtt * time.Millisecond}
		r.SetLink(0, 1, link)
		r.SetLink(1, 0, link)
		r.run(10 * second)
		if s := r.machines[0].Stats(); s.Delay != c.want || (s.Ping-link.RTT).Abs() > 2*time.Millisecond {
			t.Errorf("at %v: delay %d and ping %v, want delay %d", link.RTT, s.Delay, s.Ping, c.want)
		}
	}
}

func TestLossIsMeasured(t *testing.T) {
	r := newProbeRig(t, 2, "rtt=50ms,loss=10%")
	var sum float64
	for range 50 {
		r.run(second)
		sum += r.machines[0].Stats().LossPercent
	}
	if mean := sum / 50; math.Abs(mean-10) > 2 {
		t.Errorf("measured a loss of %.1f%%, want 10%%", mean)
	}
}

// Each read of seat 0 gives the next number. The other machine must confirm
// every one, in order, and at the delay that was asked for.
func TestDelaySweepLosesNoInput(t *testing.T) {
	r := newRig[probe.State, probe.Input, probe.Effect](t, 2, "rtt=100ms,jitter=20ms,loss=15%")
	readAt := []sim.Frame{0}
	var lags []sim.Frame
	local := r.add(probe.Game(), netplay.Config{Delay: netplay.FixedDelay(0)}, probeHooks{Input: func(sim.Seat, *probe.State) probe.Input {
		readAt = append(readAt, r.machines[0].Status().Frame)
		return probe.Input(len(readAt) - 1)
	}})
	var last probe.Input
	hooks := probePlayer(1)
	hooks.Confirm = func(c rollback.Confirmation[probe.State, probe.Input]) {
		if input := c.Inputs[0]; input != last && input != last+1 {
			t.Fatalf("frame %d has input %d after %d", c.Frame, input, last)
		}
		last = c.Inputs[0]
	}
	remote := r.add(probe.Game(), netplay.Config{Self: 1}, hooks)
	for _, delay := range []int{0, 8, 0, 8, 3, 0} {
		if err := local.SetDelay(netplay.FixedDelay(delay)); err != nil {
			t.Fatal(err)
		}
		r.run(2 * second)
		lags = append(lags, remote.Status().Confirmed-1-readAt[last])
	}
	if !slices.Equal(lags, []sim.Frame{0, 8, 0, 8, 3, 0}) || remote.Stats().Resyncs > 0 || remote.Stats().Checked < 11*second {
		t.Errorf("lags %v, %+v", lags, remote.Stats())
	}
}
