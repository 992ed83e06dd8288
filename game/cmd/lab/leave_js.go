package main

import "syscall/js"

// leave goes to Arena, in whose site the lab is a folder.
func leave() {
	js.Global().Get("location").Call("assign", "../"+js.Global().Get("location").Get("search").String())
}
