package screens

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/netplay/lobby"
)

// preferences is the settings screen. Each change is applied and stored at once.
type preferences struct {
	app    *App
	menu   ui.Menu
	player ui.Field
}

func newSettings(a *App) screen {
	return &preferences{app: a, player: ui.Field{Text: a.launch.Name, Placeholder: "Your name", Limit: lobby.MaxNameLength}}
}

func (p *preferences) name() string { return "settings" }

func (p *preferences) update(in *ui.Input) {
	a := p.app
	items := []ui.Item{
		{Label: "Name", Field: &p.player, Hint: "What the other players see."},
		{Label: "Keys", Hint: "For one player, and for two at one keyboard.", Press: func() { a.push(&rebinding{app: a}) }},
		{Label: "Volume", Value: percentText(a.volume), Turn: func(step int) {
			a.volume = nudge(a.volume, step, 10)
			a.speaker.SetVolume(a.volume.Share())
			a.keepSetting(func(s *settings.Settings) { s.Volume = a.volume })
		}},
		{Label: "Screen shake", Value: percentText(a.shake), Turn: func(step int) {
			a.shake = nudge(a.shake, step, 25)
			a.keepSetting(func(s *settings.Settings) { s.Shake = a.shake })
		}},
		{
			Label: "Input delay", Value: delayText(a.launch.Delay), Turn: p.turnDelay,
			Hint: "Online, more delay steadies the picture. A tick is 8 ms.",
		},
	}
	if on, possible := controls.Fullscreen(); possible {
		value := "Off"
		if on {
			value = "On"
		}
		items = append(items, ui.Item{Label: "Full screen", Value: value, Turn: func(int) { controls.SetFullscreen(!on) }})
	}
	before := p.player.Text
	a.run(&p.menu, in, a.back, append(items, ui.Item{Label: "Back", Press: a.back})...)
	if p.player.Text != before {
		a.launch.Name = strings.TrimSpace(p.player.Text)
		a.keepSetting(func(s *settings.Settings) { s.Name = a.launch.Name })
	}
}

func (p *preferences) turnDelay(step int) {
	a := p.app
	delay := delays[turn(max(slices.Index(delays, a.launch.Delay), 0), step, len(delays))]
	if m := a.match; m != nil && m.online && m.roster.Local != 0 {
		if err := m.session.SetDelay(delay); err != nil {
			a.notices.add(sentence(err))
			return
		}
	}
	a.launch.Delay = delay
	a.keepSetting(func(s *settings.Settings) { s.Delay = delay })
}

func (p *preferences) draw(s *ui.Sheet) { p.app.drawSettingsForm(s, "Settings", &p.menu) }

func (a *App) drawSettingsForm(s *ui.Sheet, heading string, menu *ui.Menu) {
	if a.shown() != a.backdrop {
		s.Dim(0.85)
	}
	drawForm(s, heading, menu)
}

// keepSetting is remember for a player who has asked, and so is told of a failure.
func (a *App) keepSetting(change func(*settings.Settings)) {
	if err := settings.Update(change); err != nil {
		a.notices.add("Not saved: " + err.Error())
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
