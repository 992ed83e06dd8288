package ebitenrun

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/retick/retick/netplay/ebitenrun/sysfont"
)

// Panels need one colour over an RGBA image, and nothing else of package image/draw, which would add
// 55 KB of code to a page. [font.Drawer] and [ebiten.NewImageFromImage] link it too.

func fill(picture *image.RGBA, area image.Rectangle, ink color.RGBA64) {
	paint(picture, area, ink, nil, image.Point{})
}

// drawText takes a face from faceOf, and where the baseline starts.
func drawText(picture *image.RGBA, face font.Face, text string, at image.Point, ink color.RGBA64) {
	dot := fixed.P(at.X, at.Y)
	for _, r := range sysfont.Visual(text) {
		area, mask, corner, advance, _ := face.Glyph(dot, r)
		if coverage, ok := mask.(*image.Alpha); ok {
			paint(picture, area, ink, coverage, corner.Sub(area.Min))
		}
		dot.X += advance
	}
}

// paint lays ink over an area. Unless the mask is nil, its pixel that lies shift further on says how much.
func paint(picture *image.RGBA, area image.Rectangle, ink color.RGBA64, mask *image.Alpha, shift image.Point) {
	area = area.Intersect(picture.Rect)
	channels := [4]uint32{uint32(ink.R), uint32(ink.G), uint32(ink.B), uint32(ink.A)}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			share := uint32(0xff)
			if mask != nil {
				share = uint32(mask.AlphaAt(x+shift.X, y+shift.Y).A)
			}
			pixel, kept := picture.Pix[picture.PixOffset(x, y):], 0xffff-channels[3]*share/0xff
			for i, channel := range channels {
				pixel[i] = uint8((uint32(pixel[i])*kept + channel*share) / 0xffff)
			}
		}
	}
}

func upload(picture *image.RGBA) *ebiten.Image {
	uploaded := ebiten.NewImage(picture.Rect.Dx(), picture.Rect.Dy())
	uploaded.WritePixels(picture.Pix)
	return uploaded
}
