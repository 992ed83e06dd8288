// Package clipboard copies and pastes text, which Ebitengine does not.
package clipboard

import (
	"runtime"
	"sync"
)

// Supported is false in an app for Android or iOS, where Write and Read return [errors.ErrUnsupported].
const Supported = runtime.GOOS != "android" && runtime.GOOS != "ios"

var (
	pasted    = make(chan string, 1)
	listening sync.Once
)

// Write puts text on the clipboard. It may block.
func Write(text string) error { return write(text) }

// Read returns the text on the clipboard. It may block, in a browser for as long
// as the player takes to allow it.
func Read() (string, error) { return read() }

// Pasted receives what the player pastes with a browser's own shortcut. That
// needs no permission, and works on plain HTTP, where Read does not.
//
// From the first call on, that shortcut no longer reaches Ebitengine as keys.
func Pasted() <-chan string {
	listening.Do(listen)
	return pasted
}
