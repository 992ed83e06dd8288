package rules

import (
	"slices"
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
		Light, Light, Light, Light, Light, Heavy, Heavy, Block, Block, Block, Shoot, Rematch,
	}
	for seat := range s.held {
		if !countDown(&s.left[seat]) {
			s.held[seat] = chords[s.rng.IntN(len(chords))]
			s.left[seat] = uint8(s.rng.Between(2, 14))
			if s.held[seat].Has(Heavy|Block) && s.rng.Chance(1, 3) {
				s.left[seat] = 120
			}
		}
	}
	return s.held[:]
}

// wantEverything fails unless every move has hit and every kind of effect, but
// for those excused, has occurred.
func (b *bout) wantEverything(excused ...EffectKind) {
	b.t.Helper()
	for kind := range EffectKinds {
		if b.count(kind) == 0 && !slices.Contains(excused, kind) {
			b.t.Errorf("%s: no effect of kind %d", b.setup.Options, kind)
		}
	}
	for slot := range Slots {
		if !slices.ContainsFunc(b.effects, func(e Effect) bool { return e.Kind == Struck && e.Slot == slot }) {
			b.t.Errorf("%s: %s never hit", b.setup.Options, moveIn(slot).Name)
		}
	}
}

func stateLayout(t testing.TB) *sim.Layout[State] {
	layout, err := Game().StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

// TestPinnedHash must pass on every processor. The hash covers the tables and
// every tenth state of ten scripted minutes in each mode, with the AI playing
// seat 1 for the last two. When a change to Step moves it, raise revision.
func TestPinnedHash(t *testing.T) {
	const pinned uint64 = 0x904aece78d3d6a7c
	const minute = 60 * TickRate
	layout, hash := stateLayout(t), Game().Content
	for _, mode := range modes {
		b, buttons := newBout(t, mode.Name, 2026), script{rng: rng.New(7)}
		for tick := range 10 * minute {
			if tick == 8*minute {
				b.absent = sim.SeatsOf(1)
			}
			b.hold(1, buttons.next()...)
			if tick%10 == 9 {
				hash = hash*1099511628211 ^ layout.Hash(&b.State)
			}
		}
		b.wantEverything()
	}
	if hash != pinned {
		t.Errorf("the hash is %#016x, want %#016x", hash, pinned)
	}
}

// The map is symmetric, so swapping the teams' seats and mirroring their
// buttons must mirror the whole match, to the last bit.
func TestSeatOrderGivesNoAdvantage(t *testing.T) {
	for _, mode := range modes {
		a, b, buttons := newBout(t, mode.Name, 1), newBout(t, mode.Name, 1), script{rng: rng.New(3)}
		twin := func(seat int) int { return (seat + mode.Seats/2) % mode.Seats }
		for tick := range 100_000 {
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
				if f != g || a.Figures[seat] != b.Figures[twin(seat)] {
					t.Fatalf("%s, tick %d, seat %d:\n%+v\n%+v", mode.Name, tick, seat, f, g)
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
		for range 20_000 {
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
