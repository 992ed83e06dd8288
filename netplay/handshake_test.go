package netplay_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

func TestBothSidesAreToldOfAMismatch(t *testing.T) {
	// These stand for a build whose types or protocol differ: each side sees
	// the other's Hello changed.
	hellos := map[string]func(*link.Hello){
		"network protocol is version 3":  func(h *link.Hello) { h.Version++ },
		"state layout":                   func(h *link.Hello) { h.Terms.State++ },
		"input layout":                   func(h *link.Hello) { h.Terms.Input++ },
		"must be made with retick build": func(h *link.Hello) { h.Terms.Arithmetic++ },
	}
	builds := map[string]func(*probeGame, *netplay.Config){
		"rules are revision":     func(g *probeGame, _ *netplay.Config) { g.Revision = 2 },
		"it plays":               func(g *probeGame, _ *netplay.Config) { g.Name = "pong" },
		"content":                func(g *probeGame, _ *netplay.Config) { g.Content = 2 },
		"computes floats":        func(g *probeGame, _ *netplay.Config) { g.AllowFloats = true },
		"ticks a second":         func(g *probeGame, _ *netplay.Config) { g.TickRate = 60 },
		"seed, seats or options": func(_ *probeGame, c *netplay.Config) { c.Setup.Seed = 2 },
	}
	for want := range hellos {
		builds[want] = func(*probeGame, *netplay.Config) {}
	}
	for want, change := range builds {
		r := newRig[probe.State, probe.Input, probe.Effect](t, 2, "rtt=100ms,loss=30%")
		r.tap = func(_, _ netplay.PeerID, data []byte) []byte {
			var hello link.Hello
			if hellos[want] == nil || wire.KindOf(data) != wire.KindHello || hello.Decode(data) != nil {
				return data
			}
			hellos[want](&hello)
			return hello.Append(nil)
		}
		game, cfg := probe.Game(), netplay.Config{Self: 1}
		change(&game, &cfg)
		r.add(probe.Game(), netplay.Config{}, probePlayer(0))
		r.add(game, cfg, probePlayer(1))
		r.run(3 * second)
		for id, m := range r.machines {
			if !errors.Is(m.err, netplay.ErrIncompatible) || !strings.Contains(m.err.Error(), want) || m.Status().Frame != 0 {
				t.Errorf("machine %d at frame %d: got %v, want a word of %q", id, m.Status().Frame, m.err, want)
			}
		}
	}
}

func TestAnotherVersionCannotDisturbARunningMatch(t *testing.T) {
	r := newProbeRig(t, 2, "rtt=50ms")
	r.run(second)
	game := probe.Game()
	game.Revision++
	stranger := r.add(game, netplay.Config{Self: netplay.FirstSpectator}, probeHooks{})
	r.run(3 * second)
	if host := r.machines[0]; !errors.Is(stranger.err, netplay.ErrIncompatible) || host.err != nil ||
		host.count(netplay.Rejected) != 1 || host.Stats().StalledTicks > 0 {
		t.Errorf("the stranger got %v; the host %v, %v", stranger.err, host.err, host.events)
	}
}

func TestAMajorityStartsWithoutAnotherVersion(t *testing.T) {
	for odd := range netplay.PeerID(3) {
		r := newRig[probe.State, probe.Input, probe.Effect](t, 3, "rtt=100ms,loss=10%")
		for id := range netplay.PeerID(3) {
			game := probe.Game()
			if id == odd {
				game.Revision++
			}
			r.add(game, netplay.Config{Self: id}, probePlayer(id))
		}
		r.run(4 * second)
		for id, m := range r.machines {
			if s := m.Status(); id == int(odd) && !errors.Is(m.err, netplay.ErrIncompatible) ||
				id != int(odd) && (s.Confirmed < second || s.Absent != 1<<odd || m.count(netplay.Rejected) != 1) {
				t.Errorf("with machine %d odd, machine %d has %v, %+v", odd, id, m.err, s)
			}
		}
	}
}

func TestASpectatorCannotStopTheStart(t *testing.T) {
	r := newProbeRig(t, 2, "rtt=100ms")
	r.machines[0].inject(netplay.FirstSpectator, (&link.Hello{Version: 99, Member: true}).Append(nil))
	r.until(2*second, "they play", func() bool { return r.machines[0].Status().Confirmed > 0 })
}

func TestASpectatorOfNothingGivesUp(t *testing.T) {
	r := newRig[probe.State, probe.Input, probe.Effect](t, 2, "")
	m := r.add(probe.Game(), netplay.Config{Self: netplay.FirstSpectator}, probeHooks{})
	r.until(31*second, "it gives up", func() bool { return m.err != nil })
	if !errors.Is(m.err, netplay.ErrUnreachable) {
		t.Error(m.err)
	}
}

func TestAPlayerWhoseOpponentNeverComesPlaysOn(t *testing.T) {
	r := newRig[probe.State, probe.Input, probe.Effect](t, 2, "")
	m := r.add(probe.Game(), netplay.Config{}, probePlayer(0))
	r.until(11*second, "a countdown shows", func() bool { return m.Status().Countdown > 0 })
	r.until(15*second, "it plays", func() bool { return m.Status().Confirmed > 0 })
	if m.Status().Absent != sim.SeatsOf(1) {
		t.Errorf("%+v", m.Status())
	}
}
