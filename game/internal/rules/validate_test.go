package rules

import (
	"strings"
	"testing"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

func TestBadSetupsAreRefused(t *testing.T) {
	for setup, reason := range map[sim.Setup]string{
		{Seats: 2, Options: "chess"}: "use one of duel, pp_pp",
		{Seats: 4, Options: "duel"}:  "has 2 seats",
		{Seats: 2, Options: "PP_PP"}: "has 4 seats",
		{Seats: 8}:                   "has 2 seats",
	} {
		if err := Game().Check(setup); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%+v: the error is %v, want %q in it", setup, err, reason)
		}
	}
}

func TestValidateNamesTheField(t *testing.T) {
	for field, damage := range map[string]func(*State){
		"Mode":               func(s *State) { s.Mode = 1 },
		"Map":                func(s *State) { s.Map = 200 },
		"Fighters[1].Hero":   func(s *State) { s.Fighters[1].Hero = 200 },
		"Fighters[0].Facing": func(s *State) { s.Fighters[0].Facing = 0 },
		"Fighters[3]":        func(s *State) { s.Fighters[3].Slot = Slots },
		"Shots[1][2]":        func(s *State) { s.Shots[1][2] = Shot{Facing: 1, Slot: Slots} },
	} {
		b := newBout(t, "duel", 1)
		damage(&b.State)
		if err := validate(&b.State, b.setup); err == nil || !strings.Contains(err.Error(), "State."+field+" ") {
			t.Errorf("with a bad %s the error is %v", field, err)
		}
	}
}

func TestContentFollowsTheTables(t *testing.T) {
	before := content()
	moveIn(SlotShot).Shot.Vel.X++
	defer func() { moveIn(SlotShot).Shot.Vel.X-- }()
	if content() == before {
		t.Error("a faster shot leaves the hash as it was")
	}
}

// samples returns packed states from all through a match in each mode.
func samples(t testing.TB) (packed [][]byte) {
	layout := stateLayout(t)
	for _, mode := range modes {
		b := newBout(t, mode.Name, 1)
		for b.absent = b.Seats(); b.Finished == 0; {
			b.hold(90)
			packed = append(packed, layout.Append(nil, &b.State))
		}
	}
	return packed
}

// stepIfValid reports whether data is a valid state. If it is, the state must
// step with no panic and stay valid, whatever the inputs.
func stepIfValid(t *testing.T, layout *sim.Layout[State], data []byte, seed uint64) bool {
	for _, mode := range modes {
		b := newBout(t, mode.Name, 0)
		if layout.Unpack(&b.State, data) != nil || validate(&b.State, b.setup) != nil {
			continue
		}
		r := rng.New(seed)
		for range 8 {
			b.absent = sim.SeatSet(r.Uint64())
			b.hold(8, Input(r.Uint64()), Input(r.Uint64()), Input(r.Uint64()), Input(r.Uint64()))
		}
		return true
	}
	return false
}

func TestDamagedStatesAreRefusedOrSafe(t *testing.T) {
	layout, states, r := stateLayout(t), samples(t), rng.New(1)
	const tries = 10_000
	accepted := 0
	for try := range uint64(tries) {
		data := append([]byte(nil), states[r.IntN(len(states))]...)
		for range r.Between(1, 6) {
			data[r.IntN(len(data))] = [...]byte{0, 1, 2, 127, 128, 255, byte(r.Uint64())}[r.IntN(7)]
		}
		if stepIfValid(t, layout, data, try) {
			accepted++
		}
	}
	if accepted < tries/10 || accepted > tries*9/10 {
		t.Errorf("%d of %d damaged states were accepted, so one side is hardly tested", accepted, tries)
	}
}

func FuzzValidStatesStep(f *testing.F) {
	layout := stateLayout(f)
	for i, data := range samples(f) {
		if i%8 == 0 {
			f.Add(data, uint64(i))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) { stepIfValid(t, layout, data, seed) })
}
