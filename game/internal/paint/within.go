package paint

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
)

// Within calls draw with a rectangle as the canvas's whole target, in pixels, so
// that nothing spills out of it. It costs a draw call, and keeps the view.
func (c *Canvas) Within(corner, size Vec, draw func()) {
	from, to := c.pixel(corner), c.pixel(corner.Add(size))
	area := image.Rect(int(round(from.X)), int(round(from.Y)), int(round(to.X)), int(round(to.Y)))
	if !area.Overlaps(c.dst.Bounds()) {
		return
	}
	dst, origin, scale := c.dst, c.origin, c.scale
	c.End()
	c.Begin(dst.SubImage(area).(*ebiten.Image))
	draw()
	c.End()
	c.dst, c.origin, c.scale = dst, origin, scale
}
