package screens

import (
	"fmt"
	"slices"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim"
)

// timeLimits are a round's lengths on offer, in seconds.
var timeLimits = []uint16{rules.MinSeconds, 30, 45, 60, 90, 120, 180, 240, rules.MaxSeconds}

// choices are a match's options while a menu edits them. What the player has chosen
// outlasts a mode that has no use for it, since the way to one mode leads through others.
type choices struct {
	rules.Options
	ownTime, ownMap bool // else the mode's time limit, and a random map
}

func choicesOf(o rules.Options) choices {
	return choices{o, o.Seconds != o.Mode.Table().Seconds, o.FixedMap}
}

// items returns a menu of the options, which begins with the button that uses them.
func (c *choices) items(first ui.Item) []ui.Item {
	o := &c.Options
	items := []ui.Item{
		first,
		{Label: "Mode", Value: c.Mode.Table().Title, Turn: func(step int) {
			turning(&c.Mode, rules.Modes)(step)
			c.FixedMap = c.ownMap && !c.Mode.Table().Votes()
			c.Fill, c.Skipped = c.Mode.Table().Fill, 0
			if !c.ownTime {
				c.Seconds = c.Mode.Table().Seconds
			}
		}},
		{Label: "AI level", Value: o.Levels[0].Table().Name, Turn: func(step int) {
			setLevel(o, rules.LevelID(turn(int(o.Levels[0]), step, int(rules.Levels))))
		}},
		{Label: "Time limit", Value: fmt.Sprint(o.Seconds, " s"), Hint: "Of a round. Sudden death follows it.", Turn: func(step int) {
			o.Seconds = timeLimits[turn(max(slices.Index(timeLimits, o.Seconds), 0), step, len(timeLimits))]
			c.ownTime = true
		}},
		{Label: "Map", Value: mapText(o), Turn: func(step int) {
			choice := rules.Maps // random
			if o.FixedMap {
				choice = o.ChosenMap
			}
			choice = rules.MapID(turn(int(choice), step, int(rules.Maps)+1))
			o.FixedMap, o.ChosenMap = choice < rules.Maps, choice%rules.Maps
			c.ownMap = o.FixedMap
		}},
	}
	mode := o.Mode.Table()
	if mode.Waves {
		items[3].Hint = "Of the whole match. Outlast it to win."
	}
	if mode.Votes() {
		mapItem := &items[len(items)-1]
		mapItem.Turn, mapItem.Hint = func(int) {}, "In this mode the players vote for it."
	}
	if least := mode.LeastFill(); mode.Fill > 0 {
		items = append(items, ui.Item{Label: "AI fills up to", Value: fmt.Sprint(o.Fill), Hint: "The AI takes empty seats until there are so many heroes.", Turn: func(step int) {
			o.Fill = uint8(least + turn(int(o.Fill)-least, step, mode.Drafters()-least+1))
		}})
	}
	return items
}

func setLevel(o *rules.Options, level rules.LevelID) {
	for seat := range o.Levels {
		o.Levels[seat] = level
	}
}

// seatLine is what a plan says of one seat.
type seatLine struct {
	name, note string
	open       bool
}

// aiLine describes a seat that no person plays.
func aiLine(o *rules.Options, seat sim.Seat) seatLine {
	mode, level := o.Mode.Table(), o.Levels[seat].Table().Name
	if mode.IsBoss(seat) {
		return seatLine{name: "Boss", note: level + " AI"}
	}
	return seatLine{name: botName(seat, false), note: level + " AI"}
}

// planPanel is where a menu on the left has its plan.
var planPanel = areaAt(500, 60, 400, 420)

