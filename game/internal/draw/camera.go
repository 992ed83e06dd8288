package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// camera keeps the floor and every fighter in view, below the bars.
type camera struct {
	x      float32 // at the middle of the screen
	extent vec     // the width, and the height above the floor, that must show
	size   vec     // of the screen, in pixels
	jolt   vec
}

const (
	sideMargin = 230
	headroom   = 160  // above the highest feet
	floorShare = 0.15 // of the screen's height, below the floor
	barsShare  = 0.15 // and above the fight
)

func (cam *camera) follow(actors []actor, stage *rules.Map, size vec, dt float32, cut bool) {
	left, right, top := actors[0].pos.X, actors[0].pos.X, float32(0)
	for i := range actors {
		p := actors[i].pos
		left, right, top = min(left, p.X), max(right, p.X), max(top, -p.Y)
	}
	const pastWall = 90
	wallLeft, wallRight := length(stage.Bounds.Min.X)-pastWall, length(stage.Bounds.Max.X)+pastWall
	extent := xy(min(max(right-left+2*sideMargin, 860), wallRight-wallLeft), max(top+headroom, 375))

	// Pulling back is urgent. Closing in is slow, or every jump would pump.
	ease := func(value *float32, target, rate float32) {
		if cut {
			*value = target
		}
		*value = mix(*value, target, closing(rate, dt))
	}
	rate := func(from, to float32) float32 {
		if to > from {
			return 9
		}
		return 1.2
	}
	cam.size = size
	ease(&cam.extent.X, extent.X, rate(cam.extent.X, extent.X))
	ease(&cam.extent.Y, extent.Y, rate(cam.extent.Y, extent.Y))
	half := min(size.X/cam.scale(), wallRight-wallLeft) / 2
	ease(&cam.x, min(max((left+right)/2, wallLeft+half), wallRight-half), 7)
}

// shake displaces the view by up to so many units.
func (cam *camera) shake(units float32, now float64) {
	cam.jolt = xy(wave(now, 23, 0), 0.7*wave(now, 29, 1)).Mul(units)
}

// scale returns the pixels in a unit.
func (cam *camera) scale() float32 {
	return min(cam.size.X/cam.extent.X, cam.size.Y*(1-floorShare-barsShare)/cam.extent.Y)
}

// horizon returns the floor's height on the screen. A tall screen raises it, to
// keep the fight near the middle.
func (cam *camera) horizon() float32 {
	return min(cam.size.Y*(1-floorShare), cam.size.Y/2+cam.size.X*0.3)
}

// view returns the origin and scale of a layer. At a nearness of 1 it is the
// stage's, and at 0 it is too far away to move.
func (cam *camera) view(nearness float32) (origin vec, scale float32) {
	scale = mix(min(cam.size.Y/720, cam.size.X/800), cam.scale(), nearness)
	shift := xy(-cam.x, 0).Add(cam.jolt).Mul(nearness * cam.scale())
	return xy(cam.size.X/2, cam.horizon()).Add(shift), scale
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
