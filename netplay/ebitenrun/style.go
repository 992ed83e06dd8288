package ebitenrun

import (
	"image/color"

	"golang.org/x/image/font/opentype"

	"github.com/retick/retick/netplay/words"
)

// Style is the words, the font and the colours of [Play]'s screens. Each field that is nil keeps
// its default. It is read in every frame, so the [App]'s functions may change it as the game runs.
type Style struct {
	// Language replaces any of the words, or all of them. [Play] refuses a [words.Table] that fails its Check.
	Language words.Language
	// Font comes from [opentype.Parse]. What it lacks is drawn in Go Medium, or else in the system's fonts.
	Font *opentype.Font
	// Background is a panel's, and may be translucent. Button lies under each choice on a touch
	// screen, and under the one that a gamepad is on. Accent is for that one's text, and the keys' names.
	Background, Text, Button, Accent color.Color
}

var (
	panelColor  = color.NRGBA{0x10, 0x14, 0x20, 0xe0}
	textColor   = color.NRGBA{0xee, 0xf0, 0xf6, 0xff}
	buttonColor = color.NRGBA{0x3a, 0x46, 0x6c, 0xff}
	accentColor = color.NRGBA{0xff, 0xcf, 0x5c, 0xff}
)

// look is a Style's font and colours with the defaults filled in, as a value that can be compared.
type look struct {
	font                             *opentype.Font
	background, text, button, accent color.RGBA64
}

func (s *Style) language() words.Language {
	if s == nil || s.Language == nil {
		return words.English
	}
	return s.Language
}

func (s *Style) look() look {
	var own Style
	if s != nil {
		own = *s
	}
	return look{
		own.Font,
		colorOr(own.Background, panelColor), colorOr(own.Text, textColor), colorOr(own.Button, buttonColor), colorOr(own.Accent, accentColor),
	}
}

func colorOr(own color.Color, standard color.NRGBA) color.RGBA64 {
	r, g, b, a := standard.RGBA()
	if own != nil {
		r, g, b, a = own.RGBA()
	}
	return color.RGBA64{uint16(r), uint16(g), uint16(b), uint16(a)}
}
