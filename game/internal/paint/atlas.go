package paint

import (
	"bytes"
	"image"
	"image/draw"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/ebitenrun/sysfont"
)

const (
	atlasSize    = 2048
	maxGlyphSize = 400     // pixels; any one glyph fits an empty atlas
	maxGlyphs    = 1 << 14 // bounds the entries that take no room, such as spaces
	maxLines     = 1 << 10
	whiteSize    = 4 // the atlas starts with a white square, for shapes
)

var (
	whiteTexel = Vec{whiteSize / 2, whiteSize / 2}
	glyphs     atlas
)

type glyphKey struct {
	font    Font
	size    uint16
	cluster string // empty for the box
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
	known     map[glyphKey]glyph
	lines     map[string]string // see visual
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

// visual is [sysfont.Visual] with a memory, so that drawing a name in each frame allocates nothing.
func (a *atlas) visual(text string) string {
	if !sysfont.RightToLeft(text) {
		return text
	}
	if a.lines == nil || len(a.lines) >= maxLines {
		a.lines = map[string]string{}
	}
	line, known := a.lines[text]
	if !known {
		own := strings.Clone(text)
		line = sysfont.Visual(own)
		a.lines[own] = line
	}
	return line
}

// get returns a glyph, or false if it is new and there is no room for it.
func (a *atlas) get(key glyphKey) (glyph, bool) {
	if g, ok := a.known[key]; ok {
		return g, true
	}
	if len(a.known) >= maxGlyphs {
		return glyph{}, false
	}
	a.texture()
	g, ok := a.create(key)
	if ok {
		a.known[glyphKey{key.font, key.size, strings.Clone(key.cluster)}] = g
	}
	return g, ok
}

func (a *atlas) create(key glyphKey) (glyph, bool) {
	face := &typefaces[key.font]
	if key.cluster == "" {
		return a.pack(face.box().rasterise(float32(key.size)))
	}
	if picture, ok := face.draw(key.cluster, int(key.size)); ok {
		return a.pack(picture)
	}
	return a.get(glyphKey{font: key.font, size: key.size})
}

func (a *atlas) pack(picture sysfont.Glyph) (glyph, bool) {
	pixels := image.NewRGBA(picture.Mask.Rect)
	draw.Draw(pixels, pixels.Rect, picture.Mask, pixels.Rect.Min, draw.Src)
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
	g := glyph{source: vecOf(a.cursor), size: vecOf(size), offset: vecOf(pixels.Rect.Min), advance: float32(picture.Advance)}
	a.cursor.X += size.X
	a.rowHeight = max(a.rowHeight, size.Y)
	return g, true
}

func vecOf(p image.Point) Vec { return Vec{float32(p.X), float32(p.Y)} }
