package controls

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retick/retick/game/internal/rules"
)

// bindable are the buttons that a fighter may have. The menus need Start, Select and the right stick.
const bindable = PadA | PadB | PadX | PadY | PadLB | PadRB | PadLT | PadRT | PadUp | PadDown | PadLeft | PadRight

var storedPadNames = [padButtonCount]string{"A", "B", "X", "Y", "LB", "RB", "LT", "RT", 12: "Up", "Down", "Left", "Right"}

// PadBindings holds the buttons of each of the [Actions], on every gamepad. 0 stands for the
// default, so the zero value is ready.
//
// Invariant: every action has a button, and no two have the same.
type PadBindings [len(Actions)]PadButtons

// Of returns an action's buttons.
func (b *PadBindings) Of(action int) PadButtons {
	if b[action] == 0 {
		return Actions[action].Pad
	}
	return b[action]
}

// buttons returns what is held. The stick always runs and drops.
func (b *PadBindings) buttons(held PadButtons) (in rules.Input) {
	for i, action := range Actions {
		if held&b.Of(i) != 0 || held.stickAsPad()&action.Pad != 0 {
			in |= action.Button
		}
	}
	return in
}

// Bind makes a button an action's only one. If another action has it, that one is returned. It is left
// with its other button or, having none, gets the first of those that were replaced.
func (b *PadBindings) Bind(action int, button PadButtons) (loser int, taken bool) {
	for other := range Actions {
		if other != action && b.Of(other)&button != 0 {
			loser, taken = other, true
			b[other] = b.Of(other) &^ button
			if b[other] == 0 {
				b[other] = b.Of(action).first()
			}
		}
	}
	b[action] = button
	return loser, taken
}

// Stored returns the buttons that differ from the defaults, as the settings keep them.
func (b *PadBindings) Stored() map[string]string {
	stored := map[string]string{}
	for i, action := range Actions {
		var names []string
		for bit, name := range storedPadNames {
			if b.Of(i)>>bit&1 != 0 {
				names = append(names, name)
			}
		}
		if b.Of(i) != action.Pad {
			stored[action.Name] = strings.Join(names, " ")
		}
	}
	return stored
}

// ParsePadBindings is the reverse of [PadBindings.Stored]. With an error, it returns the defaults.
func ParsePadBindings(stored map[string]string) (b PadBindings, _ error) {
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		action := slices.IndexFunc(Actions[:], func(a Action) bool { return strings.EqualFold(a.Name, strings.TrimSpace(name)) })
		if action < 0 {
			return PadBindings{}, fmt.Errorf(`%q is not an action, such as "jump"`, name)
		}
		for word := range strings.FieldsSeq(strings.ReplaceAll(stored[name], ",", " ")) {
			bit := slices.IndexFunc(storedPadNames[:], func(known string) bool { return strings.EqualFold(known, word) })
			if bit < 0 {
				return PadBindings{}, fmt.Errorf("%q: %q is not a gamepad's button, such as A, LB or Up", name, word)
			}
			b[action] |= 1 << bit
		}
	}
	for i := range Actions {
		for j := range i {
			if shared := b.Of(i) & b.Of(j); shared != 0 {
				return PadBindings{}, fmt.Errorf("%q and %q both have the button %s", Actions[j].Name, Actions[i].Name, shared.Name())
			}
		}
	}
	return b, nil
}

// PadPressed returns a button that went down in the latest frame and can be bound, or 0.
func (c *Controls) PadPressed() (pressed PadButtons) {
	for _, p := range c.pads {
		pressed |= p.pressed & bindable
	}
	return pressed.first()
}
