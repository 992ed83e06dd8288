//go:build !js

// Package nfkc normalises text. A page has the browser do it, and so downloads no tables.
package nfkc

import "golang.org/x/text/unicode/norm"

// String returns text in Unicode's normal form KC.
func String(text string) string { return norm.NFKC.String(text) }
