//go:build !js

package main

import "os"

func leave() { os.Exit(0) }
