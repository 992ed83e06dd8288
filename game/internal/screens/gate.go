package screens

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/netplay/lobby"
)

// newWorldGate chooses how to enter the open world.
func newWorldGate(n *nav, p *prefs, r *recovery, c *controls.Controls) screen {
	hero, _ := rules.ParseHero(p.hero) // the first, for one who has yet to play
	line := ui.Field{Placeholder: "Any with room", Limit: 12, Whole: true}
	going := func(to func(lobby.Visit) request) func() {
		return func() {
			number, err := parseLine(line.Text)
			n.notices.tell(err)
			if err == nil {
				n.notices.clear()
				n.ask(to(lobby.Visit{Line: number, Options: hero.Table().Name}))
			}
		}
	}
	enter, contend := going(func(v lobby.Visit) request { return worldRequest(v) }), going(func(v lobby.Visit) request { return zoneRequest(v) })
	return newForm(n, "world-gate", func(*ui.Input) []ui.Item {
		items := []ui.Item{
			{Label: "Enter", Hint: "Your level and coins are kept on the server.", Press: enter},
			{Label: "Zone round", Hint: "Sixteen heroes, a closing zone, and one winner.", Press: contend},
		}
		if !inBrowser {
			items = append(items, ui.Item{Label: "Host a world", Hint: "Your own, for up to eight. It needs no server.", Press: func() { n.push(newHosting(n, hero)) }})
		}
		items = append(items, []ui.Item{
			{Label: "Join a friend's world", Hint: "With a code or an invitation link.", Press: func() { n.push(newWorldCode(n, hero)) }},
			{Label: "Hero", Value: hero.Table().Name, Hint: "Every hero has your level.", Turn: turning(&hero, rules.Heroes)},
			{Label: "Line", Field: &line, Press: enter, Hint: "To join a friend, type the number under their map."},
			p.nameItem(),
		}...)
		if !inBrowser {
			items = append(items, ui.Item{Label: "Server", Field: &p.server})
		}
		if r.forgets() {
			items[0].Hint = forgetfulText()
		}
		return append(items, n.closing("Back", nil))
	}, func(s *ui.Sheet, menu *ui.Menu) {
		const middle = besideLeft + besideWidth/2
		menu.Rows = 9
		top := max((ui.Height-menu.Height())/2+30, 90)
		drawHeading(s, "Open world", "One map and one story, shared with everyone.", p.profileNote(), paint.V(middle, top-62), besideWidth)
		menu.Draw(s, paint.V(besideLeft, top), besideWidth)
		drawMoveList(s, c, hero, 0, 1, 0)
	})
}

// parseLine reads a line's number, which may be written as the HUD shows it, or in
// the wide digits of an input method. A blank is 0, for any line.
func parseLine(text string) (int, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0, nil
	}
	digits := strings.Map(func(r rune) rune {
		if r >= '０' && r <= '９' {
			return r - '０' + '0'
		}
		return r
	}, strings.TrimPrefix(strings.ToLower(text), "line"))
	line, err := strconv.Atoi(strings.TrimSpace(digits))
	if err != nil || line < 1 || line > lobby.MaxLine {
		return 0, fmt.Errorf("there is no line %q: give a number from 1 to %d", text, lobby.MaxLine)
	}
	return line, nil
}

// The place of a menu that has the menuCard beside it.
const besideLeft, besideWidth = 70, 370

// worldWait is the wait on the way into the open world, and on the way out.
type worldWait struct {
	nav   *nav
	visit *visit
	menu  ui.Menu
}

func (w *worldWait) name() string {
	if w.visit.leaving {
		return "world-leaving"
	}
	return "world-entering"
}

func (w *worldWait) update(in *ui.Input) {
	if !w.visit.leaving {
		w.nav.run(&w.menu, in, w.nav.asking(outOfWorld), ui.Item{Label: "Cancel", Press: w.nav.asking(outOfWorld)})
	}
}

func (w *worldWait) draw(s *ui.Sheet) {
	panel, heading, note := areaAt(220, 150, 520, 240), "Entering the world", w.visit.view.Server
	if w.visit.hosting() {
		note = "On this computer"
	}
	if w.visit.leaving {
		s.Dim(0.6)
		panel.size.Y, heading, note = 186, "Leaving the world", "Saving your hero"
	}
	middle := panel.size.X / 2
	panel.panel(s)
	drawSpinner(s, panel.at(middle, 50))
	s.Say(heading, panel.at(middle, 110), ui.Centred(ui.Heading))
	sayWithin(s, note, panel.at(middle, 150), panel.size.X-40, ui.Centred(ui.Tinted(ui.Body, paint.Gold)))
	if !w.visit.leaving {
		w.menu.Draw(s, panel.at(middle-120, 178), 240)
	}
}
