package words

import "strings"

// An error is made far from any screen, by code that knows no language, and may have crossed the
// network as text. So it is translated from its text, by finding the format that printed it.

const (
	// maxError is the most bytes that are searched. No error of the engine's comes near it.
	maxError = 1000
	// maxJoints is how many of the places where errors may have been joined are tried.
	maxJoints = 8
)

// translateError takes a whole error, or several that are joined as in "this: that".
func (t *Table) translateError(text string) string {
	var ends []int
	for i := 1; i < len(text) && len(ends) < maxJoints; i++ {
		if text[i] == ' ' && strings.IndexByte(":;.", text[i-1]) >= 0 {
			ends = append(ends, i-1)
		}
	}
	ends = append(ends, len(text))

	// From each part on, take the longest run of parts that is known.
	out, start := "", 0
	for first := 0; first < len(ends); {
		last, part := first, text[start:ends[first]]
		for i := len(ends) - 1; i >= first; i-- {
			if translation, ok := t.knownError(text[start:ends[i]]); ok {
				last, part = i, translation
				break
			}
		}
		next := min(ends[last]+2, len(text))
		out, start, first = out+part+text[ends[last]:next], next, last+1
	}
	return out
}

// knownError uses, of the keys that fit, the one that has the most of the text in it.
func (t *Table) knownError(text string) (translation string, ok bool) {
	var (
		best           string
		verbs, printed []string
		most           int
	)
	for key := range t.Errors {
		if start, _, _ := strings.Cut(key, "%"); !strings.HasPrefix(text, start) {
			continue
		}
		f := parse(key)
		parts, fits := f.match(text)
		own := len(text) - len(strings.Join(parts, ""))
		if fits && (own > most || own == most && key < best) {
			best, verbs, printed, most = key, f.verbs, parts, own
		}
	}
	if most == 0 {
		return "", false
	}
	for i, verb := range verbs {
		if strings.ContainsAny(verb, "svw") {
			printed[i] = t.translateError(printed[i]) // which is shorter than text
		}
	}
	return t.fill(t.Errors[best], verbs, printed), true
}

// match returns what each verb must have printed, for the format to have made a text.
func (f format) match(text string) (printed []string, fits bool) {
	rest, fits := strings.CutPrefix(text, f.texts[0])
	for i := 0; fits && i < len(f.verbs); i++ {
		var part string
		if i < len(f.verbs)-1 {
			part, rest, fits = strings.Cut(rest, f.texts[i+1])
		} else {
			part, fits = strings.CutSuffix(rest, f.texts[i+1])
			rest = ""
		}
		fits = fits && (!isNumber(f.verbs[i]) || part != "" && strings.Trim(part, "+-0123456789") == "")
		printed = append(printed, part)
	}
	return printed, fits && rest == ""
}
