package netplaytest_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/internal/probe/probetest"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim"
)

type config = netplaytest.Config[probe.State, probe.Input, probe.Effect]

func TestFaultsAsText(t *testing.T) {
	for text, want := range map[string]string{
		" Drop: 3 @ 600 + 1200\r\n": "drop:3@600+1200",
		"skew:1@-2.5%":              "skew:1@-2.5%",
		"split:0-1-4@5+6":           "split:0-1-4@5+6",
		"delay:1@600=8":             "delay:1@600=8",
		"cut:1-REF@600+240":         "cut:1-ref@600+240",
		"drop:ref@600":              "drop:ref@600",
		"corrupt:ref@600":           "the referee can have only these",
		"stall:1@600+5":             "write it like stall:ref@600+240",
		"zombie:ref@600":            "write it like zombie:ref@600+240",
		"melt:1@600":                "start with corrupt",
		"cut:1@600+240":             "write it like cut:1-2@600+240",
		"cut:1-1@600+240":           "write it like cut:1-2@600+240",
		"corrupt:1@600+5":           "write it like corrupt:1@600",
		"pause:0@600+0":             "write it like pause:0@600+120",
		"skew:1@600":                "write it like skew:1@3%",
		"skew:1@51%":                "at most 50%",
		"delay:1@0=31":              "0 to 30 ticks",
		"slow:3@10ms":               "slow:3@10ms",
		"Far: 3 @ 1000 ms":          "far:3@1s",
		"stutter:0@600+1200=0.5s":   "stutter:0@600+1200=500ms",
		"far:1@600=2s":              "far:1@600=2s",
		"slow:3@600":                "write it like slow:3@10ms",
		"drop:3@10ms":               "write it like drop:3@600",
		"far:3@11s":                 "up to 10s",
		"watch:32@0":                "0 to 31",
	} {
		fault, err := netplaytest.ParseFault(text)
		if err == nil && fault.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", text, fault, err, want)
		}
	}
}

func FuzzParseFault(f *testing.F) {
	for _, fault := range netplaytest.RefereedChaos(5186, 0, 0).Faults {
		f.Add(fault.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		if fault, err := netplaytest.ParseFault(text); err == nil {
			if again, err := netplaytest.ParseFault(fault.String()); err != nil || !reflect.DeepEqual(fault, again) {
				t.Errorf("%#v became %#v, %v", fault, again, err)
			}
		}
	})
}

func TestASeedGivesOneRun(t *testing.T) {
	a, errA := netplaytest.Run(probetest.Of(netplaytest.Chaos(7, 0, 0)))
	b, errB := netplaytest.Run(probetest.Of(netplaytest.Chaos(7, 0, 0)))
	if errA != nil || errB != nil || !reflect.DeepEqual(a, b) || a.Peers[0].Stats.Rollbacks == 0 {
		t.Errorf("%+v, %v; then %+v, %v", a, errA, b, errB)
	}
}

// leaky rules keep a count outside the state.
type leaky struct {
	probe.Rules
	calls *uint64
}

func (l leaky) Step(s *probe.State, t *sim.Tick[probe.Input, probe.Effect]) {
	*l.calls++
	s.Planted = *l.calls
}

func TestOracleCatchesRulesThatAreNotDeterministic(t *testing.T) {
	game := probe.Game()
	game.Rules = leaky{calls: new(uint64)}
	_, err := netplaytest.Run(game, config{Scenario: netplaytest.Scenario{Ticks: 100}, Setup: sim.Setup{Seats: 2}, Player: probe.Player[probe.State]})
	if err == nil || !strings.Contains(err.Error(), "State.Planted") {
		t.Error(err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, change := range map[string]func(*config){
		"Setup.Seats": func(c *config) { c.Setup.Seats = 0 },
		"1 tick":      func(c *config) { c.Ticks = 0 },
		"loss=500%":   func(c *config) { c.Link.LossPercent = 500 },
		"the match has none": func(c *config) {
			c.Faults = []netplaytest.Fault{{Kind: netplaytest.Drop, Seats: []sim.Seat{netplaytest.RefereeSeat}}}
		},
		"WatchDelay": func(c *config) { c.Referee = &netplaytest.Referee{WatchDelay: -1} },
		"negative":   func(c *config) { c.Link.RTT = -1 },
	} {
		cfg := config{Scenario: netplaytest.Scenario{Ticks: 100}, Setup: sim.Setup{Seats: 2}, Player: probe.Player[probe.State]}
		change(&cfg)
		if _, err := netplaytest.Run(probe.Game(), cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a word of %s", err, want)
		}
	}
}

func TestChaosAtOtherTickRates(t *testing.T) {
	for _, rate := range []int{10, 30, 60, 240} {
		for seed := range uint64(12) {
			game := probe.Game()
			game.TickRate = rate
			cfg := config{Scenario: netplaytest.Chaos(seed, 4, 0), Setup: sim.Setup{Seats: 4}, Player: probe.Player[probe.State], Corrupt: probe.Corrupt, Record: true}
			for id, every := range cfg.UpdateEvery {
				// A display of under 5 frames a second is a fault, for which a machine is benched.
				cfg.UpdateEvery[id] = min(every, rate/5)
			}
			if _, err := netplaytest.Run(game, cfg); err != nil {
				t.Errorf("rate %d, seed %d: %v", rate, seed, err)
			}
		}
	}
}

// unreliable is a network that loses every part of a state.
type unreliable struct{ *netsim.Network }

type unreliablePort struct{ netplay.Transport }

func (u unreliable) Connect(id netplay.PeerID, _ uint16) (netplay.Transport, error) {
	return unreliablePort{u.Network.Connect(id)}, nil
}

func (p unreliablePort) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if wire.KindOf(data) != wire.KindChunk {
		p.Transport.Send(to, lane, data)
	}
}

func TestOracleCatchesAMatchThatDoesNotRecover(t *testing.T) {
	for text, want := range map[string]string{"corrupt:1@100": "its corruption is not repaired", "drop:1@100+50": "seat 0: 5 s after"} {
		fault, _ := netplaytest.ParseFault(text)
		_, err := netplaytest.Run(probe.Game(), config{
			Scenario: netplaytest.Scenario{Ticks: 200, Faults: []netplaytest.Fault{fault}}, Setup: sim.Setup{Seats: 2},
			Player: probe.Player[probe.State], Corrupt: probe.Corrupt, Network: unreliable{netsim.NewNetwork(netsim.Link{}, 1)},
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestOracleCatchesAReplayThatIsNotTheMatch(t *testing.T) {
	game, cfg := probetest.Of(netplaytest.Scenario{Ticks: 200, Machines: []sim.SeatSet{1, 2}})
	// The rules change once the match is over, so only the re-simulation differs.
	late := &lateLeak{}
	game.Rules, cfg.Record = late, true
	cfg.EachTick = func(tick int, _ []*netplay.Match[probe.State, probe.Input, probe.Effect]) { late.playing = tick > 0 }
	if _, err := netplaytest.Run(game, cfg); err == nil || !strings.Contains(err.Error(), "its replay is spoiled") {
		t.Error(err)
	}
}

// lateLeak rules start otherwise once a match has been played.
type lateLeak struct {
	probe.Rules
	playing bool
}

func (l *lateLeak) Init(s *probe.State, setup sim.Setup) {
	l.Rules.Init(s, setup)
	if l.playing {
		s.Planted++
	}
}
