package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

const plateHeight = 20

// drawPlates names each standing hero. A local player's plate is light and
// has a pointer; the others are dark.
func drawPlates(c *paint.Canvas, s *rules.State, actors []actor, cam *camera, roster *Roster, dt float32) {
	if s.Phase == rules.PhaseDraft {
		return
	}
	size := fitHUD(c)
	var centres, tops [rules.MaxFighters]vec
	var widths [rules.MaxFighters]float32
	for i := range actors {
		a, seat := &actors[i], sim.Seat(i)
		if a.Stance == rules.Out || a.Hero.Boss() {
			continue
		}
		style, ground := paint.Style{Font: paint.Bold, Size: 13, Color: paint.Paper}, paint.Ink.Fade(0.72)
		mark := TeamColor(a.team)
		local := roster.Local.Has(seat) && !roster.AI(s, seat)
		if local {
			style.Color, ground, mark = paint.Ink, paint.Paper, mark.Mix(paint.Ink, 0.2)
		}
		name := shortened(c, roster.name(seat), 84, style)
		width := name.width(c, style) + 33
		if roster.AI(s, seat) {
			width += 22
		}
		head := a.pos.Add(xy(0, -length(a.Hero.Table().Body.Max.Y)-30))
		at := cam.pixel(head).Mul(1 / c.Scale()).Sub(xy(0, plateHeight/2))
		at.X = min(max(at.X, width/2), size.X-width/2)

		// Climb over each earlier plate that is in the way.
		centres[i], widths[i] = at, width
		for range i {
			for j := range i {
				if gap := centres[i].Sub(centres[j]); widths[j] > 0 && abs(gap.X) < (width+widths[j])/2 && abs(gap.Y) < plateHeight+1 {
					centres[i].Y = centres[j].Y - plateHeight - 2
				}
			}
		}
		a.plate = mix(a.plate, at.Y-centres[i].Y, closing(22, dt))
		at.Y -= a.plate
		tops[i] = at.Sub(xy(0, plateHeight/2))

		left := at.Sub(xy(width/2, 0))
		c.RoundRect(left.Sub(xy(0, plateHeight/2)), xy(width, plateHeight), 7, ground)
		if local {
			c.Polygon(ground, at.Add(xy(-6, 9)), at.Add(xy(6, 9)), at.Add(xy(0, 16)))
		}
		c.TeamMark(a.team, left.Add(xy(13, 0)), 5, mark)
		name.draw(c, left.Add(xy(24, 0)), style)
		if roster.AI(s, seat) {
			drawAIMark(c, left.Add(xy(width-15, 0)))
		}
	}
	for i := range actors {
		if emote := roster.Emotes[i]; emote != NoEmote && widths[i] > 0 {
			half := emote.Width(c) / 2
			emote.Draw(c, xy(min(max(tops[i].X, half), size.X-half), tops[i].Y-20))
		}
	}
}
