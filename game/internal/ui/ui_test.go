package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
)

// form is a menu with one item of each kind.
type form struct {
	Menu
	presses, choice int
	field           Field
}

func (f *form) send(inputs ...Input) {
	for _, in := range inputs {
		f.Update(&in,
			Item{Label: "Button", Press: func() { f.presses++ }},
			Item{Label: "Choice", Turn: func(step int) { f.choice += step }},
			Item{Label: "Field", Field: &f.field},
		)
	}
}

func TestKeysWorkAMenu(t *testing.T) {
	type outcome struct {
		focus, text     string
		presses, choice int
	}
	up, down, accept, left := Input{Actions: Up}, Input{Actions: Down}, Input{Actions: Accept}, Input{Actions: Left}
	s := Input{Letters: Down, Typed: "s"}
	for name, c := range map[string]struct {
		inputs []Input
		want   outcome
	}{
		"accept presses":           {[]Input{accept}, outcome{focus: "Button", presses: 1}},
		"left does not press":      {[]Input{left}, outcome{focus: "Button"}},
		"up wraps":                 {[]Input{up}, outcome{focus: "Field"}},
		"down wraps":               {[]Input{down, down, down}, outcome{focus: "Button"}},
		"left turns back":          {[]Input{down, left, left}, outcome{focus: "Choice", choice: -2}},
		"accept turns on":          {[]Input{down, accept}, outcome{focus: "Choice", choice: 1}},
		"S moves, then only types": {[]Input{s, s, s}, outcome{focus: "Field", text: "s"}},
		"accept leaves a field":    {[]Input{up, accept}, outcome{focus: "Button"}},
	} {
		f := form{field: Field{Limit: 9}}
		f.send(c.inputs...)
		if got := (outcome{f.Focus(), f.field.Text, f.presses, f.choice}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheMouseFindsItemsInAWindowOfAnotherShape(t *testing.T) {
	var f form
	var s Sheet
	f.send(Input{})
	s.Begin(ebiten.NewImage(Width/2, Height)) // half the scale, with 135 pixels above the page
	f.Draw(&s, paint.V(100, 100), 400)
	s.End()
	at := func(actions Action, x float32, row int) Input {
		return Input{Actions: actions, Pointer: paint.V(x/2, 135+(120+rowHeight*float32(row))/2)}
	}

	f.send(at(Click, 50, 0), at(Click, 300, 0))
	if f.presses != 1 {
		t.Errorf("a click beside the button and one on it made %d presses", f.presses)
	}
	f.send(at(Click, 344, 1))
	if f.choice != -1 {
		t.Errorf("the left arrow turned by %d", f.choice)
	}
	f.send(at(Click, 480, 1))
	if f.choice != 0 {
		t.Errorf("the right arrow turned by %d", f.choice+1)
	}
	f.send(at(Point, 300, 0))
	if f.Focus() != "Button" {
		t.Errorf("pointing at the button focused %q", f.Focus())
	}
	f.send(at(Click, 300, 2), at(Point, 300, 0))
	if f.Focus() != "Field" {
		t.Errorf("a nudge moved the focus from the field to %q", f.Focus())
	}
}

func TestTheFocusFollowsItsItem(t *testing.T) {
	var m Menu
	stay, start, leave := Item{Label: "Stay"}, Item{Label: "Start"}, Item{Label: "Leave"}
	m.Update(&Input{Actions: Down}, stay, leave)
	m.Update(&Input{}, stay, start, leave)
	if m.Focus() != "Leave" {
		t.Errorf("a new item moved the focus to %q", m.Focus())
	}
	m.Update(&Input{}, stay)
	if m.Focus() != "Stay" {
		t.Errorf("with its item gone, the focus is on %q", m.Focus())
	}
}

func TestEditing(t *testing.T) {
	for name, c := range map[string]struct {
		whole bool
		in    Input
		want  string
	}{
		"the limit is in code points": {false, Input{Typed: "éèêë"}, "Zoëéè"},
		"erase takes a code point":    {false, Input{Actions: Erase}, "Zo"},
		"erase all":                   {false, Input{Actions: EraseAll}, ""},
		"a paste loses its controls":  {false, Input{Pasted: " a\x00\nb\r\n"}, "Zoëab"},
		"a paste replaces an address": {true, Input{Pasted: "K7PM\n"}, "K7PM"},
	} {
		f := Field{Text: "Zoë", Limit: 5, Whole: c.whole}
		f.Edit(&c.in)
		if f.Text != c.want {
			t.Errorf("%s: got %q, want %q", name, f.Text, c.want)
		}
	}
}

func TestWrapBreaksAtSpacesAndLosesNothing(t *testing.T) {
	var s Sheet
	s.Begin(ebiten.NewImage(Width, Height))
	width := s.TextWidth("room code", Body) + 1
	if got := s.Wrap("the room codes", width, Body); !slices.Equal(got, []string{"the room", "codes"}) {
		t.Errorf("got %q", got)
	}
	const link = "https://example.com/?room=K7PM"
	for _, width := range []float32{0, width} {
		if lines := s.Wrap(link, width, Body); len(lines) < 2 || strings.Join(lines, "") != link {
			t.Errorf("at width %v: got %q", width, lines)
		}
	}
}

func TestALongMenuScrolls(t *testing.T) {
	var m Menu
	var s Sheet
	items, pressed := make([]Item, 20), -1
	for i := range items {
		items[i] = Item{Label: fmt.Sprint(i), Press: func() { pressed = i }}
	}
	window := ebiten.NewImage(Width, Height)
	send := func(in Input) (shown []Target) {
		m.Update(&in, items...)
		s.Begin(window)
		m.Draw(&s, paint.V(100, 250), 400)
		return s.Targets
	}
	if shown := send(Input{Actions: Up}); shown[len(shown)-1].Label != "19" || shown[len(shown)-1].Max.Y > Height {
		t.Errorf("with the last item in focus, the menu shows %v", shown)
	}
	shown := send(Input{Scroll: -3.5 * rowHeight})
	send(Input{Actions: Click, Pointer: shown[len(shown)-1].Middle()})
	if pressed != 16 {
		t.Errorf("three rows up, the lowest row pressed item %d", pressed)
	}
}

func TestAGamepadTypesOnTheKeypad(t *testing.T) {
	var k Keypad
	f := form{field: Field{Limit: 9}}
	f.send(Input{Actions: Up})
	send := func(actions ...Action) {
		for _, action := range actions {
			in := Input{Actions: action, Device: Gamepad}
			k.Filter(&in, &f.field)
			f.send(in)
		}
	}
	send(Accept, Down, Accept, Up, Up, Left, Accept, Accept, Erase) // opens, K, 0, 0, erases
	send(Right, Up, Accept, Up, Accept)                             // the next page, u
	if f.field.Text != "K0u" || f.Focus() != "Field" {
		t.Errorf("typed %q, and the focus is on %q", f.field.Text, f.Focus())
	}
	send(Down, Left, Accept)
	if k.field != nil || f.Focus() != "Button" {
		t.Errorf("after Done: open %v, and the focus is on %q", k.field != nil, f.Focus())
	}
}

func TestTheKeypadHasAllOfASCII(t *testing.T) {
	k, has := Keypad{}, map[string]bool{}
	for range keypadPages {
		for key := range keypadRows * keypadColumns {
			has[k.label(key/keypadColumns, key%keypadColumns)] = true
		}
		k.row = keypadRows
		k.press(&Input{})
	}
	for r := '!'; r <= '~'; r++ {
		if !has[string(r)] {
			t.Errorf("no key types %c", r)
		}
	}
}

func TestAChoicesTargetStepsForwardInARowOfAnyWidth(t *testing.T) {
	window := ebiten.NewImage(Width, Height)
	for _, device := range []Device{Keyboard, Touch} {
		for width := float32(300); width <= 500; width += 10 {
			var f form
			var s Sheet
			f.send(Input{Device: device})
			s.Begin(window)
			f.Draw(&s, paint.Vec{}, width)
			f.send(Input{Actions: Click, Pointer: s.Targets[1].Middle(), Device: device})
			if f.choice != 1 {
				t.Errorf("device %d, width %v: the choice turned by %d", device, width, f.choice)
			}
		}
	}
}
