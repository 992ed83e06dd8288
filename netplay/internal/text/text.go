// Package text makes what players write fit to show to others.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most code points of what players write.
const (
	MaxName = 24
	MaxChat = 200
)

// Clean makes text one line of at most so many code points, with nothing in
// it that steers a terminal or turns the text around it. The two joiners stay,
// since Persian and emoji need them.
func Clean(text string, most int) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == '\u200c' || r == '\u200d':
			return r
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, text)
	runes := []rune(strings.Join(strings.Fields(text), " "))
	return strings.TrimSpace(string(runes[:min(len(runes), most)]))
}
