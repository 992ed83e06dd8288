package screens

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim"
)

// figureColumn is one of the figures of a result.
type figureColumn struct {
	label string
	of    func(*rules.Figures) uint32
}

var (
	dealtColumn  = figureColumn{"Damage", func(f *rules.Figures) uint32 { return f.Dealt }}
	takenColumn  = figureColumn{"Taken", func(f *rules.Figures) uint32 { return f.Taken }}
	hitsColumn   = figureColumn{"Hits", func(f *rules.Figures) uint32 { return uint32(f.Hits) }}
	blocksColumn = figureColumn{"Blocks", func(f *rules.Figures) uint32 { return uint32(f.Blocks) }}
	koColumn     = figureColumn{"K.O.", func(f *rules.Figures) uint32 { return uint32(f.KnockOuts) }}

	teamColumns = []figureColumn{
		dealtColumn, takenColumn, hitsColumn, {"Combo", func(f *rules.Figures) uint32 { return uint32(f.BestCombo) }},
		blocksColumn, koColumn, {"Falls", func(f *rules.Figures) uint32 { return uint32(f.Falls) }},
	}
	wavesColumns = []figureColumn{
		{"Slain", func(f *rules.Figures) uint32 { return uint32(f.Slain) }}, dealtColumn, takenColumn, hitsColumn, blocksColumn,
		{"Revives", func(f *rules.Figures) uint32 { return uint32(f.Revives) }}, {"Downed", func(f *rules.Figures) uint32 { return uint32(f.Downs) }},
	}
	lastColumns = []figureColumn{dealtColumn, takenColumn, hitsColumn, koColumn, {"Seconds", func(f *rules.Figures) uint32 { return uint32(f.Lasted) }}}
)

// scoreboard is what a result shows of a match.
type scoreboard struct {
	score   string
	seats   []sim.Seat // in the order of the rows
	columns []figureColumn
	width   float32
}

const resultWidth = 872

func scoreboardOf(state *rules.State) scoreboard {
	mode, last := state.Mode.Table(), &state.Last
	b := scoreboard{columns: teamColumns, width: resultWidth - 32}
	for seat := range listedSeats(mode).All() {
		if !state.Vacant.Has(seat) || last.Figures[seat] != (rules.Figures{}) { // who has left keeps a row
			b.seats = append(b.seats, seat)
		}
	}
	switch {
	case mode.Waves:
		b.columns, b.score = wavesColumns, fmt.Sprintf("Wave %d, after %s", state.Round, clockText(sim.Frame(state.Fought())))
		slices.SortStableFunc(b.seats, func(x, y sim.Seat) int { return cmp.Compare(last.Figures[y].Slain, last.Figures[x].Slain) })
	case mode.FreeForAll(): // whose rows leave the menu no room below them
		b.columns, b.width, b.score = lastColumns, 564, fmt.Sprint(len(b.seats), " fought")
		slices.SortStableFunc(b.seats, func(x, y sim.Seat) int { return cmp.Compare(last.Figures[x].Place, last.Figures[y].Place) })
	default:
		b.score = fmt.Sprintf("%d – %d", max(last.Wins[0], last.Wins[1]), min(last.Wins[0], last.Wins[1]))
	}
	return b
}

func (b *scoreboard) columnX(i int) float32 { return b.width - 36 - 68*float32(len(b.columns)-1-i) }

func (r *result) draw(s *ui.Sheet) {
	const width = resultWidth
	const footer = 38 // is left to the notices
	state := r.match.view.Confirmed
	b, beside := scoreboardOf(state), state.Mode.Table().FreeForAll()
	seats, below := float32(len(b.seats)), r.menu.Height()
	if beside {
		below = 0
	}
	pitch := min(max((ui.Height-footer-150-below)/seats, 44), 52)
	table := pitch * seats
	height := min(150+max(table+below, r.menu.Height()), ui.Height-footer)
	p := areaAt((ui.Width-width)/2, (ui.Height-footer-height)/2, width, height)
	s.Dim(0.7)
	p.fill(s, 12, paint.Ink.Fade(0.95))
	heading := ui.Centred(ui.Tinted(ui.Heading, draw.TeamColor(int(state.Last.Winner))))
	sayWithin(s, verdict(state, &r.match.players), p.at(width/2, 36), width-30, heading)
	s.Say(b.score, p.at(width/2, 72), ui.Centred(ui.Strong))
	sayWithin(s, state.Mode.Table().Title+"  ·  "+state.Map.Table().Name, p.at(24, 98), b.columnX(0)-40, ui.Tinted(ui.Small, paint.Gold))
	for i, column := range b.columns {
		s.Text(column.label, p.at(16+b.columnX(i), 98), ui.Centred(ui.Small))
	}
	for row, seat := range b.seats {
		r.drawRow(s, &b, seat, area{p.at(16, 112+pitch*float32(row)), paint.V(b.width, pitch-4)})
	}

	noteStyle := ui.Centred(ui.Tinted(ui.Small, paint.Gold))
	if beside {
		sayWithin(s, r.note(), p.at(width/2, height-22), width-40, noteStyle)
		r.menu.Draw(s, p.at(b.width+28, 112), width-b.width-44)
		return
	}
	sayWithin(s, r.note(), p.at(width/2, 124+table), width-40, noteStyle)
	r.menu.Draw(s, p.at(width/2-150, 142+table), 300)
}

func (r *result) drawRow(s *ui.Sheet, b *scoreboard, seat sim.Seat, row area) {
	state := r.match.view.Confirmed
	team, y := int(state.Team(seat)), row.size.Y/2
	ground := paint.White.Fade(0.07)
	if state.Team(seat) == state.Last.Winner {
		ground = draw.TeamColor(team).Fade(0.18)
	}
	row.fill(s, 8, ground)
	if place := state.Last.Figures[seat].Place; place > 0 {
		s.Say(fmt.Sprint(place), row.at(18, y), ui.Centred(ui.Tinted(ui.Strong, draw.TeamColor(team))))
	} else {
		s.TeamMark(team, row.at(18, y), 7, draw.TeamColor(team))
	}
	x := float32(36)
	var lineup []string
	for _, hero := range state.Draft.Lineups[seat][:state.Draft.Picks[seat]] {
		draw.Face(&s.Canvas, hero, team, row.at(x+19, y), 19)
		lineup, x = append(lineup, hero.Table().Name), x+42
	}
	x += 6
	room := b.columnX(0) - 36 - x
	sayWithin(s, r.match.players.names(sim.SeatsOf(seat)), row.at(x, y-10), room, ui.Strong)
	heroes := strings.Join(lineup, ", ")
	if state.Mode.Table().IsBoss(seat) {
		heroes = "Boss"
	} else if r.match.players.AI(state, seat) && !r.backInRoom().Has(seat) {
		heroes += "  ·  AI"
	}
	if member, here := memberIn(&r.match.view.Roster, seat); here {
		if rated, ok := resultOf(&r.match.view.Roster, member.ID); ok {
			heroes += "  ·  " + outcomeText(rated)
		}
	}
	sayWithin(s, heroes, row.at(x, y+11), room, ui.Small)
	for i, column := range b.columns {
		s.Say(fmt.Sprint(column.of(&state.Last.Figures[seat])), row.at(b.columnX(i), y), ui.Centred(ui.Body))
	}
}
