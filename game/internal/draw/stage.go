package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

var (
	stone     = paint.RGB(0x3b3060)
	stoneDark = paint.RGB(0x1c1638)
	stoneRim  = paint.RGB(0xc9a3c0)
	lacquer   = paint.RGB(0xa83a52)
	timber    = paint.RGB(0x46234c)
)

// drawStage draws a map from its platforms, so what shows is what holds.
func drawStage(c *paint.Canvas, stage *rules.Map, cam *camera, now float64) {
	for _, p := range stage.Platforms {
		if !p.Solid {
			drawLedge(c, length(p.Left), length(p.Right), -length(p.Top), now)
		}
	}
	from, to := cam.visible(1)
	const halfBody = 24
	drawWall(c, length(stage.Bounds.Min.X)-halfBody, from.X, from.Y, now)
	drawWall(c, length(stage.Bounds.Max.X)+halfBody, to.X, from.Y, now)
	for _, p := range stage.Platforms {
		if !p.Solid {
			continue
		}
		left, right := length(p.Left), length(p.Right)
		// A floor that reaches a wall runs on out of sight.
		if p.Left <= stage.Bounds.Min.X {
			left = from.X
		}
		if p.Right >= stage.Bounds.Max.X {
			right = to.X
		}
		drawFloor(c, xy(left, -length(p.Top)), xy(right, to.Y))
	}
}

// slab fills a rectangle whose edges move smoothly with the camera.
func slab(c *paint.Canvas, from, to vec, color paint.Color) {
	c.Polygon(color, from, xy(to.X, from.Y), to, xy(from.X, to.Y))
}

func drawFloor(c *paint.Canvas, from, to vec) {
	const block, course = 120, 30
	width := to.X - from.X
	c.Gradient(from, xy(width, 130), stone, stoneDark)
	if below := to.Y - from.Y - 130; below > 0 {
		c.Rect(from.Add(xy(0, 130)), xy(width, below+1), stoneDark)
	}
	for row := range 4 {
		y, joint := from.Y+12+float32(row*course), stoneDark.Fade(0.7-0.15*float32(row))
		c.Rect(xy(from.X, y), xy(width, 2), joint)
		for i := int(from.X/block) - 1; i <= int(to.X/block); i++ {
			x := float32(i*block + row%2*block/2)
			c.Rect(xy(x, y+2), xy(2, course-2), joint)
		}
	}
	c.Gradient(from, xy(width, 12), paint.RGB(0x7d6394), paint.RGB(0x594a7e))
	slab(c, from.Add(xy(-2, -1)), xy(to.X+2, from.Y+2), stoneRim)
}

// drawLedge draws a gate whose top beam is the platform. Its posts are dim, so
// that they do not look like obstacles.
func drawLedge(c *paint.Canvas, left, right, top float32, now float64) {
	for _, x := range [...]float32{left + 36, right - 36} {
		c.Polygon(timber, xy(x-6, top), xy(x+6, top), xy(x+8, 0), xy(x-8, 0))
		c.RoundRect(xy(x-12, -14), xy(24, 16), 3, stoneDark.Mix(timber, 0.5))
	}
	slab(c, xy(left+16, top+30), xy(right-16, top+38), timber)
	c.Polygon(lacquer.Mix(paint.Ink, 0.25), xy(left+4, top+6), xy(right-4, top+6), xy(right-14, top+18), xy(left+14, top+18))
	c.Polygon(lacquer, xy(left-10, top), xy(right+10, top), xy(right+3, top+10), xy(left-3, top+10))
	slab(c, xy(left-10, top-1), xy(right+10, top+2), paint.RGB(0xffc4b0))
	drawLantern(c, xy(left+16, top+18), now)
	drawLantern(c, xy(right-16, top+18), now)
}

func drawLantern(c *paint.Canvas, hook vec, now float64) {
	down := paint.Polar(pi/2+0.1*wave(now, 0.4, hook.X), 1)
	middle := hook.Add(down.Mul(38))
	c.Line(hook, hook.Add(down.Mul(52)), 1.5, stoneDark)
	c.Glow(middle, 48, lamplight.Fade(0.34+0.04*wave(now, 1.7, hook.X)).Light())
	c.Line(middle.Sub(down.Mul(3)), middle.Add(down.Mul(3)), 15, lamplight)
	c.Line(middle.Sub(down.Mul(3)), middle.Add(down.Mul(3)), 7, moonlight)
}

// drawWall fills from a wall's face out to the edge of the view, if it shows.
func drawWall(c *paint.Canvas, face, edge, top float32, now float64) {
	if abs(edge) < abs(face)-40 {
		return
	}
	out := face / abs(face)
	far := out * max(abs(edge), abs(face)+30)
	slab(c, xy(face+out*20, top), xy(far+out, 2), stoneDark)
	slab(c, xy(face, top), xy(face+out*26, 2), timber)
	slab(c, xy(face, top), xy(face+out*3, 2), lacquer)
	for y := float32(-110); y > top; y -= 150 {
		slab(c, xy(face-out*3, y), xy(far+out, y+12), stone)
	}
	slab(c, xy(face-out*34, -254), xy(face, -250), stone)
	drawLantern(c, xy(face-out*28, -250), now)
}
