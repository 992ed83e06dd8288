package noto

import (
	"image"
	"maps"
	"reflect"
	"testing"

	"golang.org/x/image/font/sfnt"
)

var wedge = Glyph{Advance: Em, Segments: []Segment{
	{sfnt.SegmentOpMoveTo, [3]image.Point{{-Reach, Reach}}},
	{sfnt.SegmentOpLineTo, [3]image.Point{{Reach, -Reach}}},
	{sfnt.SegmentOpCubeTo, [3]image.Point{{1, 2}, {3, 4}, {5, 6}}},
}}

func fontOf(file []byte) *Font {
	return New(func(_ Page, done func([]byte, error)) { done(file, nil) })
}

func TestPageKeepsItsGlyphs(t *testing.T) {
	tooLarge := Glyph{Segments: []Segment{{sfnt.SegmentOpMoveTo, [3]image.Point{{0, Reach + 1}}}}}
	font := fontOf(Encode(maps.All(map[rune]Glyph{'王': wedge, '玉': tooLarge})))
	if got, presence := font.Glyph('王'); presence != Present || !reflect.DeepEqual(got, wedge) {
		t.Errorf("got %v, with presence %d", got, presence)
	}
	for _, r := range "玉玩a" {
		if _, presence := font.Glyph(r); presence != Absent {
			t.Errorf("%c has presence %d", r, presence)
		}
	}
}

func TestPageCutShortIsRefused(t *testing.T) {
	file := Encode(maps.All(map[rune]Glyph{'王': wedge}))
	for length := range file {
		if _, err := index(file[:length]); err == nil {
			t.Errorf("accepted %d of %d bytes", length, len(file))
		}
	}
}
