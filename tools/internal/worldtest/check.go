// Package worldtest is the command that checks a world's rules, engine and service, and
// then measures a crowded line.
package worldtest

import "context"

// check is one promise. Its run says what it saw, or how the promise was broken.
type check struct {
	name string
	run  func(context.Context) (detail string, err error)
}
