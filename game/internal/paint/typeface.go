package paint

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"github.com/retick/retick/game/internal/noto"
)

// typeface is a Go font, and how to make Noto's one upright weight match it.
type typeface struct {
	file       []byte
	slant      float32
	thinning   float32 // ems off each side of Noto's strokes
	fixedPitch bool
	parsed     *sfnt.Font
}

var (
	typefaces = [fonts]typeface{
		Regular: {file: goregular.TTF, thinning: 0.01},
		Bold:    {file: gobold.TTF},
		Display: {file: gobolditalic.TTF, slant: 0.194},
		Mono:    {file: gomono.TTF, thinning: 0.01, fixedPitch: true},
	}
	fallback = noto.New(noto.Load)
)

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

// shape returns a cluster's shape. The Go font comes first, then one of its
// letters with accents added, and only then Noto, which may need a download.
func (t *typeface) shape(cluster string) (letterform, noto.Presence) {
	composed := []rune(norm.NFC.String(cluster))
	if unicode.In(composed[0], unicode.Cf, unicode.Mn, unicode.Me) {
		return letterform{}, noto.Present // invisible, or a mark with no letter
	}
	if l, ok := t.own(composed[0]); ok && len(composed) == 1 {
		return l, noto.Present
	}
	parts := []rune(norm.NFD.String(cluster))
	if l, ok := t.accented(parts[0], parts[1:]); ok {
		return l, noto.Present
	}
	return t.borrowed(composed[0])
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

func (t *typeface) borrowed(r rune) (l letterform, presence noto.Presence) {
	g, presence := fallback.Glyph(r)
	l.advance = float32(g.Advance) / noto.Em
	for _, s := range g.Segments {
		var points [3]Vec
		for i, p := range s.Points {
			points[i] = vecOf(p).Mul(1.0 / noto.Em)
		}
		l.add(s.Op, points[:]...)
	}
	l.thicken(-t.thinning)
	l.lean(t.slant)
	return l, presence
}

// box stands in for a character. It is as wide as a Chinese one, so that a line
// keeps its length when the real ones arrive.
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
