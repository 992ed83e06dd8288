package paint

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
)

// Within calls draw with a rectangle as the canvas's whole target, in pixels, so
// that nothing spills out of it. It costs a draw call, and keeps the view.
func (c *Canvas) Within(corner, size Vec, draw func()) {
	if area := c.pixels(corner, size); area.Overlaps(c.dst.Bounds()) {
		c.onto(c.dst.SubImage(area).(*ebiten.Image), draw)
	}
}

func (c *Canvas) pixels(corner, size Vec) image.Rectangle {
	from, to := c.pixel(corner), c.pixel(corner.Add(size))
	return image.Rect(int(round(from.X)), int(round(from.Y)), int(round(to.X)), int(round(to.Y)))
}

// onto calls draw with another target, and then returns to this one and its view.
func (c *Canvas) onto(target *ebiten.Image, draw func()) {
	dst, origin, scale := c.dst, c.origin, c.scale
	c.End()
	c.Begin(target)
	draw()
	c.End()
	c.dst, c.origin, c.scale = dst, origin, scale
}
