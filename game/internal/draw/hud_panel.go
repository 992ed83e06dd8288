package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

var (
	guardBarColor  = paint.RGB(0xcdd6ff)
	meterBarColor  = paint.RGB(0xb48cff)
	fullMeterColor = paint.RGB(0xffb300)
	skillColor     = paint.RGB(0xc4d0f0)
	barGround      = paint.RGB(0x352e4c)
)

// panelSize is the height of each row of a panel.
type panelSize struct{ name, health, guard, skills float32 }

var (
	largePanel = panelSize{19, 18, 4, 16}
	smallPanel = panelSize{16, 10, 3, 14}
)

const rowGap = 2

func (s panelSize) height() float32 { return s.name + s.health + s.guard + s.skills + 2*rowGap }

// panel is one fighter's face and bars. Lengths run along it from the face, so
// that the right side's mirrors the left's.
type panel struct {
	*paint.Canvas
	panelSize
	corner    vec     // at the top of the face's end
	width, in float32 // in is the sign of the way along
}

func (p *panel) at(along, down float32) vec { return p.corner.Add(xy(p.in*along, down)) }

func (p *panel) bar(from, to, top, height float32, color paint.Color) {
	if to > from {
		p.Rect(p.at(from, top), xy(p.in*(to-from), height), color)
	}
}

// gauge draws a framed bar that is a share full.
func (p *panel) gauge(from, to, top, height, share float32, color paint.Color) {
	p.bar(from-rowGap, to+rowGap, top-rowGap, height+2*rowGap, paint.Ink)
	p.bar(from, to, top, height, barGround)
	p.bar(from, mix(from, to, share), top, height, color)
}

// label writes in the row of names, up to a limit, and returns where it ends.
func (p *panel) label(text string, from, limit float32, color paint.Color) float32 {
	style := hudText(p.name-3, color, paint.Left)
	shown := shortened(p.Canvas, text, limit-from, style)
	end := from + shown.width(p.Canvas, style)
	left := p.at(from, p.name/2-2)
	if p.in < 0 {
		left = p.at(end, p.name/2-2)
	}
	shown.draw(p.Canvas, left, style)
	return end
}

// drawPortrait draws the face with its team's mark and a shade for the names,
// and returns where the bars may begin.
func (p *panel) drawPortrait(a *actor, ring paint.Color) float32 {
	radius := p.height() / 2
	centre := p.at(radius, radius)
	p.Wash(p.at(radius, -1), xy(p.in*(p.width-radius), p.name), paint.Ink.Fade(0.7), paint.Ink.Fade(0.15))
	p.Circle(centre, radius, ring)
	p.Circle(centre, radius-2.5, barGround)
	Face(p.Canvas, a.Hero, a.team, centre, radius*0.8)
	if a.Stance == rules.Out {
		crossOut(p.Canvas, centre, radius)
	}
	mark := p.at(1.72*radius, 1.72*radius)
	p.TeamMark(a.team, mark, 7.5, paint.Ink)
	p.TeamMark(a.team, mark, 5.2, TeamColor(a.team))
	return 2*radius + 7
}

func crossOut(c *paint.Canvas, centre vec, radius float32) {
	c.Circle(centre, radius, paint.Ink.Fade(0.4))
	for _, arm := range [...]vec{xy(0.55, 0.55), xy(0.55, -0.55)} {
		c.Line(centre.Sub(arm.Mul(radius)), centre.Add(arm.Mul(radius)), radius/6, paint.Red)
	}
}

func (p *panel) drawHealth(a *actor, from, height float32, color paint.Color) {
	end := mix(from, p.width, a.health())
	p.gauge(from, p.width, p.name, height, a.wound, paint.Paper)
	p.bar(from, end, p.name, height, color)
	p.bar(from, end, p.name, height*0.4, paint.White.Fade(0.25))
}

func (p *panel) drawHero(s *rules.State, seat sim.Seat, a *actor, roster *Roster) {
	team, full := TeamColor(a.team), a.primed()
	ring := team
	if full {
		ring = paint.Gold
		p.Glow(p.at(p.height()/2, p.height()/2), p.height(), paint.Gold.Fade(0.6+0.4*pulse(s)).Light())
	}
	from, limit := p.drawPortrait(a, ring), p.width
	if a.Boost > 0 {
		limit -= 60
		p.drawChip("BOOST", limit+4, p.width, 0, p.name-3, progress(float32(a.Boost), 0, float32(max(s.Mode.Table().Boost, 1))), paint.Red.Mix(paint.Ink, 0.2), paint.White)
	}
	if roster.AI(s, seat) {
		limit -= 28
	}
	end := from
	if !s.Mode.Table().FreeForAll() { // whose panels have room for only one name
		end = p.label(a.Hero.Table().Name, from, limit, team.Mix(paint.White, 0.45)) + 7
	}
	end = p.label(roster.name(seat), end, limit, paint.Paper)
	if roster.AI(s, seat) {
		drawAIMark(p.Canvas, p.at(min(end, limit)+16, p.name/2-2))
	}
	p.drawHealth(a, from, p.health, team)

	top, guard, color := p.name+p.health+rowGap, float32(a.Guard)/rules.MaxGuard, guardBarColor
	if s.Tuning(seat).NoGuard {
		guard = 0
	} else if guard < 0.3 {
		color = paint.Red
	}
	p.gauge(from, p.width, top, p.guard, guard, color)

	top += p.guard + rowGap
	chip := min((p.width-from)*0.29, 104)
	if chip < 72 {
		chip = 24 // too narrow for a name, so it has a number
	}
	meterEnd := p.width - 2*(chip+rowGap)
	if full {
		p.bar(from-rowGap-2, meterEnd+rowGap, top, p.skills+rowGap+2, fullMeterColor.Fade(0.4+0.6*pulse(s)))
		p.drawChip("ULTIMATE", from, meterEnd, top, p.skills, 1, paint.Gold.Mix(fullMeterColor, pulse(s)), paint.Ink)
	} else {
		p.gauge(from, meterEnd, top, p.skills, float32(a.Meter)/rules.MaxMeter, meterBarColor.Mix(barGround, 0.25))
		for quarter := range 3 {
			x := mix(from, meterEnd, float32(quarter+1)/4)
			p.bar(x-0.75, x+0.75, top, p.skills, paint.Ink)
		}
	}
	for i, slot := range [...]rules.Slot{rules.SlotSkill1, rules.SlotSkill2} {
		column := float32(i)
		if p.in < 0 {
			column = 1 - column // the first skill is on the left for both sides
		}
		start := meterEnd + rowGap + column*(chip+rowGap)
		p.drawSkill(s, seat, slot, start, start+chip, top)
	}
}

