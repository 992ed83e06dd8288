package game_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/retick/retick/game"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

// sight is one thing that a test must have seen happen.
type sight struct {
	kind     string
	row, sub uint8
}

// unseen holds the names of all that has not happened yet.
type unseen map[sight]string

func everything() unseen {
	u := unseen{}
	for id := range rules.Characters {
		for slot, move := range id.Table().Moves {
			if move.Length() > 0 {
				u[sight{"move", uint8(id), uint8(slot)}] = id.Table().Name + "'s " + move.Name
			}
		}
		for phase := range uint8(rules.BossPhases) {
			if id.Boss() {
				u[sight{"phase", uint8(id), phase}] = fmt.Sprint(id.Table().Name, "'s phase ", phase)
			}
		}
	}
	for id := range rules.Maps {
		if stage := id.Table(); id > 0 {
			u[sight{"hazard", uint8(id), 0}] = "the hazard of " + stage.Name
		}
	}
	for id := rules.NoMutation + 1; id < rules.Mutations; id++ {
		u[sight{"mutation", uint8(id), 0}] = id.Table().Name
	}
	return u
}

// see crosses off what a state shows. It must not be a predicted one.
func (u unseen) see(s *game.State) {
	if s.Phase != rules.PhaseFight {
		return
	}
	delete(u, sight{"mutation", uint8(s.Chaos.Now), 0})
	for seat, f := range s.InPlay() {
		if f.Stance == rules.Attacking && !f.WindingUp() {
			delete(u, sight{"move", uint8(f.Hero), uint8(f.Slot)})
		}
		delete(u, sight{"phase", uint8(f.Hero), f.Rage})
		floor := s.Map.Table().Platforms[f.Floor]
		shocked := s.Raging() && f.Stance == rules.Stunned && f.Pos.X > s.Bolt().Min.X && f.Pos.X < s.Bolt().Max.X
		if s.Wind() != 0 || shocked || f.Grounded && (floor.Slick || floor.Period > 0) || s.Figures[seat].Falls > 0 {
			delete(u, sight{"hazard", uint8(s.Map), 0})
		}
	}
}

// tour plays every mode once, and goes on until all of u has happened.
func tour(t *testing.T, u unseen, play func(mode game.Mode, seed uint64, ticks int, see func(*game.State)) error) {
	t.Parallel()
	modes := game.Modes()
	wanted := func(kind string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(u)), func(s sight) bool { return s.kind == kind })
	}
	for seed := uint64(0); int(seed) < len(modes) || len(u) > 0; seed++ {
		if seed == 120 {
			t.Fatalf("never seen: %q", slices.Sorted(maps.Values(u)))
		}
		mode := modes[int(seed)%len(modes)]
		if int(seed) >= len(modes) {
			mode = modes[int(seed)%int(rules.WavesMode)] // the later ones cost more, and show nothing new
		}
		switch {
		case int(seed) < len(modes) && mode.Name == "waves": // with a boss, and every kind of monster
			mode, _ = game.ParseMode("waves wave=10")
		case int(seed) < len(modes):
		case wanted("mutation"):
			mode, _ = game.ParseMode("chaos")
		case wanted("phase") || seed%2 == 0:
			mode, _ = game.ParseMode("raid")
		}
		if err := play(mode, seed, 60*rules.TickRate, u.see); err != nil {
			t.Fatalf("mode %s, seed %d: %v", mode.Name, seed, err)
		}
	}
}

var deep = flag.Bool("deep", false, "roll back 150 ticks on every tick, as make soak does")

func TestEverythingSurvivesRollback(t *testing.T) {
	depths := []int{1, 12}
	if *deep {
		depths = []int{150}
	}
	for _, depth := range depths {
		t.Run(fmt.Sprint("depth ", depth), func(t *testing.T) {
			u := everything()
			if depth == 1 { // whose faults a deeper run finds too
				u = unseen{}
			}
			tour(t, u, func(mode game.Mode, seed uint64, ticks int, see func(*game.State)) error {
				result, err := rollbacktest.Run(game.New(), rollbacktest.Config[game.State, game.Input]{
					Setup: mode.Setup(seed), Ticks: ticks, Depth: depth, Absent: ^sim.Setup{Seats: mode.Players}.AllSeats(),
					Player: func(seed uint64, seat sim.Seat) func(*game.State) game.Input {
						bot := game.NewBot(seed, seat)
						return func(s *game.State) game.Input {
							see(s)
							return bot.Input(s)
						}
					},
				})
				if err == nil && result.MaxDepth != depth {
					return fmt.Errorf("the deepest rollback was %d ticks", result.MaxDepth)
				}
				return err
			})
		})
	}
}

