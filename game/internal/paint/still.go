package paint

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
)

// Still keeps a picture that is costly to draw. The zero value is ready.
type Still struct{ image *ebiten.Image }

// Keep is [Canvas.Within] for a picture that never changes: it calls draw only
// the first time, and when the rectangle's size in pixels is another.
func (c *Canvas) Keep(still *Still, corner, size Vec, draw func()) {
	area := c.pixels(corner, size)
	if area.Empty() {
		return
	}
	if still.image == nil || still.image.Bounds().Size() != area.Size() {
		still.image = ebiten.NewImageWithOptions(image.Rectangle{Max: area.Size()}, &ebiten.NewImageOptions{Unmanaged: true})
		c.onto(still.image, draw)
	}
	c.End()
	var options ebiten.DrawImageOptions
	options.GeoM.Translate(float64(area.Min.X), float64(area.Min.Y))
	c.dst.DrawImage(still.image, &options)
}
