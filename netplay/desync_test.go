package netplay_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/sim"
)

// The oracle sees to it that the other machines never leave the straight run,
// so a corrupt host cannot have passed its state on.
func TestCorruptionIsNamedAndRepairedWithinHalfASecond(t *testing.T) {
	for _, seats := range []int{2, 4} {
		for victim := range 2 {
			slowest := 0
			for tick := 600; tick < 612; tick++ { // each place between two checkpoints
				result := play(t, scenario(t, seats, 8*second, "rtt=100ms", fmt.Sprintf("corrupt:%d@%d", victim, tick)))
				repair := only(t, result.Peers[victim], netplay.Resynced)
				slowest = max(slowest, repair.Tick-tick)
				if len(repair.Fields) != 1 || repair.Fields[0].Path != "State.Planted" || result.Peers[victim].Stats.Resyncs != 1 {
					t.Errorf("seat %d of %d: %v", victim, seats, repair)
				}
			}
			t.Logf("seat %d of %d: repaired within %d ticks", victim, seats, slowest)
			if slowest > second/2 {
				t.Errorf("seat %d of %d: a repair took %d ticks", victim, seats, slowest)
			}
		}
	}
}

func TestHostAndGuestCorruptAtOnce(t *testing.T) {
	result := play(t, scenario(t, 2, 8*second, "rtt=100ms,loss=5%", "corrupt:0@600", "corrupt:1@600"))
	for _, peer := range result.Peers {
		only(t, peer, netplay.Resynced)
	}
}

// drifting are rules that one machine gets wrong on every step.
type drifting struct {
	probe.Rules
	drift uint64
}

func (d drifting) Step(s *probe.State, t *sim.Tick[probe.Input, probe.Effect]) {
	d.Rules.Step(s, t)
	s.Planted += d.drift
}

func driftingRig(t testing.TB, guest probeGame) *probeRig {
	r := newRig[probe.State, probe.Input, probe.Effect](t, 2, "rtt=100ms")
	guest.Rules = drifting{drift: 1}
	r.add(probe.Game(), netplay.Config{}, probePlayer(0))
	r.add(guest, netplay.Config{Self: 1}, probePlayer(1))
	return r
}

func TestEndlessDesyncsAreRationed(t *testing.T) {
	r := driftingRig(t, probe.Game())
	r.run(60 * second)
	host, guest := r.machines[0], r.machines[1]
	// Three in a row, then one in five seconds.
	if s := guest.Stats(); s.Resyncs < 10 || s.Resyncs > 15 || guest.count(netplay.Unstable) != 1 || s.StalledTicks > 0 || guest.err != nil {
		t.Errorf("%d Unstable events, %v, %+v", guest.count(netplay.Unstable), guest.err, s)
	}
	if len(host.events) != 1 || host.count(netplay.Desynced) != 1 || host.ConfirmedState().Planted != 0 {
		t.Errorf("the host had %v", host.events)
	}
}

func TestAStateThatTheGameRefusesEndsWithAnError(t *testing.T) {
	game := probe.Game()
	game.Validate = func(*probe.State, sim.Setup) error { return errors.New("Ships[2] is off the map") }
	r := driftingRig(t, game)
	r.run(2 * second)
	guest := r.machines[1]
	if !errors.Is(guest.err, netplay.ErrBadState) || !strings.Contains(guest.err.Error(), "off the map") || guest.Stats().Resyncs > 0 {
		t.Errorf("got %v after %v", guest.err, guest.events)
	}
}

// bag is a state that is not plain data.
type bag struct{ items []byte }

func (bag) Init(*bag, sim.Setup) {}

func (bag) Step(s *bag, t *sim.Tick[probe.Input, probe.Effect]) {
	if t.Frame%10 == 0 {
		s.items = append(s.items, byte(t.Inputs[0]), byte(t.Inputs[1]))
	}
}

func TestAStateWithACodecIsRepairedAndJoined(t *testing.T) {
	game := sim.Game[bag, probe.Input, probe.Effect]{Name: "bag", Rules: bag{}, Codec: &sim.Codec[bag]{
		Append: func(b []byte, s *bag) []byte { return append(b, s.items...) },
		Load:   func(s *bag, b []byte) error { s.items = append(s.items[:0], b...); return nil },
	}}
	base := scenario(t, 2, 10*second, "rtt=100ms,loss=5%", "corrupt:1@300", "drop:1@600+100")
	result, err := netplaytest.Run(game, netplaytest.Config[bag, probe.Input, probe.Effect]{
		Scenario: base.Scenario, Setup: base.Setup, Player: probe.Player[bag],
		Corrupt: func(s *bag, _ uint8) { s.items[3]++ },
	})
	if err != nil {
		t.Fatal(err)
	}
	if guest := result.Peers[1]; only(t, guest, netplay.Resynced).Fields[0].Path != "State(byte 3)" || guest.Stats.Rejoins != 1 {
		t.Errorf("%+v", guest)
	}
}
