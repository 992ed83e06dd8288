//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-rod/rod/lib/proto"
)

// fakePad stands in for the browser's Gamepad API. A tap lasts for two of the game's readings.
const fakePad = `{
	const buttons = Array.from({length: 17}, () => ({pressed: false, value: 0, reads: 0}));
	window.pad = {id: "Test pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons};
	navigator.getGamepads = () => {
		for (const b of buttons) b.value = +(b.pressed = --b.reads > 1);
		return pad.connected ? [pad] : [];
	};
}`

// The buttons of the standard layout.
const padA, padB, padX, padY, padDown = 0, 1, 2, 3, 13

// gamepad works a page's menus by its pad.
type gamepad struct{ *tab }

func (g gamepad) push(button int) {
	evaluate[int](g.tab, fmt.Sprintf("pad.buttons[%d].reads = 4", button))
	g.await(fmt.Sprintf("pad.buttons[%d].reads < 0", button))
}

func (g gamepad) tap(k key) { g.push(map[key]int{enter: padA, escape: padB, down: padDown}[k]) }

func TestAGamepadIsReboundAndPlays(t *testing.T) {
	s, ann := serve(t), newBrowser(t).blank("Ann")
	_, err := ann.page.EvalOnNewDocument(fakePad)
	check(t, err)
	pad := gamepad{ann.tab}
	ann.device = pad
	ann.visit(s.url + "/?status&name=Ann")
	ann.choose("Settings")
	ann.onScreen("settings")
	ann.choose("Gamepad")
	ann.until("the buttons", func(s status) bool { return s.Screen != "settings" })
	ann.choose("Light attack")
	ann.reads("Press a button")
	pad.push(padY)
	ann.until("the new button", func(s status) bool { return s.value("Light attack") == "Y" })
	ann.screenshot("buttons")

	// The choice is stored, so it holds on another page.
	ann.visit(s.url + "/?status&ready&name=Ann&room=" + s.bot("Bo", "--create", plainDuel, "--ticks", "100000").room())
	seat := ann.playing()
	evaluate[int](ann.tab, fmt.Sprintf("pad.axes[0] = 1, pad.buttons[%d].reads = 1e9", padY))
	ann.until("the stick and the button held", func(s status) bool {
		return s.Match.Fighters[seat].Held == heldRight|heldLight && s.Device == "gamepad"
	})
	evaluate[bool](ann.tab, "pad.connected = false")
	ann.reads("Gamepad disconnected")
	ann.until("all let go", func(s status) bool { return s.Match.Fighters[seat].Held == 0 })
}

func TestAPhoneIsTurnedAndTypesOnItsOwnKeyboard(t *testing.T) {
	s := serve(t)
	code := s.bot("Bo", "--create", "duel").room()
	ann := newBrowser(t).phoneAt(s.url+"/?status&room="+code, "Ann")
	resize := func(width, height int) {
		check(t, ann.timed().SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1, Mobile: true}))
	}
	resize(844, 390)
	ann.press("name", "Name")
	ann.await(`document.activeElement.matches("input") && document.activeElement.checkVisibility()`)
	// A phone's keyboard takes half the screen, and types with no key events.
	resize(844, 170)
	check(t, proto.InputInsertText{Text: "سلام 🎮"}.Call(ann.timed()))
	ann.await(`document.activeElement.getBoundingClientRect().bottom <= innerHeight`)
	resize(844, 390)
	ann.reads("سلام 🎮")
	ann.awaitFrames(3)
	ann.screenshot("name")
	ann.press("name", "Continue")

	rows := ann.until("the room", func(s status) bool { return s.Screen == "room" && s.Targets["Chat"] != [2]float64{} }).Targets
	if pitch := rows["Leave"][1] - rows["Copy invitation link"][1]; pitch < 43.99 {
		t.Errorf("a row is %v px high, and a finger needs 44", pitch)
	}
	resize(390, 844)
	ann.reads("Turn")
	resize(844, 390)
	ann.until("the room again", func(s status) bool { return !s.says("Turn") && s.Targets["Chat"] == rows["Chat"] })

	ann.press("room", "Chat")
	ann.press("room", "Say")
	ann.await(`document.activeElement.matches("input")`)
	check(t, proto.InputInsertText{Text: "before the reload"}.Call(ann.timed()))
	ann.reads("before the reload")
	ann.press("room", "Send")
	said := func(s status) bool {
		return slices.Contains(s.Lobby.Chat, remark{"سلام 🎮", "before the reload"})
	}
	ann.until("her own remark", said)
	check(t, ann.timed().Reload())
	ann.until("a new page", func(s status) bool { return s.Device != "touch" || !said(s) })
	ann.until("the remark still there", said)
	ann.screenshot("room")
}
