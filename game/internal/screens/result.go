package screens

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim"
)

// result shows how a match ended. It reads the confirmed state alone.
type result struct {
	*match
	menu  ui.Menu
	asked bool
}

func (r *result) name() string { return "result" }

func (r *result) update(in *ui.Input) {
	if !r.decided() {
		r.app.back()
		return
	}
	// The vote travels in the inputs, and is pressed until it is confirmed.
	undecided := r.view.Status.Local &^ r.view.Confirmed.Rematch
	if r.asked {
		for seat := range undecided.All() {
			r.pads[seat].hold(0, rules.Confirm)
		}
	}
	var items []ui.Item
	if r.view.Status.Local != 0 {
		items = append(items, ui.Item{Label: "Rematch", Press: func() { r.asked = true }})
	}
	in.Loose = 0 // a player may still be holding the fight's keys
	r.app.run(&r.menu, in, r.leave, append(items, ui.Item{Label: "Leave", Press: r.leave})...)
}

func teamSeats(s *rules.State, team rules.Team) (seats sim.SeatSet) {
	for seat := range s.Seats().All() {
		if s.Team(seat) == team {
			seats |= sim.SeatsOf(seat)
		}
	}
	return seats
}

func verdict(s *rules.State, roster *draw.Roster) string {
	winners := teamSeats(s, s.Last.Winner)
	switch {
	case winners == 0:
		return "A draw"
	case winners.Len() > 1:
		return names(roster, winners) + " win"
	}
	return names(roster, winners) + " wins"
}

func rematchText(s *rules.State, roster *draw.Roster) string {
	missing := s.Seats() &^ s.Absent &^ s.Rematch
	switch {
	case missing == 0:
		return "Get ready…"
	case s.Rematch&^s.Absent == 0:
		return ""
	case missing&roster.Local != 0:
		return "Rematch offered by " + names(roster, s.Rematch&^s.Absent)
	}
	return "Waiting for " + names(roster, missing) + " to accept a rematch"
}

// columns are the figures of a result.
var columns = [...]struct {
	label string
	of    func(*rules.Figures) uint32
}{
	{"Damage", func(f *rules.Figures) uint32 { return f.Dealt }},
	{"Taken", func(f *rules.Figures) uint32 { return f.Taken }},
	{"Hits", func(f *rules.Figures) uint32 { return uint32(f.Hits) }},
	{"Combo", func(f *rules.Figures) uint32 { return uint32(f.BestCombo) }},
	{"Blocks", func(f *rules.Figures) uint32 { return uint32(f.Blocks) }},
	{"K.O.", func(f *rules.Figures) uint32 { return uint32(f.KnockOuts) }},
	{"Falls", func(f *rules.Figures) uint32 { return uint32(f.Falls) }},
}

func columnX(i int) float32 { return 396 + 68*float32(i) }

func (r *result) draw(s *ui.Sheet) {
	const width, pitch = 872, 52
	const footer = 38 // is left to the notices
	state := r.view.Confirmed
	last := &state.Last
	table := pitch * float32(len(state.InPlay()))
	height := 150 + table + r.menu.Height()
	p := areaAt((ui.Width-width)/2, (ui.Height-footer-height)/2, width, height)
	s.Dim(0.7)
	p.fill(s, 12, paint.Ink.Fade(0.95))
	heading := ui.Centred(ui.Tinted(ui.Heading, paint.TeamColor(int(last.Winner))))
	sayWithin(s, verdict(state, &r.roster), p.at(width/2, 36), width-30, heading)
	score := fmt.Sprintf("%d – %d", max(last.Wins[0], last.Wins[1]), min(last.Wins[0], last.Wins[1]))
	s.Say(score, p.at(width/2, 72), ui.Centred(ui.Strong))
	s.Say(state.Mode.Table().Title+"  ·  "+state.Map.Table().Name, p.at(24, 98), ui.Tinted(ui.Small, paint.Gold))
	for i, column := range columns {
		s.Text(column.label, p.at(16+columnX(i), 98), ui.Centred(ui.Small))
	}
	for seat := range state.Seats().All() {
		r.drawRow(s, seat, area{p.at(16, 112+pitch*float32(seat)), paint.V(width-32, pitch-4)})
	}

	note := cmp.Or(r.countdown(), rematchText(state, &r.roster))
	s.Paragraph(note, p.at(width/2, 124+table), width-40, ui.Centred(ui.Tinted(ui.Small, paint.Gold)))
	r.menu.Draw(s, p.at(width/2-150, 142+table), 300)
}

func (r *result) drawRow(s *ui.Sheet, seat sim.Seat, row area) {
	state := r.view.Confirmed
	team, y := int(state.Team(seat)), row.size.Y/2
	ground := paint.White.Fade(0.07)
	if state.Team(seat) == state.Last.Winner {
		ground = paint.TeamColor(team).Fade(0.18)
	}
	row.fill(s, 8, ground)
	s.TeamMark(team, row.at(18, y), 7, paint.TeamColor(team))
	x := float32(36)
	var lineup []string
	for _, hero := range state.Draft.Lineups[seat][:state.Draft.Picks[seat]] {
		draw.Face(&s.Canvas, hero, team, row.at(x+19, y), 19)
		lineup, x = append(lineup, hero.Table().Name), x+42
	}
	x += 6
	room := columnX(0) - 36 - x
	sayWithin(s, names(&r.roster, sim.SeatsOf(seat)), row.at(x, y-10), room, ui.Strong)
	heroes := strings.Join(lineup, ", ")
	if isBoss(state.Mode.Table(), seat) {
		heroes = "Boss"
	} else if r.roster.AI(state, seat) {
		heroes += "  ·  AI"
	}
	sayWithin(s, heroes, row.at(x, y+11), room, ui.Small)
	for i, column := range columns {
		s.Say(fmt.Sprint(column.of(&state.Last.Figures[seat])), row.at(columnX(i), y), ui.Centred(ui.Body))
	}
}
