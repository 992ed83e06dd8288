package screens

import (
	"fmt"
	"strconv"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

// worldMenu is the menu over the open world, which goes on beneath it.
type worldMenu struct {
	nav      *nav
	visit    *visit
	controls *controls.Controls
	chat     *chat
	recovery *recovery
	stats    *statsPanel

	menu ui.Menu
	page int
}

// worldPage is a card that the menu can show.
type worldPage struct {
	name string
	draw func(*worldMenu, *ui.Sheet)
}

var worldPages = []worldPage{
	{"Players", (*worldMenu).drawPlayers},
	{"Story", (*worldMenu).drawStory},
	{"Moves", func(m *worldMenu, s *ui.Sheet) { drawMoveList(s, m.controls, m.visit.view.World.Hero.Hero, 0, 1, 0) }},
	{"Controls", func(m *worldMenu, s *ui.Sheet) {
		drawControls(s, m.controls, menuCard.middle().Sub(controlsSize.Mul(0.5)), 1)
	}},
}

var zonePages = append([]worldPage{
	{"Round", func(m *worldMenu, s *ui.Sheet) { m.visit.scene.Scoreboard(&s.Canvas, menuCard.corner, menuCard.size) }},
	worldPages[0],
}, worldPages[2:]...)

func (m *worldMenu) pages() []worldPage {
	if m.visit.inZone() {
		return zonePages
	}
	return worldPages
}

func (m *worldMenu) name() string { return "world-menu" }

func (m *worldMenu) update(in *ui.Input) {
	n := m.nav
	items := []ui.Item{{Label: "Resume", Press: n.back}}
	if !m.visit.inZone() {
		bag := ui.Item{Label: "Bag", Hint: "Use an item, or give it to a friend.", Press: func() { n.push(newBag(n, m.visit)) }}
		items = append(items, bag, m.visit.companionItem())
	}
	items = append(items, ui.Item{Label: "Show", Value: m.pages()[m.page].name, Turn: turning(&m.page, len(m.pages()))})
	if m.visit.view.Hosted {
		items = append(items, ui.Item{Label: "Invite friends", Hint: "The code, the link, and who is here.", Press: func() { n.push(newInvitations(n, m.visit)) }})
	} else {
		items = append(items, recoveryOffer(n, m.recovery, true)...)
	}
	items = append(items, m.chat.item(in.Device, true), m.stats.item(in.Device))
	for i, sw := range netSwitches {
		if m.stats.shown {
			items = append(items, ui.Item{Label: sw.label, Value: onOff(m.visit.switchOn(i)), Hint: sw.about, Turn: func(int) { m.visit.flip(i) }})
		}
	}
	m.menu.Rows = 9
	promise := "You come back to this place, as you are now."
	if m.visit.inZone() {
		promise = "You give up this round, and keep your wins."
	} else if m.visit.stallText() != "" {
		promise = "You may come back as you were last saved."
	}
	leave := n.asking(outOfWorld)
	if m.visit.hosting() && len(m.visit.view.World.Members) > 1 {
		leave = func() {
			question{"Close the world?", "Your guests leave with you. They keep their heroes.", "Keep playing", "Close the world", n.asking(outOfWorld), nil}.ask(n)
		}
	}
	n.run(&m.menu, in, n.back, append(items,
		ui.Item{Label: "Settings", Press: n.asking(toSettings)},
		ui.Item{Label: "Leave the world", Hint: promise, Press: leave},
	)...)
}

func (m *worldMenu) draw(s *ui.Sheet) {
	const middle, top = besideLeft + besideWidth/2, 90
	s.Dim(0.82)
	drawHeading(s, m.visit.heading(), "The world does not pause.", m.visit.stallText(), paint.V(middle, top-60), besideWidth)
	m.menu.Draw(s, paint.V(besideLeft, top), besideWidth)
	m.pages()[m.page].draw(m, s)
}

// drawPlayers lists the whole line by experience, in two columns if it takes them.
func (m *worldMenu) drawPlayers(s *ui.Sheet) {
	const rows = world.MaxPlayers / 2
	here, p := m.visit.view.World, areaAt(menuCard.corner.X, 40, menuCard.size.X, 460)
	p.panel(s)
	s.Say(fmt.Sprintf("Players: %d of %d", len(here.Members), m.visit.places()), p.at(16, 26), ui.Tinted(ui.Strong, paint.Gold))
	scores := "Level and experience"
	if m.visit.inZone() {
		scores = "Rounds won"
	}
	s.Text(scores, p.at(p.size.X-16, 26), rightAligned(ui.Small))
	width, pitch, size := p.size.X, min(390/float32(max(len(here.Members), 1)), 30), float32(17)
	if len(here.Members) > rows {
		width, pitch, size = width/2, 390.0/rows, 14
	}
	for i, member := range draw.Ranking(nil, here.Members) {
		at, style := p.at(18+(width-8)*float32(i/rows), 62+pitch*float32(i%rows)), paint.Style{Size: size, Color: paint.Paper}
		if member.ID == here.Self {
			style.Font, style.Color = paint.Bold, paint.Gold
		} else if member.Away {
			style.Color = paint.Paper.Fade(0.45)
		}
		s.Text(strconv.Itoa(i+1), at.Add(paint.V(14, 0)), rightAligned(style))
		s.Say(s.Shorten(member.Name, width-128, style), at.Add(paint.V(21, 0)), style)
		if !m.visit.inZone() {
			s.Text(strconv.Itoa(wilds.Level(member.Score)), at.Add(paint.V(width-86, 0)), rightAligned(style))
		}
		score := strconv.Itoa(int(member.Score))
		s.Text(score, at.Add(paint.V(width-32, 0)), rightAligned(fitted(s, score, 50, style)))
	}
}

// drawStory tells the chapter, and what the player has done in it all.
func (m *worldMenu) drawStory(s *ui.Sheet) {
	hero, p := &m.visit.view.World.Hero, menuCard
	chapter, width := hero.News.Chapter.Table(), p.size.X-40
	p.panel(s)
	s.Say(fmt.Sprintf("Chapter %d of %d", hero.News.Chapter+1, wilds.Chapters), p.at(20, 26), ui.Tinted(ui.Small, paint.Gold))
	s.Say(chapter.Title, p.at(20, 56), paint.Style{Font: paint.Display, Size: 28, Color: paint.Paper})
	s.Paragraph(chapter.Text, p.at(20, 94), width, paint.Style{Size: 17, Color: paint.Paper})

	rows := [][2]string{{"In this chapter", chapter.Change}, {"Slain on all lines", fmt.Sprint(hero.News.Slain)}}
	if m.visit.view.Hosted {
		rows[1][0] = "Slain in this world"
	}
	if next := hero.News.Chapter + 1; next < wilds.Chapters {
		rows = append(rows, [2]string{"Next chapter at", fmt.Sprint(next.Table().From)})
	}
	rows = append(rows, [2]string{"Your monsters", fmt.Sprint(hero.Kills)}, [2]string{"Your bosses", fmt.Sprint(hero.Bosses)})
	if hero.Temper < wilds.MaxTemper {
		rows = append(rows, [2]string{"The camp's smith asks", fmt.Sprint(hero.TemperPrice(), " coins")})
	}
	for i, row := range rows {
		y := 186 + 31*float32(i)
		s.Rect(p.at(20, y-16), paint.V(width, 1), paint.White.Fade(0.12))
		s.Say(row[0], p.at(20, y), ui.Small)
		s.Say(row[1], p.at(20+width, y), paint.Style{Font: paint.Bold, Size: 16, Color: paint.Paper, Align: paint.Right})
	}
}
