package rules

import (
	"testing"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// bout is a match under test. Every step checks that the state stays valid.
type bout struct {
	State
	t       testing.TB
	setup   sim.Setup
	absent  sim.SeatSet
	effects []Effect
}

func newBout(t testing.TB, mode string, seed uint64) *bout {
	id, _ := ModeNamed(mode)
	b := &bout{t: t, setup: sim.Setup{Seed: seed, Seats: id.Table().Seats, Options: mode}}
	arena{}.Init(&b.State, b.setup)
	return b
}

// fightAt returns a fight that has just begun, with the seats at these places
// on the floor.
func fightAt(t testing.TB, xs ...int32) *bout {
	b := newBout(t, map[int]string{2: "duel", 4: "pp_pp"}[len(xs)], 1)
	b.hold(IntroTicks)
	for seat, x := range xs {
		b.Fighters[seat].Pos = fixed.V(x, 0)
	}
	return b
}

// hold steps with the same inputs, in seat order, for some ticks.
func (b *bout) hold(ticks int, inputs ...Input) {
	t := tick{Inputs: make([]Input, b.setup.Seats), Absent: b.absent, Effects: b.effects}
	copy(t.Inputs, inputs)
	for range ticks {
		arena{}.Step(&b.State, &t)
		if err := validate(&b.State, b.setup); err != nil {
			b.t.Fatalf("tick %d: %v", b.Ticks, err)
		}
	}
	b.effects = t.Effects
}

// until holds the inputs until done, and returns how many ticks that took.
func (b *bout) until(done func() bool, inputs ...Input) (ticks int) {
	b.t.Helper()
	for ; !done(); ticks++ {
		if ticks > 5*60*TickRate {
			b.t.Fatal("it never happened")
		}
		b.hold(1, inputs...)
	}
	return ticks
}

func (b *bout) untilPhase(phase Phase, inputs ...Input) int {
	b.t.Helper()
	return b.until(func() bool { return b.Phase == phase }, inputs...)
}

func (b *bout) count(kind EffectKind) (n int) {
	for _, effect := range b.effects {
		if effect.Kind == kind {
			n++
		}
	}
	return n
}

func (b *bout) lost(seat int) int16 { return heroes[0].Health - b.Fighters[seat].Health }

func moveIn(slot Slot) *Move { return &heroes[0].Moves[slot] }

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
