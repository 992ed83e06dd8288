//go:build e2e

package e2e

import (
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"
)

// The tests of package ebitenrun tour every screen of Play with made-up gestures. This shows that a
// browser's gamepads and touches become those gestures.

// plugInGamepad stands in for the browser's list of gamepads, since Chromium emulates none.
const plugInGamepad = `(() => {
	window.pad = {id: "pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons: Array.from({length: 17}, () => ({pressed: false, value: 0}))};
	navigator.getGamepads = () => [pad];
	return true;
})()`

// leavesByGamepadAndTouch starts at the result of a match of a game that Play runs.
func (p page) leavesByGamepadAndTouch() {
	p.t.Helper()
	frames := func() {
		evaluate[bool](p.tab, `(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); return true })()`)
	}
	// until repeats a gesture, since the screen that it is for may not be up yet.
	until := func(line string, gesture func()) {
		p.t.Helper()
		count := func() int { return strings.Count(strings.Join(p.console.all(), "\n"), line) }
		before := count()
		if !eventually(patience, func() bool { gesture(); return count() > before }) {
			p.t.Fatalf("the console never says %q", line)
		}
	}

	check(p.t, proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(p.timed()))
	evaluate[bool](p.tab, plugInGamepad)
	holdA := func(value int) {
		evaluate[bool](p.tab, fmt.Sprintf(`!!(pad.buttons[0] = {pressed: %d > 0, value: %[1]d})`, value))
		frames()
	}
	until("back in the room", func() { holdA(1); holdA(0) }) // Play again
	p.screenshot("gamepad")

	// On a phone that is held sideways, a match's button is at the top right, and the last of the
	// menu's three choices, which leaves it, is 72 pixels below the middle.
	const width, height = 844, 390
	check(p.t, p.timed().SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1, Mobile: true}))
	check(p.t, proto.EmulationSetTouchEmulationEnabled{Enabled: true}.Call(p.timed()))
	p.visit(evaluate[string](p.tab, "location.origin") + "/?local")
	p.await(`location.search == "?local" && document.querySelector("#cover[data-state=running]")`)
	tap := func(x, y float64) {
		f := &proto.InputTouchPoint{X: x, Y: y}
		phone{p}.touch(lands, f)
		frames()
		phone{p}.touch(lifts, f)
		frames()
	}
	until("in a room", func() { tap(width-22, 22); tap(width/2, height/2+72) })
	p.screenshot("touch")
}
