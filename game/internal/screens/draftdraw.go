package screens

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim"
)

// The parts of the draft's page.
var (
	draftMenuButton = areaAt(12, 6, 104, 54)
	teamPanels      = [rules.Teams]area{areaAt(12, 68, 168, 268), areaAt(780, 68, 168, 268)}
	detailPanel     = areaAt(190, 68, 580, 268)
	takeButton      = areaAt(202, 268, 168, 58)
	cardRow         = areaAt(12, 372, 936, 128)
)

// verbs words each kind of turn: on its button, and after "is" or "are".
var verbs = [...]struct{ button, order, doing string }{
	rules.Pick: {"Pick", "pick a hero", "picking"},
	rules.Ban:  {"Ban", "ban a hero", "banning"},
	rules.Vote: {"Vote for", "vote for a map", "voting"},
}

// seconds is the clock of the figures and maps that a menu shows.
func seconds(state *rules.State) float64 { return float64(uint32(state.Ticks)) / rules.TickRate }

func (d *draft) cardArea(card int) area {
	const gap = 8
	pitch := (cardRow.size.X + gap) / float32(d.cards())
	return area{cardRow.at(pitch*float32(card), 0), paint.V(pitch-gap, cardRow.size.Y)}
}

func (d *draft) cardName(card int) string {
	if d.voting {
		return rules.MapID(card).Table().Name
	}
	return rules.HeroID(card).Table().Name
}

func (d *draft) draw(s *ui.Sheet) {
	state := d.match.view.Current
	s.Gradient(s.Margin.Mul(-1), s.Margin.Mul(2).Add(paint.V(ui.Width, ui.Height)), paint.RGB(0x2a1f52), paint.RGB(0x171030))
	if s.Device != ui.Touch { // which has a button of its own
		drawButton(s, draftMenuButton, "Menu", false)
	}
	if state.Fill > 0 {
		d.drawCrowd(s)
	} else {
		d.drawTeam(s, 0)
		d.drawTeam(s, 1)
	}
	detailPanel.panel(s)
	if turn, choosing := state.Turn(); choosing && turn.Seats&^state.Vacant != 0 {
		turn.Seats &^= state.Vacant
		d.drawTurn(s, turn)
	} else {
		d.drawReveal(s)
	}
	drawWait(s, d.match)
}

func (d *draft) drawTurn(s *ui.Sheet, turn rules.Turn) {
	state, shown := d.match.view.Current, d.cursors[d.latest]
	heading, color := d.headline(turn)
	sayWithin(s, heading, paint.V(ui.Width/2, 34), 680, paint.Style{Font: paint.Display, Size: 30, Color: color, Align: paint.Centre, Shadow: paint.Ink})
	drawTimer(s, paint.V(918, 33), rules.TurnTicks-min(int(state.PhaseAge), rules.TurnTicks))

	team := 0
	if d.match.players.Local.Has(shown.seat) {
		team = int(state.Team(shown.seat))
	} else if turn.Seats != 0 { // a spectator sees the colours of whoever chooses
		team = int(state.Team(turn.Seats.First()))
	}
	s.Focus = d.cardName(shown.card)
	if d.voting {
		drawMapDetail(s, rules.MapID(shown.card), "The map is drawn from the votes.", seconds(state))
	} else {
		d.drawHeroDetail(s, rules.HeroID(shown.card), team)
	}
	if turn.Seats.Has(shown.seat) {
		drawButton(s, takeButton, verbs[turn.Kind].button+" "+s.Focus, true)
	}
	for card := range d.cards() {
		d.drawCard(s, card, team, card == shown.card)
	}
	d.drawCursors(s, turn)
	if !d.stats.shown { // whose line is in the same place
		s.Text(d.help(turn), paint.V(ui.Width/2, 521), ui.Centred(ui.Small))
	}
}

var draftHelp = [...]string{
	ui.Keyboard: "← → and Enter, or click a card",
	ui.Gamepad:  "Left and right, and then A",
	ui.Touch:    "Tap the gold button, or another card to read it first",
}

