package screens

import (
	"fmt"

	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
)

// padRebinding is the menu that changes a gamepad's buttons.
type padRebinding struct {
	nav      *nav
	prefs    *prefs
	controls *controls.Controls
	action   int
	waiting  bool // for the action's new button
}

func (r *padRebinding) items(in *ui.Input) (items []ui.Item) {
	if r.waiting {
		// B is Back in a menu, and here a button like any other.
		if button := r.controls.PadPressed(); button != 0 {
			r.bind(button)
		} else if in.Has(ui.Back | ui.Click) {
			r.waiting = false
		}
		in.Consume()
	}
	for i, action := range controls.Actions {
		item := ui.Item{
			Label: action.Label, Value: r.controls.Pad.Of(i).Name(), Hint: "Choose it, then press the new button. The stick always runs and drops.",
			Press: func() { r.action, r.waiting = i, true },
		}
		if r.waiting && i == r.action {
			item.Value, item.Hint = "Press a button…", "Start or Esc keeps the old one."
		}
		items = append(items, item)
	}
	return append(items, ui.Item{Label: "Reset", Press: func() {
		r.nav.notices.add("The buttons are reset")
		r.keep(controls.PadBindings{})
	}}, r.nav.closing("Back", nil))
}

func (r *padRebinding) bind(button controls.PadButtons) {
	pad := r.controls.Pad
	if loser, taken := pad.Bind(r.action, button); taken {
		r.nav.notices.add(fmt.Sprintf("%s is now %s", controls.Actions[loser].Label, pad.Of(loser).Name()))
	}
	r.keep(pad)
	r.waiting = false
	r.nav.play(sound.MenuSelect)
}

func (r *padRebinding) keep(pad controls.PadBindings) {
	r.controls.Pad = pad
	r.prefs.store(func(s *settings.Settings) { s.Pad = pad.Stored() })
}
