package sim

import (
	"strings"
	"testing"
)

func layoutOf[T any](t *testing.T) *Layout[T] {
	t.Helper()
	l, err := newLayout[T]("State", true, MaxStateSize)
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
	old, was := layoutOf[before](t), before{true, [2]struct{ X int16 }{{0}, {-2}}, 1.5}
	text, _ := old.Shape().MarshalText()
	var shape Shape
	if err := shape.UnmarshalText(text); err != nil || string(text) != "State {Over bool;Ships [2]{X int16;};Größe float32;}" {
		t.Fatalf("%s: %v", text, err)
	}
	if got := shape.Format(old.Append(nil, &was)); got != "{Over:true Ships[1].X:-2 Größe:1.5}" {
		t.Errorf("it reads %s", got)
	}
	layout, err := layoutOf[after](t).As(shape)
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
		if _, err := layoutOf[after](t).As(shape); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestABadShapeIsRefused(t *testing.T) {
	for _, text := range []string{
		"S", "S int", "S {X bool}", "S {X bool;", "S bool;", "S {\x1b bool;}", "S [-1]bool", "S [99999999999999999999]bool",
		"S [65536][65536]bool", "S {A [16777216]bool;B bool;}", "S " + strings.Repeat("[1]", 100) + "bool",
	} {
		if new(Shape).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%.40q was taken", text)
		}
	}
}
