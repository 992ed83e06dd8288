package paint

import (
	"bytes"
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	atlasSize    = 2048
	maxGlyphSize = 400 // pixels; any one glyph fits an empty atlas
	whiteSize    = 4   // the atlas starts with a white square, for shapes
)

var (
	fontFiles  = [fonts][]byte{Regular: goregular.TTF, Bold: gobold.TTF, Display: gobolditalic.TTF, Mono: gomono.TTF}
	whiteTexel = Vec{whiteSize / 2, whiteSize / 2}
	glyphs     atlas
)

type glyphKey struct {
	font Font
	size uint16
	r    rune
}

// glyph is in pixels.
type glyph struct {
	source, size Vec // in the atlas
	offset       Vec // from the pen, which is on the baseline
	advance      float32
}

// atlas is the texture that every canvas draws from. Glyphs are packed in rows
// as they are first needed, and all are dropped when it is full.
type atlas struct {
	image     *ebiten.Image
	parsed    [fonts]*opentype.Font
	known     map[glyphKey]glyph
	cursor    image.Point
	rowHeight int
}

func (a *atlas) texture() *ebiten.Image {
	if a.image == nil {
		a.image = ebiten.NewImageWithOptions(image.Rect(0, 0, atlasSize, atlasSize), &ebiten.NewImageOptions{Unmanaged: true})
		a.write(image.Rect(0, 0, whiteSize, whiteSize), bytes.Repeat([]byte{255}, 4*whiteSize*whiteSize))
		a.reset()
	}
	return a.image
}

func (a *atlas) write(where image.Rectangle, pixels []byte) {
	a.image.SubImage(where).(*ebiten.Image).WritePixels(pixels)
}

func (a *atlas) reset() {
	a.known = map[glyphKey]glyph{}
	a.cursor, a.rowHeight = image.Pt(whiteSize, 0), whiteSize
}

// get returns a glyph, or false if it is new and there is no room for it.
func (a *atlas) get(key glyphKey) (glyph, bool) {
	if g, ok := a.known[key]; ok {
		return g, true
	}
	a.texture()
	pixels, advance := a.rasterise(key)
	size := pixels.Rect.Size()
	if a.cursor.X+size.X > atlasSize {
		a.cursor, a.rowHeight = image.Pt(0, a.cursor.Y+a.rowHeight), 0
	}
	if a.cursor.Y+size.Y > atlasSize {
		return glyph{}, false
	}
	if !pixels.Rect.Empty() {
		a.write(image.Rectangle{a.cursor, a.cursor.Add(size)}, pixels.Pix)
	}
	g := glyph{source: vecOf(a.cursor), size: vecOf(size), offset: vecOf(pixels.Rect.Min), advance: advance}
	a.cursor.X += size.X
	a.rowHeight = max(a.rowHeight, size.Y)
	a.known[key] = g
	return g, true
}

// rasterise draws a glyph in white. A rune that the font lacks is a box.
func (a *atlas) rasterise(key glyphKey) (pixels *image.RGBA, advance float32) {
	if a.parsed[key.font] == nil {
		a.parsed[key.font] = must(opentype.Parse(fontFiles[key.font]))
	}
	face := must(opentype.NewFace(a.parsed[key.font], &opentype.FaceOptions{Size: float64(key.size), DPI: 72, Hinting: font.HintingNone}))
	bounds, mask, corner, width, _ := face.Glyph(fixed.Point26_6{}, key.r)
	pixels = image.NewRGBA(bounds)
	if mask != nil {
		draw.Draw(pixels, bounds, mask, corner, draw.Src)
	}
	return pixels, float32(width) / 64
}

// must is for the built-in fonts, which are known to parse.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func vecOf(p image.Point) Vec { return Vec{float32(p.X), float32(p.Y)} }
