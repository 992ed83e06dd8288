package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

var ghostColor = paint.RGB(0xbfeaff)

// haunt notes whether a player's hero is a ghost. If it is, f is changed to float.
func (t *tracker) haunt(id world.PlayerID, f *rules.Fighter, ghost bool, revival uint8, dt float32) {
	h := &t.heroes[id]
	if h.ghost && !ghost && h.seen == t.frame-1 {
		t.sparks.start(arrivalLook, place(f.Pos), heard)
	}
	h.ghost, h.revival = ghost, mix(h.revival, min(float32(revival)/wilds.RevivalSteps, 1), closing(12, dt))
	if ghost {
		f.Stance, f.Grounded, f.AirJumps, f.Vel.Y, f.Meter = rules.Free, false, 0, 0, 0
	}
}

// drawGhost draws a pale figure, in a ring that fills as it is revived.
func (h *trackedHero) drawGhost(c *paint.Canvas, now float64) {
	lift := xy(0, -16+5*wave(now, 0.7, 0))
	centre := h.body().at(0.5, 0.5).Add(lift)
	c.Glow(centre, 90, ghostColor.Fade(0.45).Light())
	f := h.figure(c, now)
	f.feet, f.edge = f.feet.Add(lift), paint.RGB(0x5a9ad0)
	f.tint(ghostColor, 0.85)
	f.assemble()
	f.draw()
	c.Ring(centre, 72, 2, ghostColor.Fade(0.5))
	if h.revival > 0.02 {
		c.Arc(centre, 72, 7, -pi/2, 2*pi*h.revival, healthColor)
	}
}

// drawFallen tells a fallen hero's player what it waits for.
func drawFallen(c *paint.Canvas, hero *wilds.Hero, size vec) {
	b := banner{
		title: phrase{"YOU FELL"}, detail: phrase{"You wake in the camp in", secondsLeft(hero.Respawn)},
		color: paint.Red, age: float32(hero.Fallen), duration: float32(hero.Fallen) + float32(hero.Respawn),
	}
	shade, reach := 0.45*progress(b.age, 0, 90), min(size.X/2, 560)
	if b.duration <= wilds.RespawnTicks {
		c.Rect(vec{}, size, paint.Ink.Fade(shade))
		b.draw(c, xy(size.X/2, size.Y*0.3), min(56, size.X/11), reach)
		return
	}
	b.title, b.color = phrase{"You are a ghost"}, ghostColor
	b.detail = phrase{"A friend beside you revives you. Hold Block to give up. You wake in the camp in", secondsLeft(hero.Respawn)}
	if hero.Revival > 0 {
		b.title, b.detail, b.color = phrase{"Reviving"}, phrase{"Stay close"}, healthColor
	}
	c.Rect(vec{}, size, paint.Ink.Fade(shade/2))
	b.draw(c, xy(size.X/2, 150), 26, reach)
}