func TestEverythingSurvivesABadLink(t *testing.T) {
	link, _ := netsim.ParseLink("rtt=150ms,jitter=30ms,loss=10%,dup=2%")
	tour(t, everything(), func(mode game.Mode, seed uint64, ticks int, see func(*game.State)) error {
		result, err := netplaytest.Run(game.New(), netplaytest.Config[game.State, game.Input, game.Effect]{
			Scenario: netplaytest.Scenario{Seed: seed, Ticks: ticks, Link: link, Machines: []sim.SeatSet{1, 2, 4, 8}[:mode.Players]},
			Setup:    mode.Setup(seed),
			Player:   func(seed uint64, seat sim.Seat) func(*game.State) game.Input { return game.NewBot(seed, seat).Input },
			EachTick: func(_ int, matches []*netplay.Match[game.State, game.Input, game.Effect]) {
				see(matches[0].ConfirmedState())
			},
		})
		if err == nil && result.Peers[0].Stats.Rollbacks < 100 {
			return fmt.Errorf("only %d rollbacks", result.Peers[0].Stats.Rollbacks)
		}
		return err
	})
}

// BenchmarkRollback48 rewinds and re-simulates the busiest 48 ticks that a search
// of AI matches finds: those with the most shots in the air, on the map whose
// platforms move. All four seats are the AI's, which costs more than a player.
func BenchmarkRollback48(b *testing.B) {
	benchmarkRollback(b, "pp_pp map=clock ai=hard heroes=sorrel,cinder,vesper,sorrel", shotsIn)
}

// BenchmarkRollback48Last is the same for eight fighters.
func BenchmarkRollback48Last(b *testing.B) {
	benchmarkRollback(b, "last map=clock ai=hard heroes=sorrel,cinder,vesper,sorrel,sorrel,cinder,vesper,sorrel", shotsIn)
}

// BenchmarkRollback48Waves is the same for a full horde. Of such stretches it takes the one with
// the most shots, each of which is held against every monster.
func BenchmarkRollback48Waves(b *testing.B) {
	benchmarkRollback(b, "waves map=clock ai=hard fill=4 wave=18 heroes=sorrel,cinder,vesper,sorrel", func(s *game.State) int {
		if s.Horde.Alive() < 120 {
			return 0
		}
		return shotsIn(s)
	})
}

func shotsIn(s *game.State) (n int) {
	for seat := range s.InPlay() {
		for _, shot := range s.Shots[seat] {
			n += int(min(shot.Life, 1))
		}
	}
	return n
}

func benchmarkRollback(b *testing.B, options string, load func(*game.State) int) {
	const depth = 48
	arena := game.New()
	mode, _ := game.ParseMode(options)
	var s, busiest game.State
	var recent [depth]game.State
	var loads [depth]int
	sum, most := 0, 0
	arena.Rules.Init(&s, mode.Setup(1))
	tick := sim.Tick[game.Input, game.Effect]{Inputs: make([]game.Input, mode.Seats), Absent: mode.Setup(1).AllSeats()}
	for frame := range 30 * 60 * rules.TickRate {
		i := frame % depth
		if sum > most {
			most, busiest = sum, recent[i]
		}
		recent[i], sum, loads[i], tick.Effects = s, sum-loads[i], load(&s), tick.Effects[:0]
		sum += loads[i]
		arena.Rules.Step(&s, &tick)
	}

	line, err := rollback.New(arena, mode.Setup(1), depth, rollback.Hooks[game.State, game.Input, game.Effect]{
		Effect: func(rollback.Effect[game.Effect]) {}, Correct: func(_, _ *game.State) {},
	})
	if err != nil {
		b.Fatal(err)
	}
	line.Reset(0, &busiest)
	for seat := range sim.Seat(mode.Seats) {
		line.Drop(seat, 0)
	}
	for line.Step() {
	}
	b.ReportAllocs()
	for b.Loop() {
		line.Repair(&busiest)
		line.Confirm(0)
	}
	b.ReportMetric(float64(most)/depth, "shots")
	b.ReportMetric(float64(busiest.Horde.Alive()), "monsters")
	b.ReportMetric(float64(line.Stats().TotalDepth)/float64(b.N), "ticks/op")
}
