package paint

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"github.com/retick/retick/netplay/ebitenrun/sysfont"
)

// typeface is a Go font, and how to make the system's fonts match it.
type typeface struct {
	file   []byte
	slant  float32
	bold   bool
	parsed *sfnt.Font
}

var typefaces = [fonts]typeface{
	Regular: {file: goregular.TTF},
	Bold:    {file: gobold.TTF, bold: true},
	Display: {file: gobolditalic.TTF, bold: true, slant: 0.194},
}

// firstCluster returns the first character of text, with its combining marks.
func firstCluster(text string) string {
	if len(text) == 1 || text[0]|text[1] < utf8.RuneSelf {
		return text[:1]
	}
	_, size := utf8.DecodeRuneInString(text)
	for size < len(text) {
		next := norm.NFC.PropertiesString(text[size:])
		if next.BoundaryBefore() {
			break
		}
		size += next.Size()
	}
	return text[:size]
}

// draw returns a cluster's picture, from the Go font if it can and else from the system's fonts.
func (t *typeface) draw(cluster string, size int) (sysfont.Glyph, bool) {
	if shape, ok := t.shape(cluster); ok {
		return shape.rasterise(float32(size)), true
	}
	first, _ := utf8.DecodeRuneInString(norm.NFC.String(cluster))
	return sysfont.Draw(first, sysfont.Style{Size: size, Bold: t.bold, Slant: float64(t.slant)})
}

// shape returns a character of the Go font, or one of its letters with accents added.
func (t *typeface) shape(cluster string) (letterform, bool) {
	composed := []rune(norm.NFC.String(cluster))
	if unicode.In(composed[0], unicode.Cf, unicode.Mn, unicode.Me) || composed[0] >= 0x1f3fb && composed[0] <= 0x1f3ff {
		return letterform{}, true // invisible, a mark with no letter, or an emoji's skin tone
	}
	if l, ok := t.own(composed[0]); ok && len(composed) == 1 {
		return l, true
	}
	parts := []rune(norm.NFD.String(cluster))
	return t.accented(parts[0], parts[1:])
}

// own returns a character of the Go font.
func (t *typeface) own(r rune) (l letterform, ok bool) {
	if t.parsed == nil {
		t.parsed = must(sfnt.Parse(t.file))
	}
	index := must(t.parsed.GlyphIndex(nil, r))
	if index == 0 {
		return l, false
	}
	em := fixed.Int26_6(t.parsed.UnitsPerEm())
	l.advance = float32(must(t.parsed.GlyphAdvance(nil, index, em, font.HintingNone))) / float32(em)
	for _, s := range must(t.parsed.LoadGlyph(nil, index, em, nil)) {
		var points [3]Vec
		for i, p := range s.Args {
			points[i] = Vec{float32(p.X), float32(p.Y)}.Mul(1 / float32(em))
		}
		l.add(s.Op, points[:]...)
	}
	return l, true
}

// box stands in for a character that no font has. It is as wide as a Chinese one.
func (t *typeface) box() letterform {
	l := letterform{advance: 1}
	for _, corners := range [...][4]Vec{
		{{0.15, -0.72}, {0.85, -0.72}, {0.85, 0}, {0.15, 0}},
		{{0.22, -0.65}, {0.22, -0.07}, {0.78, -0.07}, {0.78, -0.65}},
	} {
		l.add(sfnt.SegmentOpMoveTo, corners[0])
		for _, p := range corners[1:] {
			l.add(sfnt.SegmentOpLineTo, p)
		}
	}
	l.lean(t.slant)
	return l
}

// must is for the Go fonts, which are known to parse.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
