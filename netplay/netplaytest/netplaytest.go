// Package netplaytest runs whole matches in one process, over a bad network and
// with faults, and holds every machine against a straight run of the inputs
// that it confirmed. One call in a test does it:
//
//	func TestNetplay(t *testing.T) {
//		netplaytest.Test(t, game, sim.Setup{Seats: 2})
//	}
//
// [Run] plays one [Scenario] of your own. On the simulated network a run is
// thousands of times faster than real time, and the same seed gives the same run.
package netplaytest

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

// Test begins with [rollbacktest.Test], whose failures are the easiest to read.
// Then it plays 16 matches of 20 s under the checks of [Run]: four over a bad link,
// with a desync and a restart, nine of [Chaos] and three of [RefereedChaos]. It fails t with
// the first frame and field that differ, both values, and the command that replays the seed.
//
// The setup needs only Seats, at least 2. Inputs come from
// [rollbacktest.RandomPlayer], unless players are given; the seeds then take
// those in turn.
func Test[S any, I, E comparable](t *testing.T, game sim.Game[S, I, E], setup sim.Setup, players ...rollbacktest.Player[S, I]) {
	t.Helper()
	if setup.Seats < 2 {
		t.Fatalf("Setup.Seats is %d: a network needs 2 to %d, and rollbacktest.Test takes 1", setup.Seats, sim.MaxSeats)
	}
	rollbacktest.Test(t, game, setup, players...)
	rollbacktest.EachSeed(t, setup.Seed, 16, func(seed uint64) error {
		cfg := Config[S, I, E]{Setup: setup, Record: true}
		cfg.Setup.Seed = seed
		if len(players) > 0 {
			cfg.Player = players[seed%uint64(len(players))]
		}
		return trySeed(game, cfg)
	})
}

// trySeed plays the scenario that the setup's seed stands for.
func trySeed[S any, I, E comparable](game sim.Game[S, I, E], cfg Config[S, I, E]) error {
	seed, steady := cfg.Setup.Seed, cfg.Setup.Seed%4 == 1
	switch {
	case steady:
		cfg.Scenario = badLink(seed)
	case seed%4 == 3 && seed%16 != 15:
		cfg.Scenario = RefereedChaos(seed, cfg.Setup.Seats, 0)
	default:
		cfg.Scenario = Chaos(seed, cfg.Setup.Seats, 0)
	}
	cfg.scale(game.Rate())
	// A fault causes rollbacks of its own, so only those before the first count.
	rolledBack := false
	cfg.EachTick = func(tick int, matches []*netplay.Match[S, I, E]) {
		if steady && tick == cfg.Faults[0].Tick-1 {
			rolledBack = slices.ContainsFunc(matches, func(m *netplay.Match[S, I, E]) bool { return m != nil && m.Stats().Rollbacks > 0 })
		}
	}
	_, err := Run(game, cfg)
	if err == nil && steady && !rolledBack {
		err = errors.New("no machine ever rolled back, so nothing was tested: pass a Player whose inputs change")
	}
	if err != nil {
		return fmt.Errorf("%w\nthe faults were %v", err, cfg.Faults)
	}
	return nil
}

// badLink has no input delay, so any change of input must cause a rollback.
func badLink(seed uint64) Scenario {
	return Scenario{
		Seed: seed, Ticks: 2400, Delay: netplay.FixedDelay(0),
		Link: netsim.Link{RTT: 200 * time.Millisecond, Jitter: 30 * time.Millisecond, LossPercent: 10, DupPercent: 1},
		Faults: []Fault{
			{Kind: Corrupt, Seats: []sim.Seat{sim.Seat(seed / 4 % 2)}, Tick: 1200},
			{Kind: Drop, Seats: []sim.Seat{1}, Tick: 1600, Ticks: 360},
		},
	}
}

// scale turns a scenario for 120 ticks a second into one as long at another rate.
func (s *Scenario) scale(rate int) {
	scaled := func(ticks int) int { return (ticks*rate + 119) / 120 }
	s.Ticks = scaled(s.Ticks)
	for id, every := range s.UpdateEvery {
		s.UpdateEvery[id] = scaled(every)
	}
	for i, f := range s.Faults {
		s.Faults[i].Tick, s.Faults[i].Ticks = min(scaled(f.Tick), s.Ticks), scaled(f.Ticks)
		if f.Kind == Slow {
			s.Faults[i].Time = f.Time * 120 / time.Duration(rate)
		}
	}
}
