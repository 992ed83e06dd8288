package screens

import (
	"cmp"
	"fmt"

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
	undecided := r.roster.Local &^ r.view.Confirmed.Rematch
	if r.asked {
		for seat := range undecided.All() {
			r.pads[seat].Observe(0, rules.Confirm)
		}
	}
	var items []ui.Item
	if r.roster.Local != 0 {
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

func (r *result) draw(s *ui.Sheet) {
	const width = 680
	state := r.view.Confirmed
	last := &state.Last
	table := 36 * float32(len(state.InPlay()))
	height := 196 + table + r.menu.Height()
	corner := paint.V((ui.Width-width)/2, (ui.Height-height)/2)
	s.Dim(0.6)
	s.Panel(corner, paint.V(width, height))
	heading := ui.Centred(ui.Tinted(ui.Heading, paint.TeamColor(int(last.Winner))))
	s.Say(s.Clip(verdict(state, &r.roster), width-30, heading), corner.Add(paint.V(width/2, 44)), heading)
	score := fmt.Sprintf("%d – %d", max(last.Wins[0], last.Wins[1]), min(last.Wins[0], last.Wins[1]))
	s.Say(score, corner.Add(paint.V(width/2, 84)), ui.Centred(ui.Strong))

	column := func(i int, y float32) paint.Vec { return corner.Add(paint.V(276+86*float32(i), y)) }
	for i, label := range [...]string{"Damage", "Hits", "Combo", "Blocks", "K.O."} {
		s.Text(label, column(i, 118), ui.Centred(ui.Small))
	}
	for seat := range state.Seats().All() {
		y, team, f := 148+36*float32(seat), int(state.Team(seat)), last.Figures[seat]
		s.RoundRect(corner.Add(paint.V(20, y-16)), paint.V(width-40, 32), 8, paint.White.Fade(0.07))
		s.TeamMark(team, corner.Add(paint.V(40, y)), 7, paint.TeamColor(team))
		name := s.Clip(names(&r.roster, sim.SeatsOf(seat)), 160, ui.Strong)
		s.Say(name, corner.Add(paint.V(58, y)), ui.Strong)
		if state.Absent.Has(seat) {
			s.Say("AI", corner.Add(paint.V(66+s.TextWidth(name, ui.Strong), y)), ui.Tinted(ui.Small, paint.Gold))
		}
		for i, n := range [...]uint32{f.Dealt, uint32(f.Hits), uint32(f.BestCombo), uint32(f.Blocks), uint32(f.KnockOuts)} {
			s.Text(fmt.Sprint(n), column(i, y), ui.Centred(ui.Body))
		}
	}

	note := cmp.Or(r.countdown(), rematchText(state, &r.roster))
	s.Paragraph(note, corner.Add(paint.V(width/2, 152+table)), width-40, ui.Centred(ui.Tinted(ui.Small, paint.Gold)))
	r.menu.Draw(s, corner.Add(paint.V(width/2-130, 178+table)), 260)
}
