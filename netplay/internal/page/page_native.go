//go:build !js

package page

import (
	"flag"
	"os"
)

// Outside a browser there is no page. These are described in page_js.go.

func hidden() bool                      { return false }
func Server() string                    { return "" }
func Browser() string                   { return "" }
func Address() string                   { return "" }
func Arguments(*flag.FlagSet) []string  { return os.Args[1:] }
func ShowRoom(key, code, server string) {}
func HideRoom(string)                   {}
func KeepBrowserKeys()                  {}
