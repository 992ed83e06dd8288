package draw

import (
	"strconv"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

// fitHUD sets the canvas to the units of the bars and plates, and returns the
// screen's size in them.
func fitHUD(c *paint.Canvas) vec { return c.Fit(820, 680) }

// number formats n. strconv does not allocate for fewer than three digits.
func number(n int) string { return strconv.Itoa(min(n, 99)) }

func drawHUD(c *paint.Canvas, s *rules.State, actors []actor, roster *Roster) {
	size := fitHUD(c)
	middle := size.X / 2
	var combos [rules.Teams]uint8 // that each team is dealing
	for i := range actors {
		a := &actors[i]
		p := panel{c: c, out: float32(2*a.team - 1), width: min(middle-96, 470), height: 22, top: 40}
		p.inner = middle + p.out*66
		if len(actors) > rules.Teams {
			p.height, p.top = 14, 32
			if a.second {
				p.top += 52
			}
		}
		p.draw(a, roster.name(sim.Seat(i)), s.Absent.Has(sim.Seat(i)))
		if a.Stance == rules.Stunned {
			combos[1-a.team] = max(combos[1-a.team], a.Combo)
		}
	}
	for team, hits := range combos {
		if hits > 1 {
			at := xy(middle+float32(2*team-1)*min(middle-90, 470), 150)
			style := paint.Style{Font: paint.Display, Size: 52, Color: paint.Gold, Align: paint.Right, Shadow: paint.Ink}
			c.Text(number(int(hits)), at.Add(xy(-10, 0)), style)
			style.Size, style.Align = 22, paint.Left
			c.Text("HITS", at.Add(xy(-4, 10)), style)
		}
	}

	seconds := (int(s.Clock) + rules.TickRate - 1) / rules.TickRate
	style := paint.Style{Font: paint.Bold, Size: 38, Color: paint.Paper, Align: paint.Centre}
	if seconds <= 10 {
		style.Color = paint.Red
	}
	c.Polygon(paint.Ink.Fade(0.8), xy(middle-54, 18), xy(middle+54, 18), xy(middle+40, 74), xy(middle-40, 74))
	c.Text(number(seconds), xy(middle, 46), style)
	for team, wins := range s.Wins {
		for round := range s.Mode.Table().Wins {
			at := xy(middle+float32(2*team-1)*(14+21*float32(round)), 90)
			c.TeamMark(team, at, 8, paint.Paper.Fade(0.75))
			c.TeamMark(team, at, 6.5, paint.Ink)
			if round < wins {
				c.TeamMark(team, at, 6.5, paint.Gold)
			}
		}
	}
}

// panel is one fighter's bars, which run outward from the timer.
type panel struct {
	c                  *paint.Canvas
	inner, out         float32 // the end by the timer, and the sign of the way out
	top, width, height float32
}

// at slants the bars to match the timer's sides.
func (p *panel) at(along, down float32) vec { return xy(p.inner+p.out*(along-down/4), p.top+down) }

func (p *panel) bar(from, to, top, bottom float32, color paint.Color) {
	if to > from {
		p.c.Polygon(color, p.at(from, top), p.at(to, top), p.at(to, bottom), p.at(from, bottom))
	}
}

func (p *panel) draw(a *actor, name string, ai bool) {
	c, team := p.c, paint.TeamColor(a.team)
	p.bar(-3, p.width+3, -3, p.height+3, paint.Ink.Fade(0.85))
	p.bar(0, p.width, 0, p.height, paint.White.Fade(0.1))
	p.bar(0, p.width*a.wound, 0, p.height, paint.Paper)
	p.bar(0, p.width*a.health(), 0, p.height, team)
	p.bar(0, p.width*a.health(), 0, p.height*0.4, paint.White.Fade(0.25))

	guard, color := float32(a.Guard)/rules.MaxGuard, paint.RGB(0xcdd6ff)
	if guard < 0.3 {
		color = paint.Red
	}
	p.bar(-3, p.width/2+3, p.height+3, p.height+11, paint.Ink.Fade(0.85))
	p.bar(0, p.width/2*guard, p.height+3, p.height+8, color)

	if cooldown := a.Hero.Table().Moves[rules.SlotSkill1].Cooldown; cooldown > 0 {
		const span = 48
		from, ready := p.width/2+14, 1-progress(float32(a.Cooldowns[rules.SlotSkill1]), 0, float32(cooldown))
		if color = paint.Gold; ready < 1 {
			color = color.Fade(0.45)
		}
		p.bar(from-3, from+span+3, p.height+3, p.height+11, paint.Ink.Fade(0.85))
		p.bar(from, from+span*ready, p.height+3, p.height+8, color)
	}

	style := paint.Style{Font: paint.Bold, Size: 11 + p.height/3, Color: paint.Paper, Shadow: paint.Ink}
	if p.out > 0 {
		style.Align = paint.Right
	}
	name = c.Clip(name, p.width-70, style)
	mark := p.at(p.width-12, -16)
	c.TeamMark(a.team, mark, 7, team)
	c.Text(name, mark.Add(xy(-p.out*16, 0)), style)
	if ai {
		drawAIMark(c, mark.Add(xy(-p.out*(36+c.TextWidth(name, style)), 0)))
	}
}

func drawAIMark(c *paint.Canvas, centre vec) {
	c.RoundRect(centre.Sub(xy(12, 8)), xy(24, 16), 4, paint.Gold)
	c.Text("AI", centre, paint.Style{Font: paint.Bold, Size: 12, Color: paint.Ink, Align: paint.Centre})
}
