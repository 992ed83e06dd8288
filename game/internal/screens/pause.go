package screens

import (
	"slices"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
)

// pause is the menu over a fight. It stops only an offline one.
type pause struct {
	nav      *nav
	match    *match
	controls *controls.Controls
	chat     *chat // nil offline
	prefs    *prefs
	stats    *statsPanel

	menu ui.Menu
	page int // of the card: each player's moves, and then the controls
}

func (p *pause) name() string { return "pause" }

func (p *pause) update(in *ui.Input) {
	n := p.nav
	if p.match.decided() {
		n.back()
		return
	}
	items := append([]ui.Item{{Label: "Resume", Press: n.back}}, seatOffer(n, p.match)...)
	if pages := p.heroes(); len(pages) > 0 {
		p.page = min(p.page, len(pages))
		shown := "Controls"
		if p.page < len(pages) {
			shown = pages[p.page].Table().Name
		}
		items = append(items, ui.Item{Label: "Show", Value: shown, Turn: turning(&p.page, len(pages)+1)})
	}
	if p.match.online && p.match.players.Local != 0 {
		items = append(items, delayItem(p.prefs))
	}
	if p.match.online {
		items = append(items, p.chat.item(in.Device, true), copyItem(n, p.match.view.Invitation))
	}
	items = append(items, p.stats.item(in.Device), ui.Item{Label: "Settings", Press: n.asking(toSettings)})
	if p.match.desync != "" {
		items = append(items, ui.Item{Label: "Desync report", Press: func() { n.push(reportCard(n, p.match.desync)) }})
	}
	leave := n.asking(outOfMatch)
	if p.match.forfeits() {
		leave = p.match.goBack // to the room, which shows the new rating
	} else if p.match.online {
		items = append(items, ui.Item{Label: "Back to room", Press: p.match.goBack})
	}
	p.menu.Rows = 9
	n.run(&p.menu, in, n.back, append(items, ui.Item{Label: "Leave the match", Press: quitting(n, p.match, leave)})...)
}

// heroes returns those of this machine's players, once the draft is over.
func (p *pause) heroes() (heroes []rules.HeroID) {
	if p.match.drafting() {
		return nil
	}
	for seat := range p.match.players.Local.All() {
		heroes = append(heroes, p.match.view.Current.Fighters[seat].Hero)
	}
	return heroes
}

func (p *pause) draw(s *ui.Sheet) {
	const margin, width = besideLeft, besideWidth
	s.Dim(0.82)
	left := float32(margin)
	switch heroes := p.heroes(); {
	case p.page < len(heroes):
		seat := slices.Collect(p.match.players.Local.All())[p.page]
		drawMoveList(s, p.controls, heroes[p.page], p.page, len(heroes), int(p.match.view.Current.Team(seat)))
	case p.match.players.Local != 0:
		drawControls(s, p.controls, paint.V(ui.Width-margin-controlsSize.X, (ui.Height-controlsSize.Y)/2), p.match.players.Local.Len())
	default:
		left = (ui.Width - width) / 2
	}
	top := (ui.Height-p.menu.Height())/2 + 27
	heading, note := "Paused", ""
	if p.match.online {
		heading, note = "Room "+p.match.view.Code, "An online match does not pause."
	}
	drawHeading(s, heading, note, p.match.countdown(), paint.V(left+width/2, top-60), width+2*margin-20)
	p.menu.Draw(s, paint.V(left, top), width)
}
