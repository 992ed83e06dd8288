// Package nfkc normalises text.
package nfkc

import "syscall/js"

// String returns text in Unicode's normal form KC.
func String(text string) string {
	return js.Global().Get("String").Get("prototype").Get("normalize").Call("call", text, "NFKC").String()
}
