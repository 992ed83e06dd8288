// Package words puts what a player reads into another language, or into other words.
//
// As in gettext, the English is the key. Code asks a [Language] for a phrase with
// [Language.Sprintf] or [Language.Plural]. Text that is already made, such as an error's,
// goes through [Language.Translate]. Whatever a language lacks stays in English.
//
// Package russian, below this one, has every phrase of the engine's. Copy it to start another.
package words

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Language is a translation. Nil is English. It is safe for concurrent use while nothing changes it.
//
// A key is the English as the code has it, with the verbs of package fmt. In its translation {1}
// to {9} stand for what those verbs print, in any order:
//
//	"%s: unrated": "Sin clasificar: {1}"
//
// If the key has a %d, the translation may have plural forms with | between them, and the first
// %d chooses one.
type Language struct {
	// Phrases holds what the screens say. A game may add its own.
	Phrases map[string]string
	// Errors holds the texts of errors, and their parts.
	Errors map[string]string
	// Form returns which plural form goes with a number, from 0. Nil means 0 for 1, and else 1.
	Form func(n int) int
}

// Sprintf is [fmt.Sprintf] for one of the Phrases. Its arguments are never translated, so they can
// be players' names. The format's verbs must take them in order, with no [n] or *.
func (l *Language) Sprintf(format string, args ...any) string {
	translation, ok := l.phrase(format)
	if !ok {
		return fmt.Sprintf(format, args...)
	}
	verbs := parse(format).verbs
	printed := make([]string, min(len(verbs), len(args)))
	for i := range printed {
		printed[i] = fmt.Sprintf(verbs[i], args[i])
	}
	return l.fill(translation, verbs, printed)
}

// Plural is Sprintf for a phrase with one %d, given both English forms. The key is the second.
func (l *Language) Plural(one, other string, n int) string {
	if _, ok := l.phrase(other); !ok && n == 1 {
		return fmt.Sprintf(one, n)
	}
	return l.Sprintf(other, n)
}

// Translate takes finished English: one of the Phrases that has no verbs, or an error's text. It
// finds the key in Errors that would have printed that, and does the same for the errors within.
func (l *Language) Translate(text string) string {
	if translation, ok := l.phrase(text); ok {
		return translation
	}
	if l == nil || len(text) > maxError {
		return text
	}
	return l.translateError(text)
}

func (l *Language) phrase(key string) (translation string, ok bool) {
	if l == nil {
		return "", false
	}
	translation, ok = l.Phrases[key]
	return translation, ok
}

// Check reports each translation that does not fit its key: one that leaves out an argument, names
// one that there is not, keeps a verb of the English, or has the wrong number of plural forms.
func (l *Language) Check() error {
	if l == nil {
		return nil
	}
	forms := 0
	for n := range 1000 { // no language has a form that starts later
		forms = max(forms, l.form(n)+1)
	}
	var misfits []error
	for _, table := range [...]map[string]string{l.Phrases, l.Errors} {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if err := checkFit(parse(key).verbs, table[key], forms); err != nil {
				misfits = append(misfits, fmt.Errorf("the translation of %q %w", key, err))
			}
		}
	}
	return errors.Join(misfits...)
}

func checkFit(verbs []string, translation string, wantForms int) error {
	count := slices.IndexFunc(verbs, isNumber)
	forms := formsOf(translation, count)
	if len(forms) != 1 && len(forms) != wantForms {
		return fmt.Errorf("has %d plural forms, and the language has %d", len(forms), wantForms)
	}
	for _, form := range forms {
		for i := range max(len(verbs), maxArguments) {
			named := strings.Contains(form, placeholder(i))
			switch {
			case i >= len(verbs) && named:
				return fmt.Errorf("has %s, but the English has %d arguments", placeholder(i), len(verbs))
			case i >= len(verbs):
			case i >= maxArguments || strings.ContainsAny(verbs[i], "[*"):
				return fmt.Errorf("cannot be used: a key has at most %d verbs, with no [n] or *", maxArguments)
			case strings.Contains(form, verbs[i]):
				return fmt.Errorf("has %s: write %s", verbs[i], placeholder(i))
			case !named && (i != count || len(forms) == 1): // a form may spell its number out
				return fmt.Errorf("leaves out %s", placeholder(i))
			}
		}
	}
	return nil
}
