package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

func drawShots(c *paint.Canvas, prev, cur *rules.State, fraction float32) {
	for seat := range cur.InPlay() {
		team := int(cur.Team(sim.Seat(seat)))
		color := paint.TeamColor(team)
		for i, shot := range cur.Shots[seat] {
			p := between(prev.Shots[seat][i].Pos, shot.Pos, fraction)
			switch {
			case shot.Life > 0:
				flown := float32(cur.Fighters[seat].Hero.Table().Moves[shot.Slot].Shot.Life) - float32(shot.Life)
				tail := xy(-float32(shot.Facing)*min(max(6*flown, 10), 96), 0)
				c.Glow(p, 54, color.Fade(0.8).Light())
				c.Taper(p, p.Add(tail), 12, 1, color.Fade(0.55))
				c.Taper(p, p.Add(tail.Mul(0.6)), 6, 0.5, paint.White.Fade(0.7))
				c.TeamMark(team, p, 12.5, color)
				c.TeamMark(team, p, 8.5, paint.White)
			case shot.Fade > 0:
				left := float32(shot.Fade) / rules.FadeTicks
				c.Glow(p, 60, color.Fade(left).Light())
				c.Ring(p, 12+30*easeOut(1-left), 1+5*left, color.Mix(paint.White, 0.5).Fade(left))
			}
		}
	}
}
