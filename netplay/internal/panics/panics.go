// Package panics deals with a panic in a game's code, which ends a session and not the program.
package panics

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/retick/retick/sim"
)

// Try runs some of the game's code, and returns its panic.
func Try(run func()) (err error) {
	defer sim.CatchPanic(&err)
	run()
	return nil
}

// Of returns the error for what recover has returned, or nil for nil.
func Of(value any) error {
	if value == nil {
		return nil
	}
	return &sim.PanicError{Value: fmt.Sprint(value), Stack: string(debug.Stack())}
}

// Is reports whether an error is a panic.
func Is(err error) bool {
	_, is := errors.AsType[*sim.PanicError](err)
	return is
}

// Log logs the stack of an error that is a panic.
func Log(log *slog.Logger, err error) {
	if caught, ok := errors.AsType[*sim.PanicError](err); ok {
		log.Error(err.Error() + "\n\n" + caught.Stack) // as an attribute it would be quoted, on one line
	}
}
