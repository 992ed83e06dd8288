//go:build !js

package sysfont

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"io"

	"golang.org/x/image/draw"
	"golang.org/x/image/font/sfnt"
)

// table returns one of the font's, which is empty if it has none.
func (a aligned) table(tag string) *io.SectionReader {
	for entry := a.directory[headerSize:]; len(entry) > 0; entry = entry[entrySize:] {
		if string(entry[:4]) == tag {
			return io.NewSectionReader(a, int64(binary.BigEndian.Uint32(entry[8:])), int64(binary.BigEndian.Uint32(entry[12:])))
		}
	}
	return io.NewSectionReader(a, 0, 0)
}

// number reads one of up to 4 bytes, or gives 0 past the table's end.
func number(table io.ReaderAt, at, size int64) int64 {
	var data [4]byte
	_, _ = table.ReadAt(data[4-size:], at)
	return int64(binary.BigEndian.Uint32(data[:]))
}

// drawBitmap draws a glyph that is a picture, as in Noto Color Emoji. It knows that font's formats
// of OpenType's CBLC and CBDT tables: an index of offsets, and PNGs with small metrics.
func (a aligned) drawBitmap(mask *image.Alpha, glyph sfnt.GlyphIndex, size int) (advance float64, ok bool) {
	index, data, id := a.table("CBLC"), a.table("CBDT"), int64(glyph)
	const firstSize = 8 // where the record of the first, and usually only, size begins
	ranges, count, perEm := number(index, firstSize, 4), number(index, firstSize+8, 4), number(index, firstSize+45, 1)
	for i := range min(count, 1<<10) {
		first, last, sub := number(index, ranges+8*i, 2), number(index, ranges+8*i+2, 2), ranges+number(index, ranges+8*i+4, 4)
		if id < first || id > last || perEm == 0 || number(index, sub, 2) != 1 || number(index, sub+2, 2) != 17 {
			continue
		}
		at := number(index, sub+4, 4) + number(index, sub+8+4*(id-first), 4)
		file := make([]byte, min(number(data, at+5, 4), 1<<18))
		_, _ = data.ReadAt(file, at+9) // a short one does not decode
		if shape, err := png.DecodeConfig(bytes.NewReader(file)); err != nil || max(shape.Width, shape.Height) > 255 {
			return 0, false
		}
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			return 0, false
		}
		scale := func(n int) int { return n * size / int(perEm) }
		corner := image.Pt(scale(int(int8(number(data, at+2, 1)))), -scale(int(int8(number(data, at+3, 1)))))
		scaled := image.NewRGBA(image.Rect(0, 0, scale(picture.Bounds().Dx()), scale(picture.Bounds().Dy())).Add(corner).Intersect(mask.Rect))
		draw.BiLinear.Scale(scaled, scaled.Rect, picture, picture.Bounds(), draw.Src, nil)
		for i := 0; i < len(scaled.Pix); i += 4 {
			// Its brightness keeps the features that its outline lacks.
			p, n := scaled.Pix[i:], i/4
			mask.Pix[mask.PixOffset(scaled.Rect.Min.X+n%scaled.Rect.Dx(), scaled.Rect.Min.Y+n/scaled.Rect.Dx())] = uint8((int(p[0]) + int(p[1]) + int(p[2])) / 3)
		}
		return float64(scale(int(number(data, at+4, 1)))), true
	}
	return 0, false
}
