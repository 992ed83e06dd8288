package main

import (
	"image/color"
	"math"

	"github.com/ByteArena/box2d"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/retick/retick/game/examples/siege/rules"
)

// scale is the pixels to a metre.
const scale = 20

// pen draws shapes in the field's metres, all from two white images, so that they make one batch.
type pen struct{ screen, square, round *ebiten.Image }

func newPen() pen {
	const size = 48
	p := pen{square: ebiten.NewImage(size, size), round: ebiten.NewImage(size, size)}
	p.square.Fill(color.White)
	vector.FillCircle(p.round, size/2, size/2, size/2, color.White, true)
	return p
}

func (p *pen) stamp(shape *ebiten.Image, at box2d.B2Vec2, angle, width, height float64, paint color.RGBA) {
	size := float64(shape.Bounds().Dx())
	o := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	o.GeoM.Translate(-size/2, -size/2)
	o.GeoM.Scale(width*scale/size, height*scale/size)
	o.GeoM.Rotate(-angle)
	o.GeoM.Translate(at.X*scale, (rules.Height-at.Y)*scale)
	o.ColorScale.ScaleWithColor(paint)
	p.screen.DrawImage(shape, &o)
}

func (p *pen) box(at box2d.B2Vec2, angle, width, height float64, paint color.RGBA) {
	p.stamp(p.square, at, angle, width, height, paint)
}

func (p *pen) disc(at box2d.B2Vec2, radius float64, paint color.RGBA) {
	p.stamp(p.round, at, 0, 2*radius, 2*radius, paint)
}

func (p *pen) line(a, b box2d.B2Vec2, width float64, paint color.RGBA) {
	dx, dy := b.X-a.X, b.Y-a.Y
	p.box(vec(a.X+dx/2, a.Y+dy/2), math.Atan2(dy, dx), math.Hypot(dx, dy), width, paint)
}

func shade(c color.RGBA, light float64) color.RGBA {
	dim := func(v uint8) uint8 { return uint8(float64(v) * min(max(light, 0), 1)) }
	return color.RGBA{dim(c.R), dim(c.G), dim(c.B), c.A}
}

func vec(x, y float64) box2d.B2Vec2 { return box2d.MakeB2Vec2(x, y) }
