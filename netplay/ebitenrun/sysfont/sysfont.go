// Package sysfont draws the characters that a game's own font lacks, such as a Chinese,
// Japanese or Korean name, with the fonts that the player already has: the system's on a
// desktop, and the browser's in a page.
//
// It draws one character at a time. [Visual] prepares Arabic and Hebrew for that. Indic scripts need more.
package sysfont

import (
	"image"
	"sync"
)

// MaxSize is the largest size that [Draw] takes, in pixels.
const MaxSize = 512

// Style says how to draw a character.
type Style struct {
	Size  int // of the em square, in pixels
	Bold  bool
	Slant float64 // how far the character leans to the right, for each unit of height: 0.2 is italic
}

// Glyph is a character's picture.
type Glyph struct {
	// Mask has the pen at (0, 0), on the baseline. Neither side is longer than three times the size.
	Mask    *image.Alpha
	Advance float64 // how far the pen then moves, in pixels
}

// drawing guards the open font files, or the browser's canvas.
var drawing sync.Mutex

// Draw returns a character's picture, or false if no font has it or the size is not from 1 to
// [MaxSize]. A browser never says that it lacks a character: it draws a box of its own.
//
// The first call on a desktop looks for the fonts, which takes some milliseconds. No picture
// is kept, so keep those that you draw in every frame. It is safe for concurrent use.
func Draw(r rune, style Style) (Glyph, bool) {
	if style.Size < 1 || style.Size > MaxSize {
		return Glyph{}, false
	}
	drawing.Lock()
	defer drawing.Unlock()
	// The frame bounds the work, whatever a font holds. It has room for a wide, leaning character.
	mask := image.NewAlpha(image.Rect(-style.Size/2, -style.Size*5/4, style.Size*2, style.Size/2+1))
	advance, ok := drawInto(mask, r, style)
	if !ok {
		return Glyph{}, false
	}
	return Glyph{crop(mask), min(max(advance, 0), float64(2*style.Size))}, true
}

// crop cuts off the blank margins.
func crop(mask *image.Alpha) *image.Alpha {
	var ink image.Rectangle
	for i, alpha := range mask.Pix {
		if alpha != 0 {
			ink = ink.Union(image.Rect(0, 0, 1, 1).Add(mask.Rect.Min).Add(image.Pt(i%mask.Stride, i/mask.Stride)))
		}
	}
	return mask.SubImage(ink).(*image.Alpha)
}
