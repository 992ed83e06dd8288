package draw

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

type entity = world.Entity[wilds.Look]

// Wilds draws one visit to the open world. It is not safe for concurrent use.
type Wilds struct {
	Framing
	// Emotes are shown over the players, by ID.
	Emotes [world.MaxPlayers + 1]Emote
	// Heading, unless empty, takes the place of the line's number. Places is the most players, or 0 for a line's.
	Heading string
	Places  int

	canvas  paint.Canvas
	tracked tracker
	hud     wildsHUD
	round   roundHUD

	// Scratch for drawing a monster, which would otherwise escape to the heap.
	monsterPose monsterPose
	figure      figure
}

// NewWilds returns a scene that plays its sounds on speaker, which may be nil.
func NewWilds(speaker *sound.Speaker) *Wilds {
	w := &Wilds{Framing: Framing{Shake: 1}, tracked: tracker{sparks: sparks{speaker: speaker}}}
	w.hud.canvas, w.hud.tracked = &w.canvas, &w.tracked
	w.round.wildsHUD = &w.hud
	return w
}

// Draw covers dst with a view, at a time in seconds on any steady clock.
func (w *Wilds) Draw(dst *ebiten.Image, view *wilds.View, now float64) {
	if dst.Bounds().Empty() {
		return
	}
	c := &w.canvas
	c.Begin(dst)
	w.advance(view, now, c.Size())
	w.tracked.land.drawBackdrop(c, dst, &w.tracked.camera, now)
	w.drawForeground()
	c.End()
}

func (w *Wilds) advance(view *wilds.View, now float64, size vec) {
	before := w.tracked.own
	cut := w.tracked.advance(view, now, size, w.Shake)
	if view.Hero.Round.Phase == wilds.NoRound {
		w.hud.follow(&before, cut)
	} else {
		w.round.follow(&before.Round, cut)
	}
}

// drawForeground draws all that is nearer than the scenery.
func (w *Wilds) drawForeground() {
	c, t := &w.canvas, &w.tracked
	t.land.drawGround(c, &t.camera, t.now)
	w.drawUnderfoot()
	if !w.HideHUD {
		w.hud.drawPlates(&w.Emotes)
		t.camera.apply(c, 1)
	}
	w.drawEntities()
	t.land.drawAir(c, &t.camera, t.now)
	inRound := t.view.Hero.Round.Phase != wilds.NoRound
	if inRound {
		w.round.drawZone()
	}
	if w.HideHUD {
		return
	}
	t.floaters.draw(c, &t.camera)
	if inRound {
		w.round.draw(w.Notch)
	} else {
		w.hud.heading, w.hud.places = w.Heading, cmp.Or(w.Places, world.MaxPlayers)
		w.hud.draw(w.Notch)
	}
}

// drawUnderfoot draws shadows and warnings.
func (w *Wilds) drawUnderfoot() {
	c, t := &w.canvas, &w.tracked
	for _, b := range t.monsters {
		b.drawUnderfoot(c, t.now)
	}
	for _, h := range t.heroesOnScreen {
		h.drawShadow(c)
		h.drawThreat(c, t.now)
	}
	for i := range t.shots {
		t.shots[i].drawWarning(c)
	}
}

// drawEntities puts the boss behind the monsters, and the viewer in front of all.
func (w *Wilds) drawEntities() {
	c, t := &w.canvas, &w.tracked
	for i := range t.shots {
		t.shots[i].draw(c, true)
	}
	for _, h := range t.heroesOnScreen {
		if h.Hero.Boss() {
			h.draw(c, t.now)
		}
	}
	for _, b := range t.monsters {
		b.drawMonster(c, &w.figure, &w.monsterPose, t.now)
	}
	for _, b := range t.drops {
		if b.Look.Kind == wilds.KindItem {
			b.drawItem(c, t.now)
		} else {
			b.drawDrop(c, t.now)
		}
	}
	for _, h := range t.heroesOnScreen {
		if h.ghost {
			h.drawGhost(c, t.now)
		} else if !h.Hero.Boss() {
			h.draw(c, t.now)
		}
	}
	for i := range t.shots {
		t.shots[i].draw(c, false)
	}
	for i := range t.sparks.bursts {
		t.sparks.bursts[i].draw(c)
	}
}
