//go:build !js

package screens

// tabStorage is one text that lasts as long as the window.
type tabStorage struct{ text string }

func (t *tabStorage) get() string     { return t.text }
func (t *tabStorage) set(text string) { t.text = text }