// drawPlan describes a match that has yet to begin.
func drawPlan(s *ui.Sheet, o *rules.Options, line func(sim.Seat) seatLine) {
	p, mode := planPanel, o.Mode.Table()
	width := p.size.X - 40
	p.panel(s)
	s.Say(mode.Title, p.at(20, 30), paint.Style{Font: paint.Display, Size: 28, Color: paint.Gold})
	s.Paragraph(mode.About, p.at(20, 62), width, ui.Tinted(ui.Small, paint.Paper))

	drawMapChoice(s, o, area{p.at(20, 102), paint.V(160, 90)})
	about := "Each match draws one"
	if o.FixedMap {
		about = o.ChosenMap.Table().About
	}
	if mode.Votes() {
		about = "Drawn from the votes"
	}
	s.Say(mapText(o), p.at(194, 114), ui.Strong)
	s.Paragraph(about, p.at(194, 138), width-174, ui.Small)
	s.Say(limitText(o), p.at(194, 184), ui.Tinted(ui.Small, paint.Gold))

	seats := listedSeats(mode)
	pitch := 208 / float32(max(seats.Len(), 4))
	for seat := range seats.All() {
		row, team, l := area{p.at(12, 206+pitch*float32(seat)), paint.V(p.size.X-24, pitch*23/26)}, int(mode.Teams[seat]), line(seat)
		y := row.size.Y / 2
		row.fill(s, 9, paint.White.Fade(0.07))
		s.TeamMark(team, row.at(22, y), min(9, y-5), draw.TeamColor(team))
		style := ui.Strong
		if l.open {
			style = ui.Tinted(ui.Body, paint.Paper.Fade(0.5))
		}
		sayWithin(s, l.name, row.at(44, y), row.size.X-70-s.TextWidth(l.note, ui.Small), style)
		if l.note != "" {
			s.Say(l.note, row.at(row.size.X-14, y), rightAligned(ui.Small))
		}
	}
}

// drawMapChoice draws the chosen map, or a question mark.
func drawMapChoice(s *ui.Sheet, o *rules.Options, picture area) {
	if o.FixedMap {
		draw.MapCard(&s.Canvas, o.ChosenMap, picture.corner, picture.size, s.Seconds)
		return
	}
	picture.fill(s, 8, cardColor)
	s.Text("?", picture.middle(), ui.Centred(ui.Heading))
}

// drawSetup draws a heading over a menu, with a plan beside them.
func drawSetup(s *ui.Sheet, heading string, menu *ui.Menu, o *rules.Options, line func(sim.Seat) seatLine) {
	const left, width = 60, 410
	top := max((ui.Height-menu.Height())/2+10, 66)
	s.Say(heading, paint.V(left+width/2, top-34), ui.Centred(ui.Heading))
	menu.Draw(s, paint.V(left, top), width)
	drawPlan(s, o, line)
}

// local is the choices for a match on this machine, which last from one to the next.
type local struct {
	nav     *nav
	prefs   *prefs
	options choices
	chosen  sim.SeatSet // for people, whether or not the mode has those seats
}

// newLocal returns the screen that sets up such a match.
func newLocal(n *nav, p *prefs) screen {
	l := &local{nav: n, prefs: p, options: choicesOf(rules.ModeID(0).Defaults()), chosen: sim.SeatsOf(0)}
	seats := ui.Item{Label: "Seats", Hint: "Put a person or the AI in each.", Press: func() { n.push(newForm(n, "seats", l.seatItems, l.look("Seats"))) }}
	return newForm(n, "local", func(*ui.Input) []ui.Item {
		items := l.options.items(ui.Item{Label: "Start", Press: n.asking(offlineRequest{l.options.Options, l.people()})})
		return append(slices.Insert(items, 2, seats), n.closing("Back", nil))
	}, l.look("Local match"))
}

// playable returns the seats that a person can take.
func (l *local) playable() sim.SeatSet { return 1<<l.options.Mode.Table().Drafters() - 1 }

func (l *local) people() sim.SeatSet { return l.chosen & l.playable() }

func (l *local) seatItems(*ui.Input) (items []ui.Item) {
	for seat := range l.playable().All() {
		who := "AI"
		if l.people().Has(seat) {
			who = "Person"
		}
		items = append(items, ui.Item{Label: fmt.Sprint("Seat ", seat+1), Value: who, Turn: func(int) {
			if people := l.people() ^ sim.SeatsOf(seat); people.Len() <= MaxPlayers {
				l.chosen = people
			} else {
				l.nav.notices.add(fmt.Sprintf("At most %d people can share a machine. Give another seat to the AI first.", MaxPlayers))
			}
		}})
	}
	return append(items, l.nav.closing("Done", nil))
}

func (l *local) line(seat sim.Seat) seatLine {
	people, line := l.people(), aiLine(&l.options.Options, seat)
	switch {
	case people.Has(seat):
		return seatLine{name: localNames(l.prefs.launch.Name, people)[seat]}
	case l.options.Unfilled(^people).Has(seat):
		return seatLine{name: "Empty", open: true}
	case l.options.Mode.Table().Seats == 2:
		line.name = botName(seat, people != 0)
	}
	return line
}

func (l *local) look(heading string) func(*ui.Sheet, *ui.Menu) {
	return func(s *ui.Sheet, menu *ui.Menu) { drawSetup(s, heading, menu, &l.options.Options, l.line) }
}
