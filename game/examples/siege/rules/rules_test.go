package rules

import (
	"flag"
	"testing"
	"time"

	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

// gunner lobs shots at the other castle, and drops stones here and there.
func gunner(seed uint64, seat sim.Seat) func(*State) Input {
	random := rng.New(seed).Stream(uint64(seat))
	var aim, power float64
	var crane Input
	return func(s *State) Input {
		p := &s.Players[seat]
		if power == 0 || p.Reload == ReloadTicks {
			aim, power = 0.65+float64(random.IntN(40))/100, 0.35+float64(random.IntN(30))/100
			crane = [...]Input{0, Left, Right, Drop}[random.IntN(4)]
		}
		switch {
		case p.Aim < aim-0.02:
			return crane | Up
		case p.Aim > aim+0.02:
			return crane | Down
		case p.Charge < power:
			return crane | Fire
		}
		return crane
	}
}

// playOut steps a match between two gunners, for as long as more says.
func playOut(seed uint64, more func(*State, *sim.Tick[Input, Burst]) bool) {
	s, tick := new(State), &sim.Tick[Input, Burst]{}
	Game.Rules.Init(s, sim.Setup{Seed: seed, Seats: 2})
	left, right := gunner(seed, 0), gunner(seed, 1)
	for going := true; going; tick.Frame++ {
		tick.Inputs, tick.Effects = []Input{left(s), right(s)}, tick.Effects[:0]
		Game.Rules.Step(s, tick)
		going = more(s, tick)
	}
}

func TestAMatchMakesAndBreaksEverythingAndEnds(t *testing.T) {
	burst, joints, over := map[Kind]int{}, map[int]bool{}, false
	playOut(1, func(s *State, tick *sim.Tick[Input, Burst]) bool {
		for _, b := range tick.Effects {
			burst[b.Kind]++
		}
		joints[s.World.GetJointCount()] = true
		_, over = s.result()
		if over {
			t.Log("it took", tick.Frame/Rate, "s, and broke", burst)
		}
		return !over && tick.Frame < 10*60*Rate
	})
	if !over || len(burst) != int(kinds-Wood) || len(joints) < 3 {
		t.Errorf("over is %v, with bursts of %v and joint counts of %v", over, burst, joints)
	}
}

func TestACastleStandsIfLeftAlone(t *testing.T) {
	for seed := range uint64(len(castles) * 2) {
		s, tick := new(State), &sim.Tick[Input, Burst]{Inputs: make([]Input, 2)}
		Game.Rules.Init(s, sim.Setup{Seed: seed, Seats: 2})
		for range 3 * Rate {
			Game.Rules.Step(s, tick)
		}
		for _, p := range s.Pieces {
			if p.Health < 1 || len(tick.Effects) > 0 || p.Kind == Wood && p.Body.IsAwake() {
				t.Fatalf("seed %d: piece %d has health %v, and is awake: %v", seed, p.ID, p.Health, p.Body.IsAwake())
			}
		}
	}
}

func TestAWorldIsRepairedAndRejoined(t *testing.T) {
	cfg := netplaytest.Config[State, Input, Burst]{Setup: sim.Setup{Seed: 1, Seats: 2}, Player: gunner, Record: true}
	cfg.Corrupt = func(s *State, _ uint8) { s.World.M_bodyList.M_gravityScale /= 2 }
	cfg.Ticks, cfg.Link = 480, netsim.Link{RTT: 100 * time.Millisecond, LossPercent: 5}
	cfg.Faults = []netplaytest.Fault{
		{Kind: netplaytest.Corrupt, Seats: []sim.Seat{1}, Tick: 150},
		{Kind: netplaytest.Drop, Seats: []sim.Seat{1}, Tick: 300, Ticks: 60},
	}
	result, err := netplaytest.Run(Game, cfg)
	if err != nil {
		t.Fatal(err)
	}
	if stats := result.Peers[1].Stats; stats.Rollbacks == 0 || stats.Resyncs != 1 || stats.Rejoins != 1 {
		t.Errorf("the guest had %+v", stats)
	}
}

var deep = flag.Bool("deep", false, "run the whole test kit, which is minutes of physics")

func TestNetplay(t *testing.T) {
	if !*deep {
		t.Skip("it takes minutes: give -deep, as make soak does")
	}
	netplaytest.Test(t, Game, sim.Setup{Seats: 2}, gunner, rollbacktest.RandomPlayer)
}
