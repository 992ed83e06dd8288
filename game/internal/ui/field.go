package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Field is a line of text that is edited at its end.
type Field struct {
	Text        string
	Placeholder string
	Limit       int // in code points
	// Whole makes a paste replace the text, for a value such as an address.
	Whole bool
}

func (f *Field) edit(in *Input) {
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
