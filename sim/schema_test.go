package sim_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/sim"
)

func floatLayout[T any](t testing.TB) *sim.Layout[T] {
	t.Helper()
	l, err := sim.Game[T, bool, bool]{AllowFloats: true}.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestALaterTypeReadsAnEarlierShape(t *testing.T) {
	type before struct {
		Over  bool
		Ships [2]struct{ X int16 }
		Größe float32
	}
	type after struct {
		Größe float32
		Ships [3]struct {
			Fuel int64
			X    int16
		}
		Over bool
	}
	old, was := floatLayout[before](t), before{true, [2]struct{ X int16 }{{0}, {-2}}, 1.5}
	text := []byte(old.String())
	var shape sim.Schema
	if err := shape.UnmarshalText(text); err != nil || string(text) != "State {Over bool;Ships [2]{X int16;};Größe float32;}" {
		t.Fatalf("%s: %v", text, err)
	}
	if got := shape.Format(old.Append(nil, &was)); got != "{Over:true Ships[1].X:-2 Größe:1.5}" {
		t.Errorf("it reads %s", got)
	}
	layout, err := floatLayout[after](t).As(shape)
	if err != nil {
		t.Fatal(err)
	}
	var now after
	now.Ships[1].Fuel = 9
	if err := layout.Unpack(&now, old.Append(nil, &was)); err != nil || now.Ships[1].X != -2 || now.Ships[1].Fuel != 9 || layout.Hash(&now) != old.Hash(&was) {
		t.Errorf("it became %+v, %v", now, err)
	}

	for text, want := range map[string]string{
		"State {Gone bool;}":            "State.Gone is gone",
		"State {Ships [4]{X int16;};}":  "had 4 elements",
		"State {Ships [1]{X uint16;};}": "State.Ships[0].X was uint16",
		"":                              "codec",
	} {
		shape.UnmarshalText([]byte(text))
		if _, err := floatLayout[after](t).As(shape); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestABadShapeIsRefused(t *testing.T) {
	for _, text := range []string{
		"S", "S int", "S {X bool}", "S {X bool;", "S bool;", "S {\x1b bool;}", "S [-1]bool", "S [99999999999999999999]bool",
		"S [65536][65536]bool", "S {A [16777216]bool;B bool;}", "S " + strings.Repeat("[1]", 100) + "bool",
	} {
		if new(sim.Schema).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%.40q was taken", text)
		}
	}
}

func diff[S any](game sim.Game[S, bool, bool], got, want S) []sim.Difference {
	layout, _ := game.StateLayout()
	return layout.Schema().Diff(layout.Append(nil, &got), layout.Append(nil, &want))
}

func TestDiffNamesFieldsAndValues(t *testing.T) {
	type ship struct {
		Alive bool
		X     int64
		Turn  int8
		Ammo  [3]uint16
	}
	type fleet struct {
		Ships [2]ship
		Wind  float32
	}
	other := fleet{[2]ship{{X: -1}, {Alive: true, Turn: -5, Ammo: [3]uint16{2: 65535}}}, -2}
	want := []sim.Difference{
		{Path: "State.Ships[0].X", Got: "0", Want: "-1"},
		{Path: "State.Ships[1].Alive", Got: "false", Want: "true"},
		{Path: "State.Ships[1].Turn", Got: "0", Want: "-5"},
		{Path: "State.Ships[1].Ammo[2]", Got: "0", Want: "65535"},
		{Path: "State.Wind", Got: "1.5", Want: "-2"},
	}
	if got := diff(sim.Game[fleet, bool, bool]{AllowFloats: true}, fleet{Wind: 1.5}, other); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := diff(sim.Game[[100]uint8, bool, bool]{}, [100]uint8{}, [100]uint8(slices.Repeat([]uint8{1}, 100))); len(got) != 32 {
		t.Errorf("a diff of 100 fields has %d, want 32", len(got))
	}
	coded := sim.Game[[]int, bool, bool]{Codec: &sim.Codec[[]int]{
		Append: func(dst []byte, s *[]int) []byte {
			text, _ := json.Marshal(s)
			return append(dst, text...)
		},
		Load: func(s *[]int, data []byte) error { return json.Unmarshal(data, s) },
	}}
	if got := diff(coded, []int{1, 2}, []int{1, 3}); len(got) != 1 || got[0].Path != "State(byte 3)" {
		t.Errorf("with a codec: %v", got)
	}
}
