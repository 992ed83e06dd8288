package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// camera keeps the floor and every fighter in view, below the bars.
type camera struct {
	x            float32 // at the middle of the screen
	width        float32 // that must show
	above, below float32 // how far from the floor must show
	size         vec     // of the screen, in pixels
	bars         float32 // pixels at the top that the HUD has
	rise         float32 // how far it has climbed, which only the near layers show
	least        float32 // if above the usual, the narrowest that it shows
	jolt         vec
}

const (
	sideMargin = 208  // beside the outermost bodies
	headroom   = 66   // above the highest head, for its name plate
	leastGap   = 16   // between a body and the screen's edge
	pastWall   = 90   // how much of a wall may show
	floorShare = 0.15 // of the screen's height, below the floor
)

// span is the part of the stage that some bodies take up.
type span struct{ left, right, above, below float32 }

// lostToView reports whether a fighter was knocked out over a cliff, and so
// lies under the clouds for the rest of the round.
func (a *actor) lostToView() bool { return a.Stance == rules.Out && a.Pos.Y < 0 }

func spanOf(actors []actor, stage *rules.Map) span {
	all := span{left: length(stage.Bounds.Max.X), right: length(stage.Bounds.Min.X)}
	for i := range actors {
		a := &actors[i]
		if a.lostToView() || a.unframed {
			continue
		}
		body := a.Hero.Table().Body.Max
		half, height := length(body.X), length(body.Y)
		all.left, all.right = min(all.left, a.pos.X-half), max(all.right, a.pos.X+half)
		all.above, all.below = max(all.above, height-a.pos.Y), max(all.below, a.pos.Y)
		if stage.Cliff() && a.pos.Y > 0 {
			// One who falls is dropped in again from above. Making room for that
			// during the fall spares the camera a jump.
			fallen := progress(a.pos.Y, 100, -length(stage.Bounds.Min.Y))
			all.above = max(all.above, fallen*(length(stage.Bounds.Max.Y)/2+height))
		}
	}
	if all.left > all.right {
		return span{}
	}
	return all
}

func (cam *camera) follow(actors []actor, stage *rules.Map, size vec, dt float32, cut bool) {
	cam.size, cam.bars = size, hudHeight(len(actors))*hudScale(size)
	all := spanOf(actors, stage)
	wallLeft, wallRight := length(stage.Bounds.Min.X)-pastWall, length(stage.Bounds.Max.X)+pastWall
	var narrowest, below float32 = 860, 0
	if stage.Cliff() {
		narrowest, below = 1120, 1.15*all.below+110 // to show the drop before anyone meets it
	}
	narrowest = max(narrowest, cam.least)
	margin := float32(sideMargin)
	if size.X < size.Y {
		narrowest, margin = 0.7*narrowest, 0.6*margin
	}

	ease := func(value *float32, target, rate float32) {
		if cut {
			*value = target
		}
		*value = mix(*value, target, closing(rate, dt))
	}
	// Pulling back is urgent. Closing in is slow, or every jump would pump.
	zoom := func(value *float32, target float32) {
		if target > *value {
			ease(value, target, 9)
		} else {
			ease(value, target, 1.2)
		}
	}
	zoom(&cam.width, min(max(all.right-all.left+2*margin, narrowest), wallRight-wallLeft))
	zoom(&cam.above, max(all.above+headroom, 350))
	zoom(&cam.below, below)
	half := min(size.X/cam.scale(), wallRight-wallLeft) / 2
	ease(&cam.x, min(max((all.left+all.right)/2, wallLeft+half), wallRight-half), 7)

	// Easing alone would lose a fighter that is flung, or that teleports.
	cam.width = max(cam.width, 2*(max(all.right-cam.x, cam.x-all.left)+leastGap))
	cam.above, cam.below = max(cam.above, all.above), max(cam.below, all.below+leastGap)
}

// frameMap shows all of a map's platforms.
func (cam *camera) frameMap(stage *rules.Map, size vec) {
	*cam = camera{size: size, width: 1300, above: 400}
	if stage.Cliff() {
		cam.below = 200
	}
}

// shake displaces the view by up to so many units.
func (cam *camera) shake(units float32, now float64) {
	cam.jolt = xy(wave(now, 23, 0), 0.7*wave(now, 29, 1)).Mul(units)
}

// scale returns the pixels in a unit.
func (cam *camera) scale() float32 {
	return min(cam.size.X/cam.width, (cam.horizon()-cam.bars)/cam.above, (cam.size.Y-cam.bars)/(cam.above+cam.below))
}

// horizon returns the floor's height on the screen, unless a fall lifts it. A
// tall screen raises it, to keep the fight near the middle.
func (cam *camera) horizon() float32 {
	return min(cam.size.Y*(1-floorShare), cam.size.Y/2+cam.size.X*0.3)
}

// view returns the origin and scale of a layer. At a nearness of 1 it is the
// stage's, and at 0 it is too far away to move.
func (cam *camera) view(nearness float32) (origin vec, scale float32) {
	near := cam.scale()
	lift := max(cam.horizon()+cam.below*near-cam.size.Y, 0)
	shift := xy(-cam.x, 0).Add(cam.jolt).Mul(near).Add(xy(0, cam.rise*near*nearness*nearness-lift))
	far := min(cam.size.Y/720, cam.size.X/800)
	return xy(cam.size.X/2, cam.horizon()).Add(shift.Mul(nearness)), mix(far, near, nearness)
}

func (cam *camera) apply(c *paint.Canvas, nearness float32) { c.SetView(cam.view(nearness)) }

// visible returns the corners of what shows of a layer.
func (cam *camera) visible(nearness float32) (from, to vec) {
	origin, scale := cam.view(nearness)
	return origin.Mul(-1 / scale), cam.size.Sub(origin).Mul(1 / scale)
}

// pixel returns where a point of the stage is on the screen.
func (cam *camera) pixel(p vec) vec {
	origin, scale := cam.view(1)
	return origin.Add(p.Mul(scale))
}