// drawSkill draws a chip that refills during a cooldown, and is lit only while
// the skill can be used.
func (p *panel) drawSkill(s *rules.State, seat sim.Seat, slot rules.Slot, from, to, top float32) {
	f := &s.Fighters[seat]
	move := &f.Hero.Table().Moves[slot]
	name := move.Name
	if p.TextWidth(name, chipText(p.skills, paint.Ink)) > to-from-2 {
		name = number(int(slot-rules.SlotSkill1) + 1)
	}
	if s.Ready(seat, slot) && f.Stance != rules.Out {
		p.drawChip(name, from, to, top, p.skills, 1, skillColor, paint.Ink)
		return
	}
	share := 1 - progress(float32(f.Cooldowns[slot]), 0, float32(max(move.Cooldown, 1)))
	p.drawChip(name, from, to, top, p.skills, share, skillColor.Mix(barGround, 0.75), skillColor.Fade(0.65))
}

func chipText(height float32, color paint.Color) paint.Style {
	return paint.Style{Font: paint.Bold, Size: height*0.5 + 4.5, Color: color, Align: paint.Centre}
}

func (p *panel) drawChip(text string, from, to, top, height, share float32, fill, ink paint.Color) {
	p.gauge(from, to, top, height, share, fill)
	p.Text(text, p.at((from+to)/2, top+height/2), chipText(height, ink))
}

// drawBoss draws one long bar, cut where each phase begins.
func (p *panel) drawBoss(a *actor) {
	const height = 22
	color := TeamColor(a.team).Mix(paint.Red, float32(a.Rage)/(rules.BossPhases-1))
	from := p.drawPortrait(a, color)
	end := p.label(a.Hero.Table().Name, from, p.width, paint.Paper)
	end = p.label("Phase", end+14, p.width, paint.Gold)
	end = p.label(number(int(a.Rage)+1), end+4, p.width, paint.Gold)
	end = p.label("of", end+4, p.width, paint.Gold)
	p.label(number(rules.BossPhases), end+4, p.width, paint.Gold)
	p.drawHealth(a, from, height, color)
	for phase := 1; phase < rules.BossPhases; phase++ {
		x := mix(from, p.width, float32(phase)/rules.BossPhases)
		p.bar(x-2, x+2, p.name, height, paint.Ink)
		p.Polygon(paint.Gold, p.at(x, p.name+height-5), p.at(x+6, p.name+height+4), p.at(x-6, p.name+height+4))
	}
}

// hasFallen reports whether a place in a seat's lineup has lost its round.
// State.Fallen stops short of the last.
func hasFallen(s *rules.State, seat sim.Seat, place uint8) bool {
	return place < s.Fallen(seat) || s.Wins[1-s.Team(seat)] >= rules.MaxLineup
}

// drawLineup draws a relay's heroes under the panel, in their order.
func (p *panel) drawLineup(s *rules.State, seat sim.Seat) {
	const radius = 15
	for i, hero := range s.Draft.Lineups[seat] {
		centre, ring := p.at(p.height()+7+radius+float32(i)*(2*radius+4), p.height()+radius+5), paint.Ink
		fallen := hasFallen(s, seat, uint8(i))
		if uint8(i) == s.Fallen(seat) && !fallen {
			ring = paint.Paper
		}
		p.Circle(centre, radius, ring)
		p.Circle(centre, radius-2, barGround)
		Face(p.Canvas, hero, int(s.Team(seat)), centre, radius-3)
		if fallen {
			crossOut(p.Canvas, centre, radius)
		}
	}
}

func drawAIMark(c *paint.Canvas, centre vec) {
	c.RoundRect(centre.Sub(xy(10, 6.5)), xy(20, 13), 3, paint.Gold)
	c.Text("AI", centre, paint.Style{Font: paint.Bold, Size: 11, Color: paint.Ink, Align: paint.Centre})
}
