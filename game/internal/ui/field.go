package ui

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/retick/retick/game/internal/paint"
)

// Field is a line of text that is edited at its end.
type Field struct {
	Text        string
	Placeholder string
	Limit       int // in code points
	// Whole makes a paste replace the text, for a value such as an address.
	Whole bool
	// Secret keeps the text out of status lines. It shows on screen, since friends are to be told it.
	Secret bool
}

// Edit applies what was typed, erased and pasted.
func (f *Field) Edit(in *Input) {
	if in.Has(Erase) {
		_, size := utf8.DecodeLastRuneInString(f.Text)
		f.Text = f.Text[:len(f.Text)-size]
	}
	if in.Has(EraseAll) || f.Whole && in.Pasted != "" {
		f.Text = ""
	}
	room := f.Limit - utf8.RuneCountInString(f.Text)
	for _, r := range in.Typed + strings.TrimSpace(in.Pasted) {
		if room > 0 && unicode.IsPrint(r) {
			f.Text += string(r)
			room--
		}
	}
}

// Draw draws a field that stands outside any menu, and offers it by a label.
func (f *Field) Draw(s *Sheet, label string, corner, size paint.Vec, focused bool) {
	rim := rowColor
	if focused {
		rim, s.Focus, s.Editing = paint.Gold, label, f
	}
	s.RoundRect(corner, size, 9, rim)
	f.draw(s, corner.Add(paint.V(3, 3)), size.Sub(paint.V(6, 6)), focused)
	s.Offer(label, corner, size)
	s.Targets[len(s.Targets)-1].Field = f
}

func (f *Field) draw(s *Sheet, corner, size paint.Vec, focused bool) {
	s.RoundRect(corner, size, 6, paint.Ink)
	style, at := paint.Style{Size: 18, Color: paint.Paper}, corner.Add(paint.V(10, size.Y/2))
	shown := []rune(f.Text)
	for len(shown) > 0 && s.TextWidth(string(shown), style) > size.X-24 {
		shown = shown[1:]
	}
	if focused && time.Now().UnixMilli()%1000 < 650 {
		s.Rect(at.Add(paint.V(s.TextWidth(string(shown), style), -10)), paint.V(2, 20), paint.Gold)
	}
	if f.Text != "" {
		s.Text(string(shown), at, style)
		if !f.Secret {
			s.Words = append(s.Words, f.Text)
		}
		return
	}
	style.Color = paint.Paper.Fade(0.45)
	s.Text(f.Placeholder, at.Add(paint.V(4, 0)), style)
}
