package ebitenrun

import "syscall/js"

// firstDevice guesses what the player has, until they use something.
func firstDevice() device {
	if page := js.Global(); page.Get("matchMedia").Truthy() && page.Call("matchMedia", "(pointer: coarse)").Get("matches").Bool() {
		return withTouch
	}
	return withKeys
}
