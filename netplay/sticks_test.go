package netplay_test

import (
	"flag"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

var stickSeeds = flag.Uint64("stick-seeds", 10, "chaos seeds for the game with sticks")

// pad has three axes, so that a move ends in half a byte, and a bool, so that some bytes are no input.
type pad struct {
	Stick   sim.Stick
	Trigger sim.Axis
	Fire    bool
}

// stickRules are the probe's, with all of a pad as its input.
type stickRules struct{ probe.Rules }

func (r stickRules) Step(s *probe.State, t *sim.Tick[pad, probe.Effect]) {
	inner := sim.Tick[probe.Input, probe.Effect]{Absent: t.Absent}
	r.Rules.Step(s, &inner)
	for _, p := range t.Inputs {
		s.History = (s.History ^ s.History>>29 ^ uint64(uint8(p.Stick.X)) ^ uint64(uint8(p.Stick.Y))<<8 ^ uint64(uint8(p.Trigger))<<16) * 0x100000001b3
		if p.Fire {
			s.History++
		}
	}
}

var stickGame = sim.Game[probe.State, pad, probe.Effect]{Name: "sticks", Rules: stickRules{}}

// stickPlayer moves a stick on every tick, mostly by little.
func stickPlayer(seed uint64, seat sim.Seat) func(*probe.State) pad {
	random := rng.New(seed).Stream(uint64(seat))
	var held pad
	return func(*probe.State) pad {
		held.Stick.X += sim.Axis(1 + random.IntN(7))
		held.Stick.Y -= sim.Axis(random.IntN(9))
		if random.Chance(1, 15) {
			held.Trigger, held.Fire = sim.Axis(random.Uint64()), random.Chance(1, 2)
		}
		return held
	}
}

func playSticks(t *testing.T, game sim.Game[probe.State, pad, probe.Effect], s netplaytest.Scenario, seats int) netplaytest.Result {
	t.Helper()
	result, err := netplaytest.Run(game, netplaytest.Config[probe.State, pad, probe.Effect]{Scenario: s, Setup: sim.Setup{Seats: seats}, Player: stickPlayer, Corrupt: probe.Corrupt})
	if err != nil {
		t.Errorf("seed %d: %v", s.Seed, err)
	}
	return result
}

func TestSticksSurviveChaos(t *testing.T) {
	for seed := range *stickSeeds {
		game, seats, draw := stickGame, 2+int(seed%3), netplaytest.Chaos
		game.FewSnapshots = seed%2 == 1
		if seed%5 == 4 {
			draw = netplaytest.RefereedChaos
		}
		playSticks(t, game, draw(seed, seats, 0), seats)
	}
}

// A step of 4 ms takes half the time at full speed, and each tick of rollback in each picture a quarter.
func TestSlowMachinesTradeRollbacksForDelay(t *testing.T) {
	for name, referee := range map[string]*netplaytest.Referee{"peers": nil, "refereed": {}} {
		s := scenario(t, 4, 60*second, "rtt=100ms", "slow:0@4ms", "slow:1@4ms", "slow:2@4ms", "slow:3@4ms").Scenario
		s.UpdateEvery, s.Referee = map[netplay.PeerID]int{0: 2, 1: 2, 2: 2, 3: 2}, referee
		result := playSticks(t, stickGame, s, 4)
		for seat, p := range result.Peers {
			pictures := float64(p.Pictures) / p.Ran.Seconds()
			t.Logf("%s, seat %d: %.1f pictures a second, with %d+%d ticks of delay", name, seat, pictures, p.Stats.Delay, p.Stats.AddedDelay)
			if pictures < 50 || p.Stats.AddedDelay == 0 || p.Stats.StalledTicks > 0 || p.AbsentTicks > 0 || result.Ticks > s.Ticks+second {
				t.Errorf("%s: after %d ticks, seat %d has drawn %.1f pictures a second: %+v", name, result.Ticks, seat, pictures, p.Stats)
			}
		}
	}
}

func TestOnlyTheSlowMachineAddsDelayAndOnlyWhileItIsSlow(t *testing.T) {
	added := func(ticks int, fault string) string {
		s := scenario(t, 2, ticks, "rtt=100ms", fault).Scenario
		s.DrawEvery = 2
		peers := playSticks(t, stickGame, s, 2).Peers
		return fmt.Sprint(peers[0].Stats.AddedDelay, peers[1].Stats.AddedDelay > 0)
	}
	if during, after := added(10*second, "slow:1@4ms"), added(20*second, "slow:1@0+1200=4ms"); during != "0 true" || after != "0 false" {
		t.Errorf("the added delays are %s while one is slow, and %s ten seconds later", during, after)
	}
}

func TestAGameRollsBackOnceForEachPicture(t *testing.T) {
	for _, every := range []int{2, 4} {
		s := scenario(t, 4, 10*second, "rtt=100ms,jitter=20ms").Scenario
		s.DrawEvery = every
		for seat, p := range playSticks(t, stickGame, s, 4).Peers {
			if p.Stats.Rollbacks > p.Pictures || p.Stats.Rollbacks < p.Pictures*8/10 || p.Pictures > 11*second/every {
				t.Errorf("seat %d rolled back %d times for %d pictures, one in %d ticks", seat, p.Stats.Rollbacks, p.Pictures, every)
			}
		}
	}
}

func TestIdleAloneKeepsAMatchGoing(t *testing.T) {
	s := scenario(t, 2, 5*second, "rtt=100ms").Scenario
	s.DrawEvery = math.MaxInt32
	if result := playSticks(t, stickGame, s, 2); result.Peers[0].Pictures != 1 || result.Peers[0].Stats.StalledTicks > 0 {
		t.Errorf("%+v", result.Peers[0])
	}
}

func TestRunAheadHidesInputDelayOnOneMachineAlone(t *testing.T) {
	const delay = 4
	r := newRig[probe.State, probe.Input, probe.Effect](t, 2, "rtt=100ms")
	var held probe.Input
	for id := range netplay.PeerID(2) {
		r.add(probe.Game(), netplay.Config{Self: id, Delay: netplay.FixedDelay(delay)}, probeHooks{Input: func(sim.Seat, *probe.State) probe.Input { return held }})
	}
	// lag returns the ticks until a machine draws its own new input.
	lag := func(seat int) (ticks int) {
		r.run(second)
		held++
		began := r.tick
		r.until(20, "the input shows", func() bool {
			_, current, _ := r.machines[seat].States()
			return current.Last[seat] == held
		})
		return r.tick - began - 1
	}
	for _, ahead := range []int{0, 3, 4, 6, 1} {
		if err := r.machines[0].SetRunAhead(ahead); err != nil {
			t.Fatal(err)
		}
		if own, other := lag(0), lag(1); own != max(delay-ahead, 0) || other != delay {
			t.Errorf("%d ticks ahead, an input shows after %d ticks, and the other's after %d", ahead, own, other)
		}
	}
	if err := r.machines[0].SetRunAhead(netplay.MaxRunAhead + 1); err == nil || r.machines[0].Stats().Resyncs > 0 || r.machines[0].Stats().Checked < 1000 {
		t.Errorf("too much gives %v, after %+v", err, r.machines[0].Stats())
	}
}

// timed steps take 6 ms each, on a clock of their own.
type timed struct {
	probe.Rules
	now *time.Time
}

func (r timed) Step(s *probe.State, t *sim.Tick[probe.Input, probe.Effect]) {
	*r.now = r.now.Add(6 * time.Millisecond)
	r.Rules.Step(s, t)
}

func TestMachinesThatAreBehindOrAheadPauseOnOneFrame(t *testing.T) {
	r, slow := newRig[probe.State, probe.Input, probe.Effect](t, 2, "rtt=150ms"), timed{now: new(time.Time)}
	game := probe.Game()
	r.add(game, netplay.Config{Self: 0, RunAhead: 5}, probePlayer(0))
	game.Rules = slow
	r.add(game, netplay.Config{Self: 1, Stopwatch: func() time.Time { return *slow.now }}, probePlayer(1))
	r.run(5 * second)
	if ahead := r.machines[0].Status().Frame - r.machines[1].Status().Frame; ahead < 7 {
		t.Fatalf("the first is %d frames ahead", ahead)
	}
	askPause(t, true, r.machines...)
	frame := awaitPause(t, r)
	for id, m := range r.machines {
		if _, current, _ := m.States(); sim.Frame(current.Steps) != frame || m.Status().Confirmed != frame {
			t.Errorf("machine %d shows frame %d in a pause at %d", id, current.Steps, frame)
		}
	}
}

func TestTheDrawnTimeNeverGoesBackAsDelayIsAdded(t *testing.T) {
	r, slow := newRig[probe.State, probe.Input, probe.Effect](t, 2, "rtt=150ms"), timed{now: new(time.Time)}
	game := probe.Game()
	r.add(game, netplay.Config{Self: 0}, probePlayer(0))
	game.Rules = slow
	r.add(game, netplay.Config{Self: 1, Stopwatch: func() time.Time { return *slow.now }}, probePlayer(1))
	drawn, m := 0.0, r.machines[1]
	for range 5 * second {
		r.run(1)
		previous, current, fraction := m.States()
		at := float64(previous.Steps) + fraction*float64(current.Steps-previous.Steps)
		if at < drawn {
			t.Fatalf("frame %.2f is drawn after %.2f", at, drawn)
		}
		drawn = at
	}
	if m.Stats().AddedDelay == 0 {
		t.Error("no delay was added")
	}
}

// Sticks save packets and bytes only while the window has room for that.
func TestASmallWindowStallsLittleWithSticks(t *testing.T) {
	for window, link := range map[int]string{8: "rtt=150ms,loss=10%", netplay.NoPrediction: "rtt=60ms,loss=5%"} {
		s := scenario(t, 2, 120*second, link).Scenario
		s.Window = window
		stalls := playSticks(t, stickGame, s, 2).Peers[0].Stats.StalledTicks
		if stalls > 30 {
			t.Errorf("with a window of %d, at %s, %d ticks stall", window, link, stalls)
		}
	}
}
