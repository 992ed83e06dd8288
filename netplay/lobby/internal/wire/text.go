package wire

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// The most code points of what players write.
const (
	MaxNameLength  = 24
	MaxChatLength  = 200
	MaxEmoteLength = 16
)

// CleanName is CleanText for a player's name.
func CleanName(name string) string { return CleanText(name, MaxNameLength) }

// CleanText makes text one line of at most so many code points, with nothing in
// it that steers a terminal or turns the text around it. The two joiners stay,
// since Persian and emoji need them.
func CleanText(text string, most int) string {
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

// Clean returns a line or an emote as others may be shown it.
func (c Chat) Clean() Chat {
	most := MaxChatLength
	if c.Emote {
		most = MaxEmoteLength
	}
	c.Text = CleanText(c.Text, most)
	return c
}

// Gap returns how long its sender must then wait to send another of its kind.
func (c Chat) Gap() time.Duration {
	if c.Emote {
		return EmoteGap
	}
	return ChatGap
}
