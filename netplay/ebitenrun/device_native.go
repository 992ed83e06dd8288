//go:build !js

package ebitenrun

import "runtime"

// firstDevice guesses what the player has, until they use something.
func firstDevice() device {
	if runtime.GOOS == "android" || runtime.GOOS == "ios" {
		return withTouch
	}
	return withKeys
}
