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
	options Options
	absent  sim.SeatSet
	effects []Effect
}

func newBout(t testing.TB, text string, seed uint64) *bout {
	options, err := ParseOptions(text)
	if err != nil {
		t.Fatal(err)
	}
	b := &bout{t: t, setup: options.Setup(seed), options: options}
	arena{}.Init(&b.State, b.setup)
	return b
}

// plain are the options of a match of Kestrels on the map with no hazard, by
// number of seats.
var plain = map[int]string{2: "duel map=shrine heroes=kestrel,kestrel", 4: "pp_pp map=shrine heroes=kestrel,kestrel,kestrel,kestrel"}

func fightAt(t testing.TB, xs ...int32) *bout { return fightIn(t, plain[len(xs)], xs...) }

// fightIn returns a fight that has just begun, with the first seats at these
// places on the floor.
func fightIn(t testing.TB, options string, xs ...int32) *bout {
	b := newBout(t, options, 1)
	b.untilPhase(PhaseFight)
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
		if field := b.badField(b.options); field != "" {
			b.t.Fatalf("%s, tick %d: %s is out of range", b.setup.Options, b.Ticks, field)
		}
	}
	b.effects = t.Effects
}

// until holds the inputs until done, and returns how many ticks that took.
func (b *bout) until(done func() bool, inputs ...Input) (ticks int) {
	b.t.Helper()
	for ; !done(); ticks++ {
		if ticks > 15*60*TickRate {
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

func (b *bout) lost(seat int) int16 {
	return b.Fighters[seat].Hero.Table().Health - b.Fighters[seat].Health
}

func moveIn(slot Slot) *Move { return &heroes[0].Moves[slot] }

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
