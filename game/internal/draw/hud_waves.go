package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

var reviveColor = paint.RGB(0x8ef0a8)

// drawWave fills the boss's panel while there is none: the hour, the wave and what is left of it.
func (p *panel) drawWave(s *rules.State) {
	radius, dark := p.height()/2, length(s.Darkness())
	centre, sky := p.at(radius, radius), paint.RGB(0x4f8fd8).Mix(starlight, dark)
	p.Circle(centre, radius, paint.Ink)
	p.Circle(centre, radius-2.5, sky)
	p.Circle(centre, radius/2, paint.Gold.Mix(moonColor, dark))
	p.Circle(centre.Add(xy(radius/4, -radius/8)), radius/2*dark, sky) // which makes the sun a moon

	from, left := 2*radius+7, s.Horde.Remaining()
	words("Wave ").count(int(s.Round)).draw(p.Canvas, p.at(from, 9), hudText(20, paint.Gold, paint.Left))
	words("").count(left).and(" left").draw(p.Canvas, p.at(p.width, 10), hudText(16, paint.Paper, paint.Right))
	p.gauge(from, p.width, 25, 10, progress(float32(left), 0, float32(max(s.Horde.Size, 1))), paint.Red)
}

// drawRevivals marks each fallen hero with a ring, which fills while a partner stays by it.
func drawRevivals(c *paint.Canvas, s *rules.State, actors []actor, now float64) {
	if s.Phase != rules.PhaseFight {
		return
	}
	for seat := range s.Downed().All() {
		at := actors[seat].pos.Add(xy(0, -84+3*wave(now, 1, 0)))
		c.Circle(at, 23, paint.Ink.Fade(0.85))
		c.Ring(at, 19, 4, paint.Paper.Fade(0.3))
		if share := progress(float32(s.Party.Members[seat].Revival), 0, rules.ReviveTicks); share > 0 {
			c.Arc(at, 19, 5, -pi/2, 2*pi*share, reviveColor)
		}
		c.Rect(at.Sub(xy(10, 3)), xy(20, 6), reviveColor)
		c.Rect(at.Sub(xy(3, 10)), xy(6, 20), reviveColor)
		c.Text("Revive", at.Sub(xy(0, 38)), hudText(16, reviveColor, paint.Centre))
	}
}

// drawUpgrades shows what each of the party can choose between two waves. The players at
// this machine come first, and have the large cards.
func drawUpgrades(c *paint.Canvas, s *rules.State, roster *Roster) {
	if s.Phase != rules.PhaseUpgrade {
		return
	}
	const large, small, gap, heading = 74, 30, 6, 44
	size, party := fitHUD(c), s.OnStage()&(1<<rules.MaxParty-1)
	own := party & roster.Local
	if own == 0 {
		own = 1 << party.First()
	}
	top := hudHeight(rules.MaxParty)
	tall := min(large, (size.Y-top-heading-40-float32((party&^own).Len())*(small+gap))/float32(own.Len())-gap)
	width := min(size.X-2*hudMargin, 680)
	corner := xy((size.X-width)/2, top)
	c.RoundRect(corner, xy(width, heading+float32(own.Len())*(tall+gap)+float32((party&^own).Len())*(small+gap)+gap), 10, paint.Ink.Fade(0.9))
	c.Text("Choose an upgrade", corner.Add(xy(14, heading/2)), paint.Style{Font: paint.Display, Size: 24, Color: paint.Gold})
	c.Text(secondsLeft(rules.UpgradeTicks-min(s.PhaseAge, rules.UpgradeTicks)), corner.Add(xy(width-14, heading/2)), hudText(24, paint.Paper, paint.Right))
	corner.Y += heading
	for _, rows := range [...]struct {
		seats  sim.SeatSet
		height float32
	}{{own, tall}, {party &^ own, small}} {
		for seat := range rows.seats.All() {
			drawOffers(c, s, seat, roster.name(seat), corner, xy(width, rows.height))
			corner.Y += rows.height + gap
		}
	}
}

// drawOffers draws one seat's row of cards.
func drawOffers(c *paint.Canvas, s *rules.State, seat sim.Seat, name string, corner, size vec) {
	const names, gap = 124, 6
	m, chosen, roomy := &s.Party.Members[seat], s.Party.Chosen.Has(seat), size.Y > 50
	Face(c, s.Fighters[seat].Hero, 0, corner.Add(xy(26, size.Y/2)), 14)
	style := hudText(14, paint.Paper, paint.Left)
	shortened(c, name, names-52, style).draw(c, corner.Add(xy(46, size.Y/2)), style)
	card := xy((size.X-names)/rules.Offered-gap, size.Y)
	for i, id := range m.Offers {
		at, pointed := corner.Add(xy(names+float32(i)*(card.X+gap), 0)), i == int(m.Cursor)
		ground, ink := barGround, paint.Paper
		switch {
		case pointed && chosen:
			ground, ink = reviveColor, paint.Ink
		case pointed:
			ground, ink = paint.Gold, paint.Ink
		case chosen:
			ground, ink = ground.Fade(0.4), ink.Fade(0.35)
		}
		c.RoundRect(at, card, 7, ground)
		style := paint.Style{Font: paint.Bold, Size: 15, Color: ink, Align: paint.Centre}
		if !roomy {
			c.Text(id.Table().Name, at.Add(card.Mul(0.5)), style)
			continue
		}
		style.Size = 20
		c.Text(id.Table().Name, at.Add(xy(card.X/2, card.Y*0.25)), style)
		style.Size = min(13, card.X/13)
		c.Text(id.Table().About, at.Add(xy(card.X/2, card.Y*0.57)), style)
		for rank := range uint8(rules.MaxRank) {
			pip := ink.Fade(0.25)
			if rank < m.Ranks[id] {
				pip = ink
			}
			c.Circle(at.Add(xy(card.X/2+12*(float32(rank)-(rules.MaxRank-1)/2.0), card.Y*0.84)), 3.5, pip)
		}
	}
}
