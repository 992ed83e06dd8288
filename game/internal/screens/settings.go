package screens

import (
	"strings"

	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
)

// preferences is the settings screen.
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
	back := func() {
		a.launch.Name = strings.TrimSpace(p.player.Text)
		remember(func(s *settings.Settings) { s.Name = a.launch.Name })
		a.back()
	}
	a.run(&p.menu, in, back, ui.Item{Label: "Name", Field: &p.player}, ui.Item{Label: "Back", Press: back})
}

func (p *preferences) draw(s *ui.Sheet) { drawForm(s, "Settings", &p.menu) }
