package screens

import (
	"cmp"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim"
)

type title struct {
	app  *App
	menu ui.Menu
}

const twoPlayers = "Two players"

func (t *title) name() string { return "title" }

func (t *title) update(in *ui.Input) {
	a := t.app
	items := []ui.Item{
		{Label: "Play a bot", Hint: "A duel against the computer.", Press: func() {
			a.playOffline(sim.SeatsOf(0), cmp.Or(a.launch.Name, "Player"), "Bot")
		}},
		{Label: twoPlayers, Hint: "A duel on this keyboard.", Press: func() { a.playOffline(sim.SeatsOf(0, 1)) }},
		{Label: "Play online", Hint: "Create a room, or join or watch one by its code.", Press: func() { a.push(newOnline(a)) }},
	}
	if !inBrowser {
		items = append(items, ui.Item{Label: "Quit", Press: func() { a.quit = true }})
	}
	a.run(&t.menu, in, nil, items...)
}

func (t *title) draw(s *ui.Sheet) {
	const left, width = 90, 350
	s.Say("ARENA", paint.V(left+width/2, 132), paint.Style{Font: paint.Display, Size: 96, Color: paint.Gold, Align: paint.Centre, Shadow: paint.Ink})
	s.Say("A fighting game on Retick rollback netcode", paint.V(left+width/2, 196), ui.Centred(ui.Small))
	t.menu.Draw(s, paint.V(left, 236), width)
	players := 1
	if t.menu.Focus() == twoPlayers {
		players = 2
	}
	t.app.drawControls(s, paint.V(ui.Width-left-controlsSize.X, 92), players)
	drawFooter(s, "Arrow keys and Enter, or the mouse")
}

func drawFooter(s *ui.Sheet, text string) {
	s.Text(text, paint.V(ui.Width/2, ui.Height+s.Margin.Y-22), ui.Centred(ui.Small))
}

// drawForm draws a screen that is a heading over a menu.
func drawForm(s *ui.Sheet, heading string, menu *ui.Menu) {
	const width = 470
	top := (ui.Height - menu.Height()) / 2
	s.Say(heading, paint.V(ui.Width/2, top-48), ui.Centred(ui.Heading))
	menu.Draw(s, paint.V((ui.Width-width)/2, top), width)
	drawFooter(s, "Esc goes back")
}
