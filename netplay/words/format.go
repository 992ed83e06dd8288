package words

import (
	"slices"
	"strconv"
	"strings"
)

const maxArguments = 9

// format is a key, taken apart. Invariant: there is a text before each verb, and one after the last.
type format struct{ texts, verbs []string }

func parse(key string) (f format) {
	text := ""
	for {
		before, rest, found := strings.Cut(key, "%")
		flags := len(rest) - len(strings.TrimLeft(rest, "+-#.*[]0123456789"))
		if !found || flags == len(rest) {
			f.texts = append(f.texts, text+key)
			return f
		}
		text, key = text+before, rest[flags+1:]
		if rest[flags] == '%' {
			text += "%"
			continue
		}
		f.texts, f.verbs, text = append(f.texts, text), append(f.verbs, "%"+rest[:flags+1]), ""
	}
}

func isNumber(verb string) bool { return strings.HasSuffix(verb, "d") }

func placeholder(argument int) string { return "{" + strconv.Itoa(argument+1) + "}" }

// formsOf splits a translation, given which argument is its count, or -1.
func formsOf(translation string, count int) []string {
	if count < 0 {
		return []string{translation}
	}
	return strings.Split(translation, "|")
}

func (t *Table) form(n int) int {
	switch {
	case t.Form != nil:
		return t.Form(n)
	case n == 1:
		return 0
	}
	return 1
}

// fill puts what the verbs printed into a translation. It reads only the translation, so a
// player whose name is {1} stays so.
func (t *Table) fill(translation string, verbs, printed []string) string {
	if count := slices.IndexFunc(verbs[:len(printed)], isNumber); count >= 0 {
		n, _ := strconv.Atoi(strings.TrimLeft(printed[count], "+- ")) // too large a number is the largest
		forms := formsOf(translation, count)
		translation = forms[max(min(t.form(n), len(forms)-1), 0)]
	}
	var out []byte
	for rest := translation; rest != ""; {
		if len(rest) >= 3 && rest[0] == '{' && rest[2] == '}' && int(rest[1]-'1') < min(len(printed), maxArguments) {
			out, rest = append(out, printed[rest[1]-'1']...), rest[3:]
		} else {
			out, rest = append(out, rest[0]), rest[1:]
		}
	}
	return string(out)
}
