package sysfont

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/retick/retick/netplay/internal/nfkc"
)

// Visual returns a line's characters as they are to be drawn one by one, from left to right. Arabic
// letters take their joined forms, and Arabic and Hebrew run from right to left, around any numbers
// and other words. It drops their vowel marks. A line with neither script is returned as it is.
func Visual(line string) string {
	if !RightToLeft(line) {
		return line
	}
	return string(reorder(join([]rune(line))))
}

// RightToLeft reports whether [Visual] would change a line.
func RightToLeft(line string) bool { return strings.ContainsFunc(line, backward) }

func backward(r rune) bool {
	return r >= 0x5d0 && (r < 0x780 || r >= 0xfb1d && r < 0xfe00 || r >= 0xfe70 && r < 0xfeff) && unicode.IsLetter(r)
}

// The forms of a letter, in Unicode's order. One that joins only the letter before has the first two.
const isolated, final, initial, medial = 0, 1, 2, 3

const tatweel, lam = 'ـ', 'ل'

// forms has those of each letter, and of lam with each alef. Unicode lists them together, and each
// decomposes to its letters.
var forms = sync.OnceValue(func() map[string][]rune {
	all := map[string][]rune{string(tatweel): {tatweel, tatweel, tatweel, tatweel}}
	for _, block := range [...][2]rune{{0xfe80, 0xfefc}, {0xfb50, 0xfbb1}, {0xfbfc, 0xfbff}} {
		for r := block[0]; r <= block[1]; r++ {
			letters := nfkc.String(string(r))
			all[letters] = append(all[letters], r)
		}
	}
	return all
})

// join gives each Arabic letter the form that its neighbours call for.
func join(text []rune) (joined []rune) {
	text = slices.DeleteFunc(text, func(r rune) bool { return r >= 0x591 && r < 0x780 && unicode.Is(unicode.Mn, r) })
	reached := false // by the letter before
	for len(text) > 0 {
		size := 1
		if len(text) > 1 && text[0] == lam && forms()[string(text[:2])] != nil {
			size = 2
		}
		own, rest := forms()[string(text[:size])], text[size:]
		after := reached && len(own) > final
		reached = len(own) > initial && len(rest) > 0 && len(forms()[string(rest[:1])]) > final
		switch {
		case own == nil:
			joined = append(joined, text[0])
		case after && reached:
			joined = append(joined, own[medial])
		case after:
			joined = append(joined, own[final])
		case reached:
			joined = append(joined, own[initial])
		default:
			joined = append(joined, own[isolated])
		}
		text = rest
	}
	return joined
}

// reorder is the part of Unicode's bidirectional algorithm that one line of chat needs. The first
// letter sets the line's direction, and what stands between two directions follows the line's.
func reorder(text []rune) []rune {
	const none, rightward, leftward, number = 0, 1, 2, 3
	kinds, line, letter := make([]int, len(text)), none, none
	for i, r := range text {
		switch {
		case backward(r):
			kinds[i], letter = leftward, leftward
		case unicode.IsLetter(r) || unicode.IsDigit(r) && letter == rightward:
			kinds[i], letter = rightward, rightward
		case unicode.IsMark(r) && i > 0:
			kinds[i] = kinds[i-1]
		case unicode.IsDigit(r), strings.ContainsRune(".,:/", r) && i > 0 && kinds[i-1] == number && i+1 < len(text) && unicode.IsDigit(text[i+1]):
			kinds[i] = number
		}
		if line == none {
			line = letter
		}
	}
	// A sentence of the game's may begin with a name, so only one that also ends leftward runs that way.
	if letter == rightward {
		line = rightward
	}
	side := func(i, step int) int {
		for i >= 0 && i < len(text) && kinds[i] == none {
			i += step
		}
		if i < 0 || i == len(text) {
			return line
		}
		return min(kinds[i], leftward) // a number counts as the letters before it
	}
	// An odd level runs from right to left.
	levels := make([]int, len(text))
	for i, kind := range kinds {
		if kind == none {
			kind = line
			if side(i, -1) == side(i, 1) {
				kind = side(i, 1)
			}
		}
		switch {
		case kind == leftward:
			levels[i], text[i] = 1, mirrored(text[i])
		case kind == number || line == leftward:
			levels[i] = 2
		}
	}
	for level := 2; level > 0; level-- {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && levels[end] >= level {
				end++
			}
			slices.Reverse(text[start:end])
			start = end
		}
	}
	return text
}

func mirrored(r rune) rune {
	const pairs = "()[]{}<>"
	if i := strings.IndexRune(pairs, r); i >= 0 {
		return rune(pairs[i^1])
	}
	return r
}
