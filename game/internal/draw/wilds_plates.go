package draw

import (
	"slices"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

// overhead returns the point of the HUD that is so far above a body.
func (h *wildsHUD) overhead(body rect, gap float32) vec {
	return h.tracked.camera.pixel(body.at(0.5, 1).Sub(xy(0, gap))).Mul(1 / h.canvas.Scale())
}

// drawGauge draws a small bar of health, from its middle.
func drawGauge(c *paint.Canvas, middle vec, width, health, wound float32, color paint.Color) {
	corner := middle.Sub(xy(width/2, 2))
	c.Rect(corner.Sub(xy(1, 1)), xy(width+2, 6), paint.Ink)
	c.Rect(corner, xy(width, 4), barGround)
	c.Rect(corner, xy(width*wound, 4), paint.Paper)
	c.Rect(corner, xy(width*health, 4), color)
}

// drawMonsterPlates gives each monster that is in a fight a bar, and a name where there is room.
func (h *wildsHUD) drawMonsterPlates() {
	c := h.canvas
	var room [16]vec
	named := room[:0]
	for _, b := range h.tracked.monsters {
		l := b.Look
		if !l.Foe() || l.Has(wilds.Hidden) || l.Health == 255 && !l.Has(wilds.Hunting|wilds.Elite) {
			continue
		}
		gap, color := float32(14), paint.Paper
		if l.Has(wilds.Elite) {
			gap, color = 34, paint.Gold
		}
		at := h.overhead(rectOf(l.Body(b.Pos)), gap)
		drawGauge(c, at, 46, b.health(), b.wound, paint.Red)
		if len(named) < len(room) && !slices.ContainsFunc(named, func(p vec) bool { return abs(p.X-at.X) < 58 && abs(p.Y-at.Y) < 20 }) {
			named = append(named, at)
			c.Text(l.Monster().Name, at.Sub(xy(0, 11)), hudText(11, color, paint.Centre))
		}
	}
}

// drawPlates names the monsters and the players.
func (h *wildsHUD) drawPlates(emotes *[world.MaxPlayers + 1]Emote) {
	fitHUD(h.canvas)
	h.drawMonsterPlates()
	var room [world.MaxPlayers + 1]rect
	taken := room[:0]
	// The viewer's plate keeps its place, and is drawn last.
	if own := &h.tracked.heroes[h.tracked.view.Self]; own.Stance != rules.Out {
		taken = append(taken, h.plateOf(h.tracked.view.Self, own))
	}
	for id, hero := range h.tracked.heroesOnScreen {
		if id == 0 || hero.Stance == rules.Out {
			continue
		}
		if id > world.MaxPlayers {
			h.drawCompanionPlate(id-world.MaxPlayers, hero)
			continue
		}
		plate := h.plateOf(id, hero)
		if id != h.tracked.view.Self {
			lift := plate.clearance(taken)
			taken = append(taken, plate.moved(xy(0, -lift)))
			hero.plate = mix(hero.plate, lift, closing(22, h.tracked.dt))
		}
		h.drawPlate(id, hero, emotes[id], plate.moved(xy(0, -hero.plate)))
	}
}

// drawCompanionPlate says whose a companion is, under its feet, where no name plate covers that.
func (h *wildsHUD) drawCompanionPlate(owner world.PlayerID, hero *trackedHero) {
	style := hudText(11, paint.Paper, paint.Centre)
	label := words("Companion")
	if owner != h.tracked.view.Self {
		label = shortened(h.canvas, h.tracked.member(owner).Name, 70, style).and("'s companion")
	}
	label.draw(h.canvas, h.overhead(hero.body(), -hero.body().size().Y-20), style)
}

// clearance returns how far a plate must climb to cover none of the others. In a
// crowd it gives up, so that no name is far from its hero.
func (r rect) clearance(others []rect) (lift float32) {
	const storeys, pitch = 4, plateHeight + 7
	for range storeys {
		i := slices.IndexFunc(others, func(o rect) bool { return r.right > o.left && r.left < o.right && abs(r.top-lift-o.top) < pitch-1 })
		if i < 0 {
			return lift
		}
		lift = r.top - others[i].top + pitch
	}
	return 0
}

var plateStyle = paint.Style{Font: paint.Bold, Size: 13, Color: paint.Paper}

func (h *wildsHUD) plateName(m world.Member) caption {
	name := shortened(h.canvas, m.Name, 84, plateStyle)
	if m.Away {
		return name.and(" (away)")
	}
	return name
}

func (h *wildsHUD) plateOf(id world.PlayerID, hero *trackedHero) rect {
	half := max(h.plateName(h.tracked.member(id)).width(h.canvas, plateStyle)+34, 52) / 2
	foot := h.overhead(hero.body(), 34)
	return rect{foot.X - half, foot.Y - plateHeight, foot.X + half, foot.Y}
}

// drawPlate draws a player's level or, in a zone round, its kills, and its name and health. The viewer's own is light.
func (h *wildsHUD) drawPlate(id world.PlayerID, hero *trackedHero, emote Emote, plate rect) {
	c, m := h.canvas, h.tracked.member(id)
	style, ground, level := plateStyle, paint.Ink.Fade(0.72), wilds.Level(m.Score)
	if id == h.tracked.view.Self {
		style.Color, ground, level = paint.Ink, paint.Paper, wilds.Level(h.tracked.view.Hero.Experience)
	}
	c.RoundRect(plate.at(0, 1), plate.size(), 7, ground)
	badge := plate.at(0, 0.5).Add(xy(12, 0))
	if standing := h.tracked.view.Hero.Round.Standing(id); standing != nil {
		level = int(standing.Kills)
		c.Circle(badge, 8.5, paint.TeamColor(hero.team))
	} else {
		c.Circle(badge, 8.5, experienceColor)
	}
	c.Text(number(level), badge, paint.Style{Font: paint.Bold, Size: 11, Color: paint.Ink, Align: paint.Centre})
	h.plateName(m).draw(c, badge.Add(xy(13, 0)), style)
	drawGauge(c, plate.at(0.5, 0).Add(xy(0, 2)), plate.size().X-12, hero.health(), hero.wound, healthColor)
	if emote != NoEmote {
		emote.Draw(c, plate.at(0.5, 1).Sub(xy(0, 20)))
	}
}