func (d *draft) help(turn rules.Turn) string {
	players := d.match.players.Local.Len()
	switch {
	case players == 0:
		return "Watching"
	case turn.Seats&d.match.players.Local == 0:
		return "You can read the cards while you wait"
	case players == 1 || d.controls.Device == ui.Touch:
		return draftHelp[d.controls.Device]
	}
	var parts []string
	for i, c := range d.cursors {
		parts = append(parts, fmt.Sprintf("%s: %s %s to move, %s to take", d.match.players.names(sim.SeatsOf(c.seat)),
			capOf(d.controls, rules.Left, i, players), capOf(d.controls, rules.Right, i, players), capOf(d.controls, rules.Light, i, players)))
	}
	return strings.Join(parts, "     ·     ")
}

// headline says whose turn it is.
func (d *draft) headline(turn rules.Turn) (string, paint.Color) {
	verb, own := verbs[turn.Kind], turn.Seats&d.match.players.Local
	switch {
	case own != 0 && len(d.cursors) == 1:
		return "Your turn: " + verb.order, paint.Gold
	case own != 0:
		return d.match.players.names(own) + ": " + verb.order, paint.Gold
	}
	return d.match.players.subject(turn.Seats) + " " + verb.doing, paint.Paper
}

func drawTimer(s *ui.Sheet, centre paint.Vec, ticksLeft int) {
	color := paint.Paper
	if ticksLeft <= 5*rules.TickRate {
		color = paint.Red
	}
	s.Circle(centre, 27, paint.Ink)
	if ticksLeft > 0 {
		s.Arc(centre, 23, 4, -math.Pi/2, 2*math.Pi*float32(ticksLeft)/rules.TurnTicks, color)
	}
	s.Say(strconv.Itoa((ticksLeft+rules.TickRate-1)/rules.TickRate), centre, ui.Centred(ui.Tinted(ui.Strong, color)))
}

func (d *draft) drawHeroDetail(s *ui.Sheet, id rules.HeroID, team int) {
	const left, width = 196, 372
	hero, p := id.Table(), detailPanel
	s.Glow(p.at(96, 112), 92, draw.TeamColor(team).Fade(0.3))
	draw.Hero(&s.Canvas, id, team, p.at(96, 184), 136, seconds(d.match.view.Current))
	name := paint.Style{Font: paint.Display, Size: 28, Color: paint.Paper}
	s.Say(hero.Name, p.at(left, 26), name)
	s.Say(hero.Role, p.at(left+s.TextWidth(hero.Name, name)+14, 29), ui.Tinted(ui.Strong, paint.Gold))
	s.Paragraph(hero.About, p.at(left, 55), width, ui.Tinted(ui.Small, paint.Paper))
	drawMoves(s, d.controls, id, d.latest, d.match.players.Local.Len(), area{p.at(left, 90), paint.V(width, 172)})
}

func drawMapDetail(s *ui.Sheet, id rules.MapID, note string, seconds float64) {
	p := detailPanel
	draw.MapCard(&s.Canvas, id, p.at(12, 12), paint.V(316, 178), seconds)
	sayWithin(s, id.Table().Name, p.at(346, 34), 222, paint.Style{Font: paint.Display, Size: 28, Color: paint.Paper})
	s.Paragraph(id.Table().About+".", p.at(346, 74), 222, ui.Body)
	s.Paragraph(note, p.at(346, 158), 222, ui.Tinted(ui.Small, paint.Gold))
}

func (d *draft) drawCard(s *ui.Sheet, card, team int, focused bool) {
	state, r := d.match.view.Current, d.cardArea(card)
	ground := cardColor
	if focused {
		r.grown(3).fill(s, 12, paint.Gold)
		ground = cardColor.Mix(paint.Paper, 0.12)
	}
	r.fill(s, 9, ground)
	if d.voting {
		s.Keep(&d.stills[card], r.at(6, 6), paint.V(r.size.X-12, 90), func() {
			draw.MapCard(&s.Canvas, rules.MapID(card), paint.Vec{}, s.Size(), 0)
		})
	} else {
		draw.Hero(&s.Canvas, rules.HeroID(card), team, r.at(r.size.X/2, 99), 78, seconds(state))
	}
	sayWithin(s, d.cardName(card), r.at(r.size.X/2, 113), r.size.X-8, ui.Centred(ui.Strong))
	if d.open(card) {
		s.Offer(d.cardName(card), r.corner, r.size)
		return
	}
	label, color := "Taken", paint.Paper
	if state.Draft.Banned()>>card&1 != 0 {
		label, color = "Banned", paint.Red
	}
	r.fill(s, 9, paint.Ink.Fade(0.75))
	s.Say(label, r.at(r.size.X/2, 56), ui.Centred(ui.Tinted(ui.Strong, color)))
}

