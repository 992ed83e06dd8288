package screens

import (
	"fmt"
	"slices"

	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/netplay"
)

// newSettings returns the settings screen. Each change is applied and stored at once. inPlay
// says that a match or the world lies beneath it.
func newSettings(n *nav, p *prefs, r *recovery, c *controls.Controls, inPlay bool) screen {
	look := func(heading string) func(*ui.Sheet, *ui.Menu) {
		return func(s *ui.Sheet, menu *ui.Menu) {
			if inPlay {
				s.Dim(0.85)
			}
			drawForm(s, heading, menu)
		}
	}
	f := newForm(n, "settings", func(*ui.Input) []ui.Item {
		items := []ui.Item{
			p.nameItem(),
			{Label: "Keys", Hint: "For one player, and for two at one keyboard.", Press: func() {
				n.push(newForm(n, "keys", (&rebinding{nav: n, prefs: p, controls: c}).items, look("Keys")))
			}},
			{Label: "Gamepad", Hint: "The buttons of a fight, on every gamepad.", Press: func() {
				n.push(newForm(n, "gamepad", (&padRebinding{nav: n, prefs: p, controls: c}).items, look("Gamepad")))
			}},
			{Label: "Volume", Value: percentText(p.volume), Turn: func(step int) {
				p.volume = nudge(p.volume, step, 10)
				n.speaker.SetVolume(p.volume.Share())
				p.store(func(s *settings.Settings) { s.Volume = p.volume })
			}},
			{Label: "Screen shake", Value: percentText(p.shake), Turn: func(step int) {
				p.shake = nudge(p.shake, step, 25)
				p.store(func(s *settings.Settings) { s.Shake = p.shake })
			}},
			delayItem(p),
			{
				Label: "Direct links", Value: onOff(p.launch.Direct), Turn: func(int) { p.toggleDirect() },
				Hint: "Quicker, but strangers who use it see your IP address.",
			},
			{Label: "Mute chat", Value: onOff(p.mute), Hint: "Hides what others write, and their emotes.", Turn: func(int) { p.toggleMute() }},
		}
		if on, possible := controls.Fullscreen(); possible {
			items = append(items, ui.Item{Label: "Full screen", Value: onOff(on), Turn: func(int) { controls.SetFullscreen(!on) }})
		}
		return append(items, recoveryItem(n, r, "Recovery code", inPlay), n.closing("Back", nil))
	}, look("Settings"))
	f.menu.Rows = 9
	return f
}

// delays are the input delays on offer: automatic, and 0 to 100 ms.
var delays = func() []netplay.Delay {
	all := []netplay.Delay{{}}
	for ticks := range 13 {
		all = append(all, netplay.FixedDelay(ticks))
	}
	return all
}()

func delayText(delay netplay.Delay) string {
	switch delay {
	case netplay.Delay{}:
		return "Auto"
	case netplay.FixedDelay(1):
		return "1 tick"
	}
	return delay.String() + " ticks"
}

func delayItem(p *prefs) ui.Item {
	return ui.Item{
		Label: "Input delay", Value: delayText(p.launch.Delay), Hint: "Online, more delay steadies the picture. A tick is 8 ms.",
		Turn: func(step int) {
			p.setDelay(delays[turn(max(slices.Index(delays, p.launch.Delay), 0), step, len(delays))])
		},
	}
}

// nudge stops at the ends, so that turning the volume down never makes it loud.
func nudge(p settings.Percent, step, by int) settings.Percent {
	return min(max(p+settings.Percent(step*by), 0), 100)
}

func percentText(p settings.Percent) string {
	if p == 0 {
		return "Off"
	}
	return fmt.Sprint(p, "%")
}
