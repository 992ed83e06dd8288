package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
)

// regionColors are by theme.
var regionColors = [rules.Maps]paint.Color{
	paint.RGB(0x9a5aa0), paint.RGB(0xa07a3c), paint.RGB(0x5c9a48), paint.RGB(0x56707c), paint.RGB(0x5cb0d4), paint.RGB(0xc06a44),
}

// drawMinimap draws what is in sight, over a strip of the whole map, and returns its height.
func (w *Wilds) drawMinimap(corner vec, width float32) float32 {
	const reach, inset, height = 1800, 6, 90
	c, own := &w.canvas, w.heroes[w.view.Self].pos
	c.RoundRect(corner, xy(width, height), 7, paint.Ink.Fade(0.93))
	region := &wilds.Regions[regionOf(own.X)]
	name := region.Name
	if wilds.InCamp(w.view.Hero.Pos) {
		name = "The Camp"
	} else {
		for pip := range int(region.Danger) {
			c.TeamMark(1, corner.Add(xy(width-11-8*float32(pip), 11)), 2.8, paint.Red)
		}
	}
	style := hudText(12, paint.Paper, paint.Left)
	shortened(c, name, width-64, style).draw(c, corner.Add(xy(8, 11)), style)

	scale, ground := (width-2*inset)/(2*reach), corner.Add(xy(width/2, 68))
	at := func(p vec) vec {
		return ground.Add(xy(min(max(p.X-own.X, -reach), reach)*scale, max(p.Y/15, -48)))
	}
	c.Rect(at(xy(w.sparks.from.X, -720)), at(xy(w.sparks.to.X, 0)).Sub(at(xy(w.sparks.from.X, -720))), paint.Paper.Fade(0.07))
	for i := range w.land.stage.Platforms {
		p := &w.land.stage.Platforms[i]
		if from, to := at(xy(length(p.Left), -length(p.Top))), at(xy(length(p.Right), 0)); to.X > from.X {
			c.Rect(from, xy(to.X-from.X, 1.5), regionColors[wilds.Regions[wilds.RegionAt(p.Left)].Theme].Mix(paint.White, 0.15))
		}
	}
	camp := length(wilds.CampX)
	if from, to := at(xy(camp-length(wilds.CampRadius), 0)), at(xy(camp+length(wilds.CampRadius), 0)); to.X > from.X {
		c.Rect(from, xy(to.X-from.X, 3), lamplight)
	}
	for i := range w.view.Entities {
		e := &w.view.Entities[i]
		if l, pos := e.Look, place(e.Pos); l.Stance != rules.Out && !l.Has(wilds.Hidden) && abs(pos.X-own.X) < reach {
			drawBlip(c, l, at(pos).Sub(xy(0, 2.5)))
		}
	}
	drawOwnBlip(c, at(own).Sub(xy(0, 3)))
	w.drawAtlas(corner.Add(xy(inset, 77)), width-2*inset)
	return height
}

// drawBlip tells friend from foe by shape as well as by colour.
func drawBlip(c *paint.Canvas, l wilds.Look, at vec) {
	switch {
	case l.Kind == wilds.KindMonster:
		c.Rect(at.Sub(xy(1.4, 1.4)), xy(2.8, 2.8), paint.Red)
	case l.Kind == wilds.KindDrop:
		c.Rect(at, xy(1.6, 1.6), paint.Gold)
	case l.Kind == wilds.KindHero && l.Player == 0:
		c.TeamMark(1, at.Sub(xy(0, 3)), 5, paint.Red)
	case l.Kind == wilds.KindHero:
		c.Circle(at, 2.8, paint.TeamColor(0))
	}
}

func drawOwnBlip(c *paint.Canvas, at vec) {
	c.Circle(at, 4.4, paint.Ink)
	c.Circle(at, 3.2, paint.White)
}

// drawAtlas draws the regions in a row, with the camp, the boss and the viewer.
func (w *Wilds) drawAtlas(corner vec, width float32) {
	c, each := &w.canvas, width/float32(len(wilds.Regions))
	at := func(x float32) vec { return corner.Add(xy(width*progress(x, 0, length(wilds.Width)), 3.5)) }
	for i, region := range wilds.Regions {
		c.Rect(corner.Add(xy(each*float32(i), 0)), xy(each-1, 7), regionColors[region.Theme])
	}
	camp := at(length(wilds.CampX))
	edgedPolygon(c, lamplight, camp.Add(xy(-5, 3.5)), camp.Add(xy(0, -5)), camp.Add(xy(5, 3.5)))
	if boss := &w.view.Hero.News.Boss; boss.Phase != wilds.BossAway {
		radius := 4.4 + 0.8*wave(w.now, 1.5, 0)
		c.TeamMark(1, at(length(boss.X)), radius+1.5, paint.Paper)
		c.TeamMark(1, at(length(boss.X)), radius, paint.Red)
	}
	drawOwnBlip(c, at(w.heroes[w.view.Self].pos.X))
}