// drawCursors puts a tag over the card of each player here, and of each other
// seat that is choosing.
func (d *draft) drawCursors(s *ui.Sheet, turn rules.Turn) {
	var over [rules.Heroes + rules.HeroID(rules.Maps)]sim.SeatSet
	for seat := range (turn.Seats | d.match.players.Local).All() {
		if card, ok := d.pointedAt(seat); ok {
			over[card] |= sim.SeatsOf(seat)
		}
	}
	style := paint.Style{Font: paint.Bold, Size: 15, Color: paint.Ink, Align: paint.Centre}
	for card, seats := range over[:d.cards()] {
		r := d.cardArea(card)
		tag := area{r.at(0, -30), paint.V(r.size.X/float32(max(seats.Len(), 1)), 20)}
		for seat := range seats.All() {
			color := draw.TeamColor(int(d.match.view.Current.Team(seat)))
			if !turn.Seats.Has(seat) {
				color = color.Mix(cardColor, 0.4)
			}
			tag.fill(s, 6, color)
			tip := tag.at(tag.size.X/2, 26)
			s.Polygon(color, tip, tip.Add(paint.V(-7, -7)), tip.Add(paint.V(7, -7)))
			sayWithin(s, d.match.players.names(sim.SeatsOf(seat)), tag.middle(), tag.size.X-6, style)
			tag.corner.X += tag.size.X
		}
	}
}

// picksFor returns how many heroes a seat brings to a match.
func picksFor(mode *rules.Mode, seat sim.Seat) (n int) {
	for _, turn := range mode.Draft {
		if turn.Kind == rules.Pick && turn.Seats.Has(seat) {
			n++
		}
	}
	return max(n, 1) // a boss takes no turn
}

func (d *draft) drawTeam(s *ui.Sheet, team rules.Team) {
	state, p := d.match.view.Current, teamPanels[team]
	mode, color := state.Mode.Table(), draw.TeamColor(int(team))
	turn, _ := state.Turn()
	p.panel(s)
	y := float32(8)
	for seat := range mode.SeatsOf(team).All() {
		picks := picksFor(mode, seat)
		block := area{p.at(6, y), paint.V(p.size.X-12, 32+46*float32(picks))}
		if turn.Seats.Has(seat) {
			block.fill(s, 8, color.Fade(0.22))
		}
		s.TeamMark(int(team), block.at(14, 16), 6, color)
		name := d.match.players.names(sim.SeatsOf(seat))
		if mode.IsBoss(seat) {
			name = "Boss"
		}
		sayWithin(s, name, block.at(28, 16), block.size.X-32, ui.Tinted(ui.Strong, color))
		for i := range picks {
			at := block.at(27, 52+46*float32(i))
			s.Circle(at, 21, cardColor)
			if i >= int(state.Draft.Picks[seat]) {
				s.Text("?", at, ui.Centred(ui.Small))
				continue
			}
			hero := state.Draft.Lineups[seat][i]
			draw.Face(&s.Canvas, hero, int(team), at, 20)
			sayWithin(s, hero.Table().Name, at.Add(paint.V(29, 0)), 96, ui.Body)
		}
		y += block.size.Y + 6
	}

	seat := mode.SeatsOf(team).First()
	voted := mode.Votes() && (int(state.Draft.Step) == len(mode.Draft) || turn.Kind == rules.Vote && !turn.Seats.Has(seat))
	if !mode.Votes() && y < p.size.Y/2 && state.Draft.Picks[seat] > 0 { // a lone hero has room to stand
		draw.Hero(&s.Canvas, state.Draft.Lineups[seat][0], int(team), p.at(p.size.X/2, p.size.Y-16), 112, seconds(state))
	}
	if voted {
		vote := state.Draft.Votes[seat]
		s.Text("Votes for", p.at(12, 136), ui.Small)
		draw.MapCard(&s.Canvas, vote, p.at(12, 150), paint.V(144, 81), seconds(state))
		sayWithin(s, vote.Table().Name, p.at(12, 248), 144, ui.Body)
	}
	if hero, ok := d.banOf(team); ok {
		at := p.at(33, p.size.Y-32)
		draw.Face(&s.Canvas, hero, int(team), at, 20)
		s.Ring(at, 20, 3, paint.Red)
		s.Line(at.Add(paint.V(-14, 14)), at.Add(paint.V(14, -14)), 3, paint.Red)
		sayWithin(s, "Bans "+hero.Table().Name, at.Add(paint.V(29, 0)), 100, ui.Tinted(ui.Small, paint.Red))
	}
}

