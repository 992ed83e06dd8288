package paint

import (
	"iter"
	"math"
)

// Font is one of the built-in typefaces.
type Font uint8

// The fonts, from the Go family. The system's fonts fill in what they lack, such as Chinese.
const (
	Regular Font = iota
	Bold
	Display // bold italic, for titles
	fonts
)

// Align says which part of a text is at its position.
type Align uint8

const (
	Left Align = iota
	Centre
	Right
)

// Style is how a text looks.
type Style struct {
	Font   Font
	Size   float32 // in the canvas's units
	Color  Color
	Align  Align
	Shadow Color // of a copy just below the text; zero for none
}

// Text draws one line, with the middle of its capitals at the height of at.
// Each size in pixels is rasterised once, so animate a text's place or colour
// and not its size.
func (c *Canvas) Text(text string, at Vec, style Style) {
	size := c.pixelSize(style)
	pen := c.pixel(at)
	if style.Align != Left {
		pen.X -= c.TextWidth(text, style) * c.scale * float32(style.Align) / 2
	}
	const halfCapital = 0.36
	pen = Vec{round(pen.X), round(pen.Y + float32(size)*halfCapital)}
	if style.Shadow != (Color{}) {
		drop := max(round(float32(size)/18), 1)
		c.write(text, pen.Add(Vec{round(drop / 2), drop}), style.Font, size, style.Shadow)
	}
	c.write(text, pen, style.Font, size, style.Color)
}

// TextWidth returns the width of one line, in the canvas's units.
func (c *Canvas) TextWidth(text string, style Style) float32 {
	var width float32
	size := c.pixelSize(style)
	for _, cluster := range clusters(glyphs.visual(text)) {
		width += c.glyph(glyphKey{style.Font, size, cluster}).advance
	}
	return width / c.scale
}

// Clip returns as much of the start of text as fits in width. It never parts a
// letter from its accents.
func (c *Canvas) Clip(text string, width float32, style Style) string {
	size := c.pixelSize(style)
	for i, cluster := range clusters(text) {
		width -= c.glyph(glyphKey{style.Font, size, cluster}).advance / c.scale
		if width < 0 {
			return text[:i]
		}
	}
	return text
}

// clusters yields what is drawn as one glyph, and where in text it starts.
func clusters(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(text); {
			cluster := firstCluster(text[i:])
			if !yield(i, cluster) {
				return
			}
			i += len(cluster)
		}
	}
}

func (c *Canvas) pixelSize(style Style) uint16 {
	return uint16(min(max(round(style.Size*c.scale), 1), maxGlyphSize))
}

func (c *Canvas) write(text string, pen Vec, font Font, size uint16, color Color) {
	for _, cluster := range clusters(glyphs.visual(text)) {
		g := c.glyph(glyphKey{font, size, cluster})
		corner, n := Vec{round(pen.X), pen.Y}.Add(g.offset), c.next()
		for _, p := range [...]Vec{{}, {g.size.X, 0}, g.size, {0, g.size.Y}} {
			c.textured(corner.Add(p), g.source.Add(p), color)
		}
		c.quad(n, n+1, n+2, n+3)
		pen.X += g.advance
	}
}

func (c *Canvas) glyph(key glyphKey) glyph {
	g, ok := glyphs.get(key)
	if !ok {
		c.End() // what is collected still needs the old glyphs
		glyphs.reset()
		g, _ = glyphs.get(key)
	}
	return g
}

func round(x float32) float32 { return float32(math.Floor(float64(x) + 0.5)) }
