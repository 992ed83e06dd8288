// Package words puts what a player reads into another language, or into other words.
//
// As in gettext, the English is the key. Code asks a [Language] for a phrase with Sprintf or Plural.
// Text that is already made, such as an error's, goes through Translate. A [Table] is a language that
// is written as data, and whatever it lacks stays in English.
//
// Package russian, below this one, has every phrase of the engine's. Copy it to start another.
package words

import "fmt"

// Language words things for a player. Implement it to use a translation system of your own.
// Any goroutine may call it.
type Language interface {
	// Sprintf is [fmt.Sprintf] for a phrase. Its arguments are never translated, so they can be players' names.
	Sprintf(format string, args ...any) string
	// Plural is Sprintf for a phrase with one %d, given both English forms. The key is the second.
	Plural(one, other string, n int) string
	// Translate takes finished English: a phrase that has no verbs, or an error's text.
	Translate(text string) string
}

// English changes nothing.
var English Language = english{}

type english struct{}

func (english) Sprintf(format string, args ...any) string { return fmt.Sprintf(format, args...) }
func (english) Translate(text string) string              { return text }

func (english) Plural(one, other string, n int) string {
	if n == 1 {
		return fmt.Sprintf(one, n)
	}
	return fmt.Sprintf(other, n)
}
