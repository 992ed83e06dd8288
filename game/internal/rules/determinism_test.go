package rules

import (
	"testing"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// script is a seeded button-masher. It never reads the state.
type script struct {
	rng  rng.Source
	held [MaxFighters]Input
	left [MaxFighters]uint8
}

func (s *script) next() []Input {
	chords := [...]Input{
		0, Left, Right, Jump, Jump | Left, Jump | Right, Down, Dodge, Dodge | Left, Dodge | Right,
		Light, Light, Light, Light, Light, Heavy, Heavy, Block, Block, Block, Skill1, Skill2, Ultimate, Confirm,
	}
	for seat := range s.held {
		if !countDown(&s.left[seat]) {
			s.held[seat] = chords[s.rng.IntN(len(chords))]
			s.held[seat] |= Choosing(HeroID(s.rng.IntN(int(Heroes))))
			s.left[seat] = uint8(s.rng.Between(2, 14))
			if s.held[seat].Has(Heavy|Block) && s.rng.Chance(1, 3) {
				s.left[seat] = 120
			}
		}
	}
	return s.held[:]
}

func stateLayout(t testing.TB) *sim.Layout[State] {
	layout, err := Game().StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

// TestPinnedHashes must pass on every processor. A hash covers the tables and
// every thirtieth state of ten minutes in a mode: a script plays seat 0 throughout,
// and the other seats for two minutes before the AI takes them. When a change
// to Step moves one, raise revision.
func TestPinnedHashes(t *testing.T) {
	pinned := [len(modes)]uint64{
		0xc57af01b5f050db4, // duel
		0xad10166ecc8c0bf2, // normal
		0x499dd3a52c8566a4, // chaos
		0xa1717c808288164d, // mayhem
		0x489ca572b3acbac8, // maps
		0x873c7ea1cb8963f9, // pp_cc
		0xe1da5669a70a3297, // pp_pp
		0x92d18cfaebf40df2, // raid
		0x611ff03782089092, // waves
		0xc1d28fba0bbc75de, // last
		0x814ba771e247f246, // practice
	}
	const minute = 60 * TickRate
	layout, seen := stateLayout(t), map[EffectKind]bool{}
	for id, mode := range modes {
		b, buttons, hash := newBout(t, mode.Name, 2026+uint64(id)), script{rng: rng.New(7)}, Game().Content
		for tick := range 10 * minute {
			if tick == 2*minute {
				b.absent = ^sim.SeatsOf(0)
			}
			b.hold(1, buttons.next()...)
			if tick%30 == 29 {
				hash = hash*1099511628211 ^ layout.Hash(&b.State)
			}
		}
		if hash != pinned[id] {
			t.Errorf("%s: the hash is %#016x, want %#016x", mode.Name, hash, pinned[id])
		}
		for _, effect := range b.effects {
			seen[effect.Kind] = true
		}
	}
	for kind := range EffectKinds {
		if !seen[kind] {
			t.Errorf("no effect of kind %d", kind)
		}
	}
}

// On a symmetric map, swapping the teams' seats and mirroring their buttons must
// mirror the whole match, to the last bit.
func TestSeatOrderGivesNoAdvantage(t *testing.T) {
	for _, options := range [][2]string{
		{"duel map=shrine heroes=kestrel,bram", "duel map=shrine heroes=bram,kestrel"},
		{"duel map=cliff heroes=sorrel,vesper", "duel map=cliff heroes=vesper,sorrel"},
		{"mayhem map=lake heroes=marion,cinder", "mayhem map=lake heroes=cinder,marion"},
		{"mayhem map=shrine heroes=juniper,rime", "mayhem map=shrine heroes=rime,juniper"},
		{"pp_pp map=shrine heroes=vesper,juniper,marion,vesper", "pp_pp map=shrine heroes=marion,vesper,vesper,juniper"},
	} {
		a, b, buttons := newBout(t, options[0], 1), newBout(t, options[1], 1), script{rng: rng.New(3)}
		mode := a.Mode.Table()
		twin := func(seat int) int { return (seat + mode.Seats/2) % mode.Seats }
		for tick := range 80_000 {
			inputs := buttons.next()
			var mirrored [MaxFighters]Input
			for seat, in := range inputs[:mode.Seats] {
				mirrored[twin(seat)] = in&^(Left|Right) | in&Left<<1 | in&Right>>1
			}
			a.hold(1, inputs...)
			b.hold(1, mirrored[:]...)
			for seat, f := range a.InPlay() {
				g := b.Fighters[twin(seat)]
				g.Pos.X, g.Vel.X, g.Facing, g.Held, g.Struck = -g.Pos.X, -g.Vel.X, -g.Facing, f.Held, f.Struck
				g.Ball.Pos.X, g.LastHit, g.Floor = -g.Ball.Pos.X, f.LastHit, f.Floor
				if f != g || a.Figures[seat] != b.Figures[twin(seat)] {
					t.Fatalf("%s, tick %d, seat %d:\n%+v\n%+v", options[0], tick, seat, f, g)
				}
			}
		}
		if a.count(Struck) < 100 {
			t.Errorf("%s: only %d hits", mode.Name, a.count(Struck))
		}
	}
}

// stepper returns a function that steps a match of four AIs.
func stepper(t testing.TB) func() {
	b, rules := newBout(t, "pp_pp", 1), Game().Rules
	next := tick{Inputs: make([]Input, MaxFighters), Absent: b.Seats(), Effects: make([]Effect, 0, 64)}
	return func() {
		next.Effects = next.Effects[:0]
		rules.Step(&b.State, &next)
	}
}

func TestStepAllocatesNothing(t *testing.T) {
	step := stepper(t)
	want(t, "allocations", testing.AllocsPerRun(1, func() {
		for range 100_000 {
			step()
		}
	}), 0)
}

func BenchmarkStep(b *testing.B) {
	step := stepper(b)
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
}
