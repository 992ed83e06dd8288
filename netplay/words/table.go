package words

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Table is a [Language] that is written as data. It is safe for concurrent use while nothing changes it.
//
// A key is the English as the code has it, with the verbs of package fmt. In its translation {1}
// to {9} stand for what those verbs print, in any order:
//
//	"%s: unrated": "Sin clasificar: {1}"
//
// If the key has a %d, the translation may have plural forms with | between them, and the first
// %d chooses one.
type Table struct {
	// Phrases holds what the screens say. A game may add its own.
	Phrases map[string]string
	// Errors holds the texts of errors, and their parts.
	Errors map[string]string
	// Form returns which plural form goes with a number, from 0. Nil means 0 for 1, and else 1.
	Form func(n int) int
}

// Sprintf looks in Phrases. The format's verbs must take them in order, with no [n] or *.
func (t *Table) Sprintf(format string, args ...any) string {
	translation, ok := t.Phrases[format]
	if !ok {
		return fmt.Sprintf(format, args...)
	}
	verbs := parse(format).verbs
	printed := make([]string, min(len(verbs), len(args)))
	for i := range printed {
		printed[i] = fmt.Sprintf(verbs[i], args[i])
	}
	return t.fill(translation, verbs, printed)
}

// Plural looks in Phrases.
func (t *Table) Plural(one, other string, n int) string {
	if _, ok := t.Phrases[other]; !ok {
		return English.Plural(one, other, n)
	}
	return t.Sprintf(other, n)
}

// Translate looks in Phrases. Otherwise it finds the key in Errors that would have printed the
// text, and does the same for the errors within that.
func (t *Table) Translate(text string) string {
	if translation, ok := t.Phrases[text]; ok {
		return translation
	}
	if len(text) > maxError {
		return text
	}
	return t.translateError(text)
}

// Check reports each translation that does not fit its key: one that leaves out an argument, names
// one that there is not, keeps a verb of the English, or has the wrong number of plural forms.
func (t *Table) Check() error {
	forms := 0
	for n := range 1000 { // no language has a form that starts later
		forms = max(forms, t.form(n)+1)
	}
	var misfits []error
	for _, table := range [...]map[string]string{t.Phrases, t.Errors} {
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
