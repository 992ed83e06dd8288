package netplay_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/internal/probe/probetest"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

type probeMachine = machine[probe.State, probe.Input, probe.Effect]

func askPause(t *testing.T, on bool, machines ...*probeMachine) {
	t.Helper()
	for _, m := range machines {
		if err := m.AskPause(on); err != nil {
			t.Fatal(err)
		}
	}
}

// awaitPause runs until all the machines stand at one frame, and returns that.
func awaitPause(t *testing.T, r *probeRig) sim.Frame {
	t.Helper()
	r.until(3*second, "all are paused", func() bool {
		return !slices.ContainsFunc(r.machines, func(m *probeMachine) bool { return !m.Status().Pause.Paused })
	})
	frame, state := r.machines[0].Status().Frame, *r.machines[0].ConfirmedState()
	for id, m := range r.machines {
		if _, current, fraction := m.States(); m.Status().Frame != frame || *current != state || fraction != 1 && m.Status().Phase == netplay.Playing {
			t.Fatalf("machine %d shows %+v, and machine 0 frame %d", id, m.Status(), frame)
		}
	}
	return frame
}

func TestAllStopAtOneFrameAndGoOnTogether(t *testing.T) {
	for _, window := range []int{0, netplay.NoPrediction} {
		r := newRig[probe.State, probe.Input, probe.Effect](t, 4, "rtt=150ms,jitter=40ms,loss=10%,dup=2%")
		for _, id := range []netplay.PeerID{0, 1, 2, 3, netplay.FirstSpectator} {
			r.add(probe.Game(), netplay.Config{Self: id, Window: window}, probePlayer(id))
		}
		r.run(2 * second)
		r.SetCut(0, 2, true)
		askPause(t, true, r.machines[:4]...)
		frame := awaitPause(t, r)
		stalled := r.machines[1].Stats().StalledTicks
		r.run(40 * second)
		if awaitPause(t, r) != frame || r.machines[1].Stats().StalledTicks != stalled {
			t.Fatal("the pause did not hold, or counted as a stall")
		}

		askPause(t, false, r.machines[2])
		r.run(5 * second / 2)
		if s := r.machines[0].Status(); s.Frame != frame || s.Pause.ResumesIn <= 0 {
			t.Fatalf("during the countdown it shows %+v", s)
		}
		r.run(5 * second / 2)
		for id, m := range r.machines {
			s, events := m.Status(), len(m.events)-m.count(netplay.Replaced)
			if ran := s.Frame - frame; ran < second/2 || ran > 2*second+10 || s.Pause != (netplay.PauseStatus{}) || events != 0 || m.Stats().Refused != 0 {
				t.Errorf("window %d: machine %d has run %d ticks, shows %+v, and had %v", window, id, ran, s, m.events)
			}
		}
	}
}

func TestOnePlayerCannotStopTheRest(t *testing.T) {
	r := newProbeRig(t, 3, "rtt=60ms")
	r.run(second)
	askPause(t, true, r.machines[0], r.machines[1])
	r.run(9 * second)
	if s := r.machines[2].Status(); s.Pause != (netplay.PauseStatus{Asking: 0b011}) || s.Frame < 9*second {
		t.Fatalf("the third shows %+v", s)
	}
	r.run(2 * second)
	if s := r.machines[2].Status(); s.Pause.Asking != 0 {
		t.Errorf("the requests have not lapsed: %+v", s)
	}
}

func TestAnAgreementThatComesTooLateHoldsNoOneUp(t *testing.T) {
	r := newProbeRig(t, 2, "rtt=200ms")
	r.run(second)
	askPause(t, true, r.machines[0])
	r.run(second)
	askPause(t, false, r.machines[0])
	askPause(t, true, r.machines[1])
	r.run(second)
	if stats := r.machines[0].Stats(); stats.StalledTicks > 0 || r.machines[1].Status().Pause != (netplay.PauseStatus{}) {
		t.Errorf("it stalled %d ticks, and the other shows %+v", stats.StalledTicks, r.machines[1].Status())
	}
}

func TestAPauseOutlastsADropAndTheOneWhoReturnsCanEndIt(t *testing.T) {
	r := newProbeRig(t, 3, "rtt=60ms")
	r.run(second)
	askPause(t, true, r.machines...)
	frame := awaitPause(t, r)
	r.machines = r.machines[:2]
	r.run(3 * second)
	back := r.add(probe.Game(), netplay.Config{Self: 2, Attempt: 1}, probePlayer(2))
	r.run(40 * second)
	if awaitPause(t, r) != frame || back.Status().Phase != netplay.Joining || r.machines[0].count(netplay.Left) != 1 {
		t.Fatalf("the one who returns shows %+v", back.Status())
	}
	askPause(t, false, back)
	r.run(5 * second)
	if s := back.Status(); s.Phase != netplay.Playing || s.Frame < frame+second || r.machines[0].count(netplay.Left) != 1 {
		t.Errorf("it shows %+v, after %v", s, r.machines[0].events)
	}
}

// Pauses begin and end at random among the faults, under all of the oracle's checks.
func TestPausesUnderChaos(t *testing.T) {
	t.Parallel()
	runs, pausedTicks := 0, 0
	rollbacktest.EachSeed(t, 1, 16, func(seed uint64) error {
		game, cfg := probetest.Of(netplaytest.Chaos(seed, 0, 0))
		// A fault that does nothing gives the oracle's deadline time for the last countdown.
		const last = 2000
		cfg.Faults = append(cfg.Faults, netplaytest.Fault{Kind: netplaytest.Delay, Seats: []sim.Seat{0}, Tick: last + 3*second, Value: 2})
		random := rng.New(seed)
		cfg.EachTick = func(tick int, matches []*probeMatch) {
			all, one := tick < last && random.Chance(1, 400), random.IntN(300*len(cfg.Machines))
			for id, m := range matches {
				if m != nil && (all || id == one || tick >= last) {
					_ = m.AskPause(all) // spectators and joiners cannot
				}
				if m != nil && m.Status().Pause.Paused {
					pausedTicks++
				}
			}
		}
		runs++
		if _, err := netplaytest.Run(game, cfg); err != nil {
			return fmt.Errorf("%w\nthe faults were %v", err, cfg.Faults)
		}
		return nil
	})
	if runs > 1 && pausedTicks < runs*second {
		t.Errorf("the machines were paused for only %d ticks in all", pausedTicks)
	}
}
