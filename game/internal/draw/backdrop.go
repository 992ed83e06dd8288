package draw

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
)

var (
	skyColors = [...]paint.Color{paint.RGB(0x14123a), paint.RGB(0x32205e), paint.RGB(0x74357a), paint.RGB(0xd0647e), paint.RGB(0xffb48a)}
	moonlight = paint.RGB(0xffe9cf)
	lamplight = paint.RGB(0xffb45e)
)

// ridge is one range of hills.
type ridge struct {
	nearness      float32
	height, rough float32
	crest, foot   paint.Color
}

var (
	farRidges = [...]ridge{
		{0, 215, 105, paint.RGB(0x7a4284), paint.RGB(0xe08a8e)},
		{0, 150, 75, paint.RGB(0x5b3578), paint.RGB(0xb86688)},
	}
	middleRidge = ridge{0.18, 105, 44, paint.RGB(0x422a68), paint.RGB(0x824a7e)}
	nearRidge   = ridge{0.42, 42, 20, paint.RGB(0x2f2156), paint.RGB(0x453068)}
)

// backdrop is all that lies behind the stage. The layers that never move are
// drawn once, into sky.
type backdrop struct {
	sky         *ebiten.Image
	crest, foot []vec // scratch
}

func (b *backdrop) draw(c *paint.Canvas, dst *ebiten.Image, cam *camera, now float64) {
	if size := dst.Bounds().Size(); b.sky == nil || b.sky.Bounds().Size() != size {
		if b.sky != nil {
			b.sky.Deallocate()
		}
		b.sky = ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
		c.Begin(b.sky)
		b.drawSky(c, cam)
		c.End()
		c.Begin(dst)
	}
	options := ebiten.DrawImageOptions{Blend: ebiten.BlendCopy}
	options.GeoM.Translate(float64(dst.Bounds().Min.X), float64(dst.Bounds().Min.Y))
	dst.DrawImage(b.sky, &options)

	cam.apply(c, middleRidge.nearness)
	drawPagoda(c, xy(-430, middleRidge.top(-430)+14), middleRidge.crest)
	b.drawRidge(c, cam, middleRidge)
	cam.apply(c, nearRidge.nearness)
	from, to := cam.visible(nearRidge.nearness)
	for i := int(from.X/64) - 2; i < int(to.X/64)+2; i++ {
		if x := (float32(i) + scatter(i, 1)) * 64; scatter(i, 2) < abs(x)/700 {
			drawPine(c, xy(x, nearRidge.top(x)+8), 60+80*scatter(i, 3), nearRidge.crest)
		}
	}
	b.drawRidge(c, cam, nearRidge)
	drawPetals(c, cam, now)
}

func (b *backdrop) drawSky(c *paint.Canvas, cam *camera) {
	c.Rect(vec{}, c.Size(), skyColors[len(skyColors)-1])
	cam.apply(c, 0)
	from, to := cam.visible(0)
	width, band := to.X-from.X, -from.Y/float32(len(skyColors)-1)
	for i := range len(skyColors) - 1 {
		c.Gradient(xy(from.X, from.Y+float32(i)*band), xy(width, band+1), skyColors[i], skyColors[i+1])
	}
	for i := range 160 {
		depth := scatter(i, 2)
		star := xy(from.X+width*scatter(i, 1), from.Y*(1-0.55*depth))
		c.Circle(star, 0.7+scatter(i, 3), moonlight.Fade((1-depth)*scatter(i, 4)))
	}
	moon := xy(min(330, to.X*0.55), -385)
	c.Glow(moon, 380, paint.RGB(0xff9aa0).Fade(0.4).Light())
	c.Circle(moon, 84, moonlight)
	for _, crater := range [...][3]float32{{-28, -24, 17}, {26, 16, 23}, {-18, 38, 10}, {30, -40, 8}} {
		c.Circle(moon.Add(xy(crater[0], crater[1])), crater[2], paint.RGB(0xf7d7bf))
	}
	for i := range 9 {
		cloud := xy(from.X+width*(float32(i)+scatter(i, 5))/9, -270-170*scatter(i, 6))
		span, tint := 70+110*scatter(i, 7), paint.RGB(0xf09aa0).Fade(0.16)
		c.Ellipse(cloud, xy(span, 7), tint)
		c.Ellipse(cloud.Add(xy(span*0.45, 9)), xy(span*0.8, 5), tint)
	}
	for _, r := range farRidges {
		b.drawRidge(c, cam, r)
	}
}

// top returns the ridge's outline: folded sines, which make peaks.
func (r ridge) top(x float32) float32 {
	fold := func(wavelength float32) float32 {
		return 0.6 - abs(float32(math.Sin(float64(x/wavelength+r.height*wavelength))))
	}
	return -r.height - r.rough*(fold(173)+0.45*fold(71)+0.16*fold(29))
}

func (b *backdrop) drawRidge(c *paint.Canvas, cam *camera, r ridge) {
	step := 16 + 50*r.nearness // near hills are gentler, and are drawn on every frame
	from, to := cam.visible(r.nearness)
	b.crest, b.foot = b.crest[:0], b.foot[:0]
	for i := int(from.X/step) - 1; i <= int(to.X/step)+1; i++ {
		x := float32(i) * step
		b.crest, b.foot = append(b.crest, xy(x, r.top(x))), append(b.foot, xy(x, 16))
	}
	c.Band(b.crest, b.foot, r.crest, r.foot)
}

func drawPine(c *paint.Canvas, root vec, height float32, color paint.Color) {
	c.Rect(root.Add(xy(-2, -height/3)), xy(4, height/3), color)
	for tier := range 4 {
		t := float32(tier)
		base, half := root.Y-height*(0.14+0.19*t), height*(0.24-0.045*t)
		c.Polygon(color, xy(root.X-half, base), xy(root.X+half, base), xy(root.X, base-height*(0.38-0.02*t)))
	}
}

func drawPagoda(c *paint.Canvas, base vec, color paint.Color) {
	const storey = 34
	for tier := range 4 {
		half, y := 30-4*float32(tier), base.Y-storey*float32(tier+1)
		c.Rect(xy(base.X-half, y), xy(2*half, storey+8), color)
		c.Polygon(color, xy(base.X-half-22, y+4), xy(base.X-half+6, y-11), xy(base.X+half-6, y-11), xy(base.X+half+22, y+4))
		c.Rect(xy(base.X-4, y+10), xy(8, 10), lamplight.Fade(0.7))
	}
	c.Taper(base.Add(xy(0, -4*storey)), base.Add(xy(0, -4*storey-44)), 3, 0.8, color)
}

func drawPetals(c *paint.Canvas, cam *camera, now float64) {
	const nearness, width, height = 0.75, 2000, 700
	cam.apply(c, nearness)
	for i := range 36 {
		x := math.Mod(float64(scatter(i, 1)*width)+now*float64(24+30*scatter(i, 2)), width)
		y := math.Mod(float64(scatter(i, 3)*height)+now*float64(18+20*scatter(i, 4)), height)
		sway := wave(now, 0.35, float32(i))
		p, half := xy(float32(x)-width/2+14*sway, float32(y)-height), paint.Polar(2*sway+float32(i), 4)
		side := half.Across().Mul(0.5)
		c.Polygon(paint.RGB(0xffc2d0).Fade(0.55*progress(float32(y), 0, 120)), p.Add(half), p.Add(side), p.Sub(half), p.Sub(side))
	}
}
