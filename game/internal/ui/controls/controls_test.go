package controls

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
)

const inMenu, inFight = false, true

func newControls() *Controls { return &Controls{Keys: DefaultBindings()} }

func (c *Controls) expect(t *testing.T, what string, player, players int, held, pressed rules.Input) {
	t.Helper()
	if h, p := c.Buttons(player, players); h != held || p != pressed {
		t.Errorf("%s: held %011b and pressed %011b, want %011b and %011b", what, h, p, held, pressed)
	}
}

func TestEveryButtonIsOnEveryDevice(t *testing.T) {
	var listed rules.Input
	for i, action := range Actions {
		listed |= action.Button
		c := newControls()
		for _, who := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
			keys := c.Keys[LayoutOf(who[0], who[1])][i][:1]
			c.Update(Frame{Pressed: keys}, inFight)
			c.expect(t, "a tap of "+action.Name, who[0], who[1], 0, action.Button)
			c.Update(Frame{Held: keys}, inFight)
			if who[1] == 2 {
				c.expect(t, "the other player's "+action.Name, 1-who[0], 2, 0, 0)
			}
			c.expect(t, action.Name, who[0], who[1], action.Button, 0)
		}
		c.Update(Frame{Pads: []Pad{{}}}, inFight)
		c.Update(Frame{Pads: []Pad{{Buttons: action.Pad}}}, inFight)
		c.expect(t, "a pad's "+action.Name, 0, 1, action.Button, action.Button)
		if TouchName(action.Button) == "Stick" && !action.Button.Has(rules.Left|rules.Right|rules.Down) {
			t.Errorf("no touch button for %s", action.Name)
		}
	}
	if listed != rules.Confirm-1 {
		t.Errorf("the actions cover only %b", listed)
	}
}

