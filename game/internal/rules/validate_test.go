package rules

import (
	"strings"
	"testing"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

func TestBadSetupsAreRefused(t *testing.T) {
	for setup, reason := range map[sim.Setup]string{
		{Seats: 2, Options: "chess"}:                     "use one of duel, normal",
		{Seats: 4, Options: "duel"}:                      "has 2 seats",
		{Seats: 2, Options: "PP_PP"}:                     "has 4 seats",
		{Seats: 2, Options: "duel time=5"}:               "15 to 300 seconds",
		{Seats: 2, Options: "duel map=moon"}:             "use one of shrine, clock",
		{Seats: 2, Options: "maps map=lake"}:             "vote for the map",
		{Seats: 2, Options: "duel ai=god"}:               "use one of easy, normal, hard",
		{Seats: 2, Options: "duel ai=easy,easy,easy"}:    "each of the 2 seats",
		{Seats: 2, Options: "duel heroes=bram,colossus"}: `no hero "colossus"`,
		{Seats: 4, Options: "raid heroes=bram"}:          "give 3",
		{Seats: 2, Options: "normal heroes=bram,rime"}:   "needs its draft",
		{Seats: 2, Options: "duel fast"}:                 "use time, map, ai, heroes, fill or wave",
		{Seats: 2, Options: "duel fill=1"}:               "leave fill out",
		{Seats: 8, Options: "last fill=1"}:               "give 2 to 8",
		{Seats: 8, Options: "last wave=2"}:               "has no waves",
		{Seats: 5, Options: "waves fill=5"}:              "give 1 to 4",
		{Seats: 5, Options: "waves wave=0"}:              "give 1 to 20",
		{Seats: 8}:                                       "has 2 seats",
	} {
		if err := Game().Check(setup); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%+v: the error is %v, want %q in it", setup, err, reason)
		}
	}
}

func FuzzOptionsSurviveTheirText(f *testing.F) {
	for _, text := range []string{"", " Raid  TIME=45 map=Cliff ai=HARD heroes=rime,Bram,rime\r\n", "duel ai=easy,hard", "waves fill=3 wave=7"} {
		if _, err := ParseOptions(text); err != nil {
			f.Error(err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if options, err := ParseOptions(text); err == nil {
			again, _ := ParseOptions(options.Text())
			want(t, options.Text(), again, options)
		}
	})
}

func TestValidateNamesTheField(t *testing.T) {
	for field, damage := range map[string]func(*State){
		"Options":            func(s *State) { s.Mode = 1 },
		"Map":                func(s *State) { s.Map = 200 },
		"Fighters[1].Hero":   func(s *State) { s.Fighters[1].Hero = 200 },
		"Fighters[0].Facing": func(s *State) { s.Fighters[0].Facing = 0 },
		"Fighters[3]":        func(s *State) { s.Fighters[3].Slot = Slots },
		"Shots[1][2]":        func(s *State) { s.Shots[1][2] = Shot{Facing: 1, Slot: Slots} },
	} {
		b := newBout(t, plain[2], 1)
		damage(&b.State)
		if err := validate(&b.State, b.setup); err == nil || !strings.Contains(err.Error(), "State."+field+" ") {
			t.Errorf("with a bad %s the error is %v", field, err)
		}
	}
}

func TestContentFollowsTheTables(t *testing.T) {
	before := content()
	moveIn(SlotSkill1).Shot.Vel.X++
	defer func() { moveIn(SlotSkill1).Shot.Vel.X-- }()
	if content() == before {
		t.Error("a faster shot leaves the hash as it was")
	}
}

// samples returns packed states from all through a match in each mode.
func samples(t testing.TB) (packed [][]byte) {
	layout := stateLayout(t)
	for _, mode := range modes[:Modes] {
		b := newBout(t, mode.Name, 1)
		for b.absent = b.Seats(); b.Finished == 0 && b.Ticks < 60*TickRate; {
			b.hold(240)
			packed = append(packed, layout.Append(nil, &b.State))
		}
	}
	return packed
}

// stepIfValid reports whether data is a valid state. If it is, the state must
// step with no panic and stay valid, whatever the inputs.
func stepIfValid(t *testing.T, layout *sim.Layout[State], data []byte, seed uint64) bool {
	var s State
	if layout.Unpack(&s, data) != nil || s.Mode >= Modes {
		return false
	}
	b := newBout(t, s.Mode.Table().Name, 0)
	b.State = s
	if validate(&b.State, b.setup) != nil {
		return false
	}
	r := rng.New(seed)
	for range 8 {
		b.absent = sim.SeatSet(r.Uint64())
		b.hold(8, Input(r.Uint64()), Input(r.Uint64()), Input(r.Uint64()), Input(r.Uint64()))
	}
	return true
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
		if i%16 == 0 {
			f.Add(data, uint64(i))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) { stepIfValid(t, layout, data, seed) })
}
