package netplay_test

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim"
)

const ms = time.Millisecond

func TestEachLinkHasItsOwnFigures(t *testing.T) {
	for name, setUp := range map[string]func(testing.TB, int, int, string, ...string) probeConfig{"peers": scenario, "a referee": withReferee} {
		cfg := setUp(t, 3, 10*second, "rtt=40ms")
		rough := netsim.Link{RTT: 140 * ms, Jitter: 30 * ms, LossPercent: 20}
		cfg.Delay, cfg.Links = netplay.FixedDelay(0), map[[2]netplay.PeerID]netsim.Link{{0, 2}: rough, {2, 0}: rough}
		if cfg.Referee != nil {
			cfg.Referee.Link = &netsim.Link{RTT: 250 * ms}
		}
		s := play(t, cfg).Peers[0].Stats
		near, far := s.Links[1], s.Links[2]
		t.Logf("%s: %+v, %+v, %+v", name, near, far, s.Referee)
		switch {
		case s.Links[0] != netplay.LinkStats{} || s.Links[3] != netplay.LinkStats{} || near.Seats != sim.SeatsOf(1) || far.Seats != sim.SeatsOf(2):
			t.Errorf("%s: the links are %+v", name, s.Links)
		case (near.RoundTrip-40*ms).Abs() > 3*ms || near.Jitter > 2*ms || near.LossPercent > 1:
			t.Errorf("%s: the near link is %+v", name, near)
		case (far.RoundTrip-170*ms).Abs() > 15*ms || far.Jitter < 4*ms || far.Jitter > 20*ms || far.LossPercent < 10 || far.LossPercent > 30:
			t.Errorf("%s: the far link is %+v", name, far)
		case s.Ping != far.RoundTrip || s.Jitter != far.Jitter || s.LossPercent != far.LossPercent || s.MaxDepth != far.MaxDepth:
			t.Errorf("%s: the worst is not the far link's: %+v", name, s)
		// One way takes 2.4 ticks on the near link, and over 8.4 on the far one.
		case near.MeanDepth < 1 || near.MeanDepth > 5 || far.MeanDepth < 8 || max(near.Rollbacks, far.Rollbacks) >= s.Rollbacks || near.Rollbacks+far.Rollbacks < s.Rollbacks:
			t.Errorf("%s: of %d rollbacks, the links have %+v and %+v", name, s.Rollbacks, near, far)
		case cfg.Referee != nil && (s.Referee.RoundTrip-250*ms).Abs() > 3*ms, cfg.Referee == nil && s.Referee != netplay.LinkStats{}:
			t.Errorf("%s: the referee's link is %+v", name, s.Referee)
		}
	}
}

func TestAStallCountsForTheLinkThatCausedIt(t *testing.T) {
	s := play(t, scenario(t, 3, 5*second, "rtt=40ms", "pause:2@240+100")).Peers[0].Stats
	if s.StalledTicks == 0 || s.Links[2].StalledTicks != s.StalledTicks || s.Links[1].StalledTicks != 0 {
		t.Errorf("%d stalled ticks, and the links %+v", s.StalledTicks, s.Links[1:3])
	}
	s = play(t, withReferee(t, 2, 8*second, "rtt=40ms", "cut:0-ref@240+360")).Peers[0].Stats
	if s.StalledTicks == 0 || s.Referee.StalledTicks != s.StalledTicks || s.Links[1].StalledTicks != 0 {
		t.Errorf("%d stalled ticks, and the links %+v and %+v", s.StalledTicks, s.Links[1], s.Referee)
	}
}

func TestStatsAllocateNothing(t *testing.T) {
	r := newProbeRig(t, 4, roughLink)
	r.run(second)
	var s netplay.Stats
	if n := testing.AllocsPerRun(10, func() { s = r.machines[0].Stats() }); n > 0 || s.Links[3].RoundTrip == 0 {
		t.Errorf("%v allocations for %+v", n, s)
	}
}
