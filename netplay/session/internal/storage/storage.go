// Package storage keeps a game's replays and saved matches: in a folder on the desktop, and in
// IndexedDB in a browser. List, Open, Put, Remove, Pick and Flush may block.
package storage

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// Stem returns the start of a name that no other file has. Such names sort by time.
func Stem(now time.Time) string {
	return fmt.Sprintf("%s-%08x", now.UTC().Format("2006-01-02T150405.000Z"), rand.Uint32())
}
