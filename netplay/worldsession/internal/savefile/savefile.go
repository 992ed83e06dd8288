// Package savefile keeps one save for one session at a time: in a file on the desktop, and in
// IndexedDB in a browser. A write that has returned outlasts a crash or a power cut, and one that
// has not leaves the save before it. Open and Write block.
package savefile

import (
	"errors"
	"fmt"
)

// ErrInUse reports a save that another session has.
var ErrInUse = errors.New("this profile's hero is in a hosted world in another window")

func unreadable(where string, cause error) error {
	return fmt.Errorf("cannot read the save in %s: %w", where, cause)
}

func unwritable(where string, cause error) error {
	return fmt.Errorf("cannot write the save in %s: %w", where, cause)
}

func checkSize(data []byte, limit int) error {
	if len(data) > limit {
		return fmt.Errorf("it is over %d bytes", limit)
	}
	return nil
}