func TestKeysInAMenu(t *testing.T) {
	type keys = []ebiten.Key
	for name, c := range map[string]struct {
		frame Frame
		want  ui.Input
	}{
		"S types, and may move": {Frame{Pressed: keys{ebiten.KeyS}, Typed: "s"}, ui.Input{Letters: ui.Down, Typed: "s"}},
		"a chord does not type": {Frame{Pressed: keys{ebiten.KeyControlLeft, ebiten.KeyV}, Typed: "v"}, ui.Input{Actions: ui.Paste}},
		"AltGr does":            {Frame{Held: keys{ebiten.KeyControlLeft, ebiten.KeyAltRight}, Pressed: keys{ebiten.KeyV}, Typed: "@"}, ui.Input{Typed: "@"}},
		"Shift turns Tab round": {Frame{Held: keys{ebiten.KeyShiftRight}, Pressed: keys{ebiten.KeyTab}}, ui.Input{Actions: ui.Up}},
	} {
		if got := newControls().Update(c.frame, inMenu); got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAHeldDirectionRepeatsButAcceptDoesNot(t *testing.T) {
	c := newControls()
	c.Update(Frame{Pads: []Pad{{}}}, inMenu)
	var downs, accepts []int
	for ms := 0; ms <= 500; ms += 20 {
		in := c.Update(Frame{Time: time.UnixMilli(int64(ms)), Pads: []Pad{{Buttons: PadA, Stick: paint.V(0, 1)}}}, inMenu)
		if in.Has(ui.Down) {
			downs = append(downs, ms)
		}
		if in.Has(ui.Accept) {
			accepts = append(accepts, ms)
		}
	}
	if !slices.Equal(downs, []int{0, 400, 480}) || !slices.Equal(accepts, []int{0}) {
		t.Errorf("Down at %v and Accept at %v", downs, accepts)
	}
}

func TestTheButtonThatClosesAMenuDoesNotReachTheFighter(t *testing.T) {
	for button, action := range map[PadButtons]rules.Input{PadA: rules.Jump, PadB: rules.Skill1} {
		c, up, down := newControls(), Frame{Pads: []Pad{{}}}, Frame{Pads: []Pad{{Buttons: button}}}
		c.Update(up, inMenu)
		c.Update(down, inMenu)
		c.Update(down, inFight)
		c.expect(t, button.Name()+" still down", 0, 1, 0, 0)
		c.Update(up, inFight)
		c.Update(down, inFight)
		c.expect(t, button.Name()+" pressed again", 0, 1, action, action)
	}
}

func TestNoRebindingSharesAKeyOrLeavesAnActionWithout(t *testing.T) {
	b := DefaultBindings()
	keys := []ebiten.Key{ebiten.KeyJ, ebiten.KeySpace, ebiten.KeyArrowUp, ebiten.KeyZ, ebiten.KeyA, ebiten.KeyDigit1, ebiten.KeyShiftLeft}
	conflicts := 0
	for n := range 500 {
		slot, key := Slot{Layout(n % int(Layouts)), n % len(Actions)}, keys[n%len(keys)]
		if _, taken := b.Bind(slot, key); taken {
			conflicts++
		}
		if b[slot.Layout][slot.Action][0] != key {
			t.Fatalf("%v has %v, not %v", slot, b[slot.Layout][slot.Action], key)
		}
		// Parsing refuses a shared key, and gives an empty action its default.
		if again, err := ParseBindings(b.Stored()); err != nil || !reflect.DeepEqual(again, b) {
			t.Fatalf("after %v for %v: %v in %v", key, slot, err, b)
		}
	}
	if conflicts == 0 {
		t.Error("no key was contested")
	}
	b.Reset(RightSide)
	if _, solo := b.Stored()["solo jump"]; !solo {
		t.Error("resetting two players' keys reset one player's")
	}
	b.Reset(Solo)
	if b.Stored() != nil {
		t.Errorf("after both resets, %v are left", b.Stored())
	}
}

func TestATakenKeyIsSwapped(t *testing.T) {
	b := DefaultBindings()
	b.Bind(Slot{LeftSide, 4}, ebiten.KeyK)
	b.Bind(Slot{Solo, 4}, ebiten.KeySpace)
	want := map[string]string{"first light": "K", "second heavy": "C", "solo light": "Space", "solo jump": "W ArrowUp"}
	if got := b.Stored(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestStoredKeys(t *testing.T) {
	b, err := ParseBindings(map[string]string{" Solo  Jump": "z, space", "solo drop": ""})
	if err != nil || !reflect.DeepEqual(b.Stored(), map[string]string{"solo jump": "Z Space"}) {
		t.Errorf("keys as a person types them: %v, %v", b.Stored(), err)
	}
	for reason, stored := range map[string]map[string]string{
		`"solo fly" is not`:                {"solo fly": "Z"},
		`no key "Zed"`:                     {"solo jump": "Zed"},
		`Escape cannot be bound`:           {"solo jump": "Escape"},
		`"first jump" and "second light" `: {"first jump": "J"},
	} {
		if b, err := ParseBindings(stored); err == nil || !strings.Contains(err.Error(), reason) || b.Stored() != nil {
			t.Errorf("%v: got %v, %v", stored, b.Stored(), err)
		}
	}
}

func TestTheStickHasADeadZoneWithASteadyEdge(t *testing.T) {
	c := newControls()
	for _, step := range []struct {
		x, y float32
		want rules.Input
	}{
		{0, 0, 0}, {0.35, 0.2, 0}, {0.45, 0, rules.Right}, {0.35, 0, rules.Right}, {0.25, 0, 0},
		{-0.85, 0.5, rules.Left}, {-0.7, 0.7, rules.Left | rules.Down}, {0, -1, 0},
	} {
		c.Update(Frame{Pads: []Pad{{Stick: paint.V(step.x, step.y)}}}, inFight)
		if held, _ := c.Buttons(0, 1); held != step.want {
			t.Errorf("at %v, %v: held %b, want %b", step.x, step.y, held, step.want)
		}
	}
}

func TestPadsKeepTheirPlayersAsOthersComeAndGo(t *testing.T) {
	c := newControls()
	light, heavy, block := Pad{ID: 4, Buttons: PadX}, Pad{ID: 2, Buttons: PadY}, Pad{ID: 7, Buttons: PadLB}
	for _, step := range []struct {
		pads          []Pad
		first, second rules.Input
	}{
		{[]Pad{light}, 0, rules.Light},
		{[]Pad{heavy, light, block}, rules.Heavy, rules.Light},
		{[]Pad{heavy, block}, rules.Heavy, rules.Block},
		{[]Pad{heavy}, rules.Heavy, 0},
		{nil, 0, 0},
	} {
		c.Update(Frame{Pads: step.pads}, inFight)
		c.expect(t, "the first player", 0, 2, step.first, 0)
		c.expect(t, "the second player", 1, 2, step.second, 0)
	}
}

func TestOnlyStartLeavesAFight(t *testing.T) {
	for _, c := range []struct {
		button   PadButtons
		fighting bool
		want     ui.Action
	}{{PadB, inMenu, ui.Back}, {PadB, inFight, 0}, {PadStart, inFight, ui.Back}, {PadA, inMenu, ui.Accept}} {
		controls := newControls()
		controls.Update(Frame{Pads: []Pad{{}}}, c.fighting)
		if in := controls.Update(Frame{Pads: []Pad{{Buttons: c.button}}}, c.fighting); in.Actions != c.want || in.Device != ui.Gamepad {
			t.Errorf("%s, fighting %v: got %+v", c.button.Name(), c.fighting, in)
		}
	}
}

func TestAnUnmappedPadHasItsButtonsHatAndStick(t *testing.T) {
	buttons := make([]bool, 12+4)
	buttons[0], buttons[9], buttons[11], buttons[13] = true, true, true, true
	if got := unmapped(buttons, []float64{-1, 0.5, 1}); got != (Pad{Buttons: PadA | PadStart | PadRight, Stick: paint.V(-1, 0.5)}) {
		t.Errorf("got %+v", got)
	}
	if got := unmapped(buttons[:12], nil); got != (Pad{Buttons: PadA | PadStart}) {
		t.Errorf("with no hat and no stick: got %+v", got)
	}
}

func TestAFightsLastPressesWorkNoMenu(t *testing.T) {
	c := newControls()
	for _, step := range []struct {
		ms       int64
		button   PadButtons
		fighting bool
		want     ui.Action
	}{
		{0, PadB, inFight, 0}, {200, PadB, inMenu, 0}, {900, PadB, inMenu, ui.Back},
		{1000, PadB, inFight, 0}, {1100, PadStart, inFight, ui.Back}, {1200, PadA, inMenu, ui.Accept},
	} {
		c.Update(Frame{Pads: []Pad{{}}}, step.fighting)
		if in := c.Update(Frame{Time: time.UnixMilli(step.ms), Pads: []Pad{{Buttons: step.button}}}, step.fighting); in.Actions != step.want {
			t.Errorf("at %d ms: actions %b, want %b", step.ms, in.Actions, step.want)
		}
	}
}
