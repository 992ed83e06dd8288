// Package noto supplies the outlines of the characters that the Go fonts lack:
// Chinese, Japanese, Korean and some symbols, from Noto Sans CJK SC Bold.
//
// The font is 17 MB, so `make font` cuts it into pages of neighbouring
// characters. A desktop program embeds them all. A browser downloads a page
// when one of its characters is first drawn.
package noto

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"

	"golang.org/x/image/font/sfnt"
)

const (
	// Em is the font's size in the units of a Glyph.
	Em = 1000
	// Reach bounds a glyph's coordinates and its advance, either way from zero.
	Reach = 1500

	magic       = "noto1"
	maxPageSize = 1 << 20 // bytes, inflated
)

// blocks lists the characters on offer. The last block is sparse.
var blocks = [...]struct{ first, end, pageLength rune }{
	{0x2000, 0xA000, 0x100},    // symbols, kana and Han
	{0xAC00, 0xD800, 0x100},    // Hangul
	{0xF900, 0xFB00, 0x100},    // compatibility Han
	{0xFE00, 0x10000, 0x100},   // full-width forms
	{0x20000, 0x2D000, 0x1000}, // rare Han, much of it Cantonese
}

// Page is the characters from First up to End.
type Page struct{ First, End rune }

// Pages yields every page.
func Pages() iter.Seq[Page] {
	return func(yield func(Page) bool) {
		for _, b := range blocks {
			for r := b.first; r < b.end; r += b.pageLength {
				if !yield(Page{r, r + b.pageLength}) {
					return
				}
			}
		}
	}
}

func pageOf(r rune) (Page, bool) {
	for page := range Pages() {
		if page.First <= r && r < page.End {
			return page, true
		}
	}
	return Page{}, false
}

// File returns the name of the page's file.
func (p Page) File() string { return fmt.Sprintf("%05x.bin", p.First) }

// Glyph has its origin on the baseline, and Y down.
type Glyph struct {
	Advance  int
	Segments []Segment
}

// Segment is a step along an outline. The points that Op does not use are zero.
type Segment struct {
	Op     sfnt.SegmentOp
	Points [3]image.Point
}

// PointsOf gives the number of points that each operation uses.
var PointsOf = [...]int{sfnt.SegmentOpMoveTo: 1, sfnt.SegmentOpLineTo: 1, sfnt.SegmentOpQuadTo: 2, sfnt.SegmentOpCubeTo: 3}

// Encode returns a page's file. It is a zlib stream of the magic word and, for
// each glyph, its character, its length in bytes, its advance and its segments.
// Numbers are varints, and each point is relative to the one before.
func Encode(glyphs iter.Seq2[rune, Glyph]) []byte {
	plain := []byte(magic)
	for r, g := range glyphs {
		body, pen := binary.AppendVarint(nil, int64(g.Advance)), image.Point{}
		for _, s := range g.Segments {
			body = binary.AppendVarint(body, int64(s.Op))
			for _, p := range s.Points[:PointsOf[s.Op]] {
				body = binary.AppendVarint(binary.AppendVarint(body, int64(p.X-pen.X)), int64(p.Y-pen.Y))
				pen = p
			}
		}
		plain = append(binary.AppendVarint(binary.AppendVarint(plain, int64(r)), int64(len(body))), body...)
	}
	var file bytes.Buffer
	w := zlib.NewWriter(&file)
	w.Write(plain) // a bytes.Buffer cannot fail
	w.Close()
	return file.Bytes()
}

var errDamaged = errors.New("it is damaged, or from another build")

// index splits a page's file into its glyphs, which stay encoded.
func index(file []byte) (map[rune][]byte, error) {
	z, err := zlib.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, errDamaged
	}
	plain, err := io.ReadAll(io.LimitReader(z, maxPageSize))
	rest, ok := bytes.CutPrefix(plain, []byte(magic))
	if err != nil || !ok || len(plain) == maxPageSize {
		return nil, errDamaged
	}
	bodies := map[rune][]byte{}
	for in := (reader{rest: rest}); len(in.rest) > 0; {
		r := rune(in.number(0, 0x10FFFF))
		length := in.number(0, maxPageSize)
		if in.failed || length > len(in.rest) {
			return nil, errDamaged
		}
		bodies[r], in.rest = in.rest[:length], in.rest[length:]
	}
	return bodies, nil
}

func decode(body []byte) (g Glyph, ok bool) {
	in, pen := reader{rest: body}, image.Point{}
	g.Advance = in.number(0, Reach)
	for len(in.rest) > 0 {
		s := Segment{Op: sfnt.SegmentOp(in.number(0, len(PointsOf)-1))}
		for i := range PointsOf[s.Op] {
			pen.X += in.number(-Reach-pen.X, Reach-pen.X)
			pen.Y += in.number(-Reach-pen.Y, Reach-pen.Y)
			s.Points[i] = pen
		}
		g.Segments = append(g.Segments, s)
	}
	return g, !in.failed
}

// reader gives up at the first number that is cut short or out of range.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number(least, most int) int {
	value, size := binary.Varint(r.rest)
	if size <= 0 || value < int64(least) || value > int64(most) {
		r.rest, r.failed = nil, true
		return 0
	}
	r.rest = r.rest[size:]
	return int(value)
}
