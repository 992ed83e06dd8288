package draw

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/sim/fixed"
)

var regionWidth = length(wilds.RegionWidth)

// blendReach is how far to each side of a border one region's scenery fades into the next's.
const blendReach = 220

// wildThemes are the maps' themes, with the cliff as a plain that has no brink.
var wildThemes = func() [rules.Maps]theme {
	all := themes
	cliff := &all[len(all)-1]
	cliff.floor, cliff.air = drawStrata, nil
	cliff.wall = func(v *mapView, w wall) { v.drawCrag(w, cliffTheme.face, cliffTheme.deep) }
	return all
}()

// valleys lie under each theme's horizon, which shows when the camera climbs.
var valleys = [rules.Maps]paint.Color{
	shrineRidges[3].foot, clockTheme.sky[4], millRidges[3].foot, paint.RGB(0x33454f), paint.RGB(0x1f4c78), cliffDusk,
}

// terrain is the map of the wilds. A theme draws around x = 0, so each region is
// drawn through a camera of its own.
type terrain struct {
	stage     *rules.Map
	seed      uint64
	backdrops [2]backdrop // of the even and the odd regions, so that neighbours each keep a sky
	local     camera
	next      paint.Still // the scenery that is fading in
}

func (t *terrain) lay(view *wilds.View) {
	if t.stage != nil && t.seed == view.Seed {
		return
	}
	t.stage, t.seed = wilds.NewLand(view.Seed), view.Seed
	if view.Hero.Round.Phase != wilds.NoRound {
		t.stage = wilds.NewField(view.Seed)
	}
}

// below returns the height of the platform under a place.
func (t *terrain) below(pos fixed.Vec) float32 {
	// Places come in whole pixels, so one may be a little inside its platform.
	top, _ := t.stage.Ground(0, pos.Add(fixed.V(0, 2)))
	return -length(top)
}

func regionOf(x float32) int { return min(max(int(x/regionWidth), 0), len(wilds.Regions)-1) }

// enter returns a region's backdrop, with x = 0 a share of the way across it.
func (t *terrain) enter(c *paint.Canvas, cam *camera, region int, share float32, now float64) *backdrop {
	t.local = *cam
	t.local.x -= (float32(region) + share) * regionWidth
	b := &t.backdrops[region%2]
	b.Canvas, b.cam, b.now, b.stage, b.theme = c, &t.local, now, t.stage, &wildThemes[wilds.Regions[region].Theme]
	return b
}

// drawBackdrop covers dst with the sky and the scenery.
func (t *terrain) drawBackdrop(c *paint.Canvas, dst *ebiten.Image, cam *camera, now float64) {
	left, right := regionOf(cam.x-blendReach), regionOf(cam.x+blendReach)
	t.drawScenery(c, dst, cam, left, now)
	if left == right {
		return
	}
	next, _ := t.next.Image(dst.Bounds().Size())
	c.Onto(next, func() { t.drawScenery(c, next, cam, right, now) })
	var options ebiten.DrawImageOptions
	options.GeoM.Translate(float64(dst.Bounds().Min.X), float64(dst.Bounds().Min.Y))
	options.ColorScale.ScaleAlpha(progress(cam.x-float32(right)*regionWidth, -blendReach, blendReach))
	dst.DrawImage(next, &options)
}

func (t *terrain) drawScenery(c *paint.Canvas, dst *ebiten.Image, cam *camera, region int, now float64) {
	b, id := t.enter(c, cam, region, 0.5, now), wilds.Regions[region].Theme
	b.copySky(dst, id)
	if cam.rise > 0 {
		b.layer(0)
		b.Gradient(xy(b.from.X, 0), xy(b.to.X-b.from.X, b.to.Y), valleys[id], valleys[id].Mix(b.theme.deep, 0.5))
	}
	b.theme.scenery(&b.mapView)
}

// drawGround draws the ledges, the landmarks and the floor, and leaves the canvas in
// the map's units.
func (t *terrain) drawGround(c *paint.Canvas, cam *camera, now float64) {
	const overhang = 80
	from, to := cam.visible(1)
	// Low ledges come first in the table, and the posts of those above go behind them.
	for i := len(t.stage.Platforms) - 1; i >= 0; i-- {
		p := &t.stage.Platforms[i]
		if l := (ledge{left: length(p.Left), right: length(p.Right), top: -length(p.Top)}); !p.Solid && l.right > from.X-overhang && l.left < to.X+overhang {
			v := t.onMap(c, cam, regionOf(l.left), now)
			v.theme.ledge(v, l)
		}
	}
	drawLandmarks(t.onMap(c, cam, regionOf(cam.x), now))

	for region := regionOf(from.X); region <= regionOf(to.X); region++ {
		v := &t.enter(c, cam, region, 0, now).mapView
		v.layer(1)
		left := v.from.X - 2
		v.fromZero = region > 0
		if v.fromZero {
			left = max(left, 0)
		}
		v.theme.floor(v, xy(left, 0), xy(v.to.X+2, max(v.to.Y, 0)+1))
		v.fromZero = false
		if region > 0 {
			drawWaystone(v, 0)
		}
		if region < len(wilds.Regions)-1 {
			drawWaystone(v, regionWidth)
		}
	}
	cam.apply(c, 1)
}

// onMap returns a mapView in a region's theme, and in the units of the whole map.
func (t *terrain) onMap(c *paint.Canvas, cam *camera, region int, now float64) *mapView {
	v := &t.enter(c, cam, region, -float32(region), now).mapView
	v.layer(1)
	return v
}

// drawAir draws the weather.
func (t *terrain) drawAir(c *paint.Canvas, cam *camera, now float64) {
	t.enter(c, cam, regionOf(cam.x), 0.5, now).drawAir()
}

// drawStrata draws a floor of layered rock.
func drawStrata(v *mapView, from, to vec) {
	t := v.theme
	v.fillGround(from, to, t.face, t.deep)
	for row := range 3 {
		depth := 26 + 32*float32(row)
		v.band(90, func(x float32) (float32, float32) {
			top := depth + 10*scatter(int(x), row)
			return top, top + 5 + 12*scatter(row, int(x))
		}, t.deep.Fade(0.35), t.deep.Fade(0.15))
	}
	v.Gradient(from, xy(to.X-from.X, 11), t.face.Mix(t.rim, 0.4), t.face.Mix(t.rim, 0.25))
	v.drawRim(from.X, to.X, from.Y, t.rim)
}
