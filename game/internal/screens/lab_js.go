package screens

import (
	"syscall/js"

	"github.com/retick/retick/game/internal/ui/controls"
)

// openLab goes to the lab's own page, which keeps this one small.
func openLab(*nav, *controls.Controls) {
	location := js.Global().Get("location")
	location.Call("assign", "lab/"+location.Get("search").String())
}
