package ebitenrun

import (
	"image"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/retick/retick/netplay/ebitenrun/sysfont"
)

// maxRows bounds what one of a panel's texts is wrapped to.
const maxRows = 12

var goMedium = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(gomedium.TTF) // it is compiled in, so this cannot fail
	return parsed
})

// face is a font at one size. A character that it lacks comes from Go Medium, or else from the
// system's fonts. What they lack too is Go Medium's box.
type face struct {
	font.Face
	standard font.Face // Go Medium
	size     int
	borrowed map[rune]sysfont.Glyph // with no mask if the system's fonts are not used
}

// faceOf takes nil for Go Medium.
func faceOf(own *opentype.Font, pixels int) font.Face {
	options := &opentype.FaceOptions{Size: float64(pixels), DPI: 72}
	f := face{size: pixels, borrowed: map[rune]sysfont.Glyph{}}
	f.standard, _ = opentype.NewFace(goMedium(), options) // it never fails
	f.Face = f.standard
	if own != nil {
		f.Face, _ = opentype.NewFace(own, options)
	}
	return f
}

// source returns the face that draws a character, or nil and the system's picture of it.
func (f face) source(r rune) (font.Face, sysfont.Glyph) {
	for _, candidate := range [...]font.Face{f.Face, f.standard} {
		if _, has := candidate.GlyphAdvance(r); has {
			return candidate, sysfont.Glyph{}
		}
	}
	g, known := f.borrowed[r]
	if !known {
		g, _ = sysfont.Draw(r, sysfont.Style{Size: f.size})
		f.borrowed[r] = g
	}
	if g.Mask == nil {
		return f.standard, g
	}
	return nil, g
}

func (f face) GlyphAdvance(r rune) (fixed.Int26_6, bool) {
	own, g := f.source(r)
	if own != nil {
		return own.GlyphAdvance(r)
	}
	return fixed.Int26_6(g.Advance * 64), true
}

func (f face) Glyph(dot fixed.Point26_6, r rune) (image.Rectangle, image.Image, image.Point, fixed.Int26_6, bool) {
	own, g := f.source(r)
	if own != nil {
		return own.Glyph(dot, r)
	}
	return g.Mask.Rect.Add(image.Pt(dot.X.Round(), dot.Y.Round())), g.Mask, g.Mask.Rect.Min, fixed.Int26_6(g.Advance * 64), true
}

// Kern is none, since neighbours may be of two fonts, and so that a row is as wide as its characters.
func (face) Kern(rune, rune) fixed.Int26_6 { return 0 }

func widthOf(face font.Face, text string) int {
	return font.MeasureString(face, sysfont.Visual(text)).Ceil()
}

// wrap breaks text into rows no wider than limit, at spaces where it can.
func wrap(face font.Face, text string, limit int) (rows []string) {
	for text != "" && len(rows) < maxRows {
		end, space, width := len(text), 0, fixed.I(0)
		for i, r := range text {
			if r == ' ' {
				space = i
			}
			advance, _ := face.GlyphAdvance(r)
			width += advance
			if i > 0 && width.Ceil() > limit {
				end = i
				if space > 0 {
					end = space
				}
				break
			}
		}
		rows, text = append(rows, text[:end]), strings.TrimLeft(text[end:], " ")
	}
	return rows
}