// drawCrowd lists the seats of a mode that has no two teams of heroes, on both panels in turn.
func (d *draft) drawCrowd(s *ui.Sheet) {
	state, n := d.match.view.Current, 0
	turn, _ := state.Turn()
	for _, p := range teamPanels {
		p.panel(s)
	}
	for seat := range state.OnStage().All() {
		p, team := teamPanels[n%2], int(state.Team(seat))
		block, color := area{p.at(6, 6+65*float32(n/2)), paint.V(p.size.X-12, 61)}, draw.TeamColor(team)
		n++
		if turn.Seats.Has(seat) {
			block.fill(s, 8, color.Fade(0.22))
		}
		sayWithin(s, d.match.players.names(sim.SeatsOf(seat)), block.at(54, 19), 98, ui.Tinted(ui.Strong, color))
		s.Circle(block.at(27, 30), 21, cardColor)
		if hero := state.Draft.Lineups[seat][0]; state.Draft.Picks[seat] > 0 {
			draw.Face(&s.Canvas, hero, team, block.at(27, 30), 20)
			sayWithin(s, hero.Table().Name, block.at(54, 43), 98, ui.Small)
		} else {
			s.Text("?", block.at(27, 30), ui.Centred(ui.Small))
		}
	}
}

// drawReveal shows the map, and who will meet on it.
func (d *draft) drawReveal(s *ui.Sheet) {
	state := d.match.view.Current
	mode, note := state.Mode.Table(), ""
	if mode.Votes() {
		note = "Drawn from the votes."
	}
	s.Say("Get ready", paint.V(ui.Width/2, 34), ui.Centred(ui.Heading))
	drawMapDetail(s, state.Map, note, seconds(state))
	s.Say(fmt.Sprintf("%s  ·  %s", mode.Title, limitText(&state.Options)), detailPanel.at(12, 218), ui.Tinted(ui.Strong, paint.Gold))
	sayWithin(s, mode.About, detailPanel.at(12, 245), detailPanel.size.X-24, ui.Small)
	if heroes := state.OnStage(); state.Fill > 0 {
		x := ui.Width/2 - 56*float32(heroes.Len()-1)
		for seat := range heroes.All() {
			draw.Hero(&s.Canvas, state.Draft.Lineups[seat][0], int(state.Team(seat)), paint.V(x, 504), 112, seconds(state))
			x += 112
		}
		return
	}
	s.Text("VS", paint.V(ui.Width/2, 440), ui.Centred(ui.Tinted(ui.Heading, paint.Gold)))
	away := [rules.Teams]float32{-130, 130}
	for seat := range state.Seats().All() {
		team := state.Team(seat)
		for _, hero := range state.Draft.Lineups[seat][:state.Draft.Picks[seat]] {
			draw.Hero(&s.Canvas, hero, int(team), paint.V(ui.Width/2+away[team], 504), 124, seconds(state))
			away[team] += float32(2*int(team)-1) * 135
		}
	}
}
