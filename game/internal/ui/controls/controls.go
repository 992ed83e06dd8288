// Package controls turns the keyboard, the mouse, gamepads and touches into a
// menu's input and a fighter's buttons. Only [Reader] touches a device. All the
// rest works on the [Frame] that it returns, so it runs without a window.
package controls

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
)

// MaxPlayers is how many people can play at one machine.
const MaxPlayers = 2

// Action is one of a fighter's buttons.
type Action struct {
	Button rules.Input
	Name   string // in the settings and in status lines
	Label  string
	Pad    PadButtons // the default
}

// Actions are the buttons, in the order in which they are listed.
var Actions = [...]Action{
	{rules.Left, "left", "Run left", PadLeft},
	{rules.Right, "right", "Run right", PadRight},
	{rules.Jump, "jump", "Jump, double jump", PadA | PadUp},
	{rules.Down, "drop", "Drop", PadDown},
	{rules.Light, "light", "Light attack", PadX},
	{rules.Heavy, "heavy", "Heavy (hold to charge)", PadY},
	{rules.Skill1, "skill1", "Skill 1", PadB},
	{rules.Skill2, "skill2", "Skill 2", PadRB},
	{rules.Ultimate, "ultimate", "Ultimate", PadRT},
	{rules.Block, "block", "Block", PadLB},
	{rules.Dodge, "dodge", "Dodge", PadLT},
}

// Frame is the state of every device at one display frame.
type Frame struct {
	Time time.Time

	// Pressed holds the keys that went down since the last frame, even if they
	// are up again.
	Held, Pressed []ebiten.Key
	Typed         string
	// Edit holds the actions of the browser's text box, which count whatever is held.
	Edit ui.Action

	Pointer paint.Vec // in pixels
	Clicked bool
	Holding bool    // the mouse's button is down
	Scroll  float32 // pixels

	Pads    []Pad
	Touches []Touch // since the last frame, in order
	Screen  Screen
	Focused bool
}

// Controls follows the devices from frame to frame.
type Controls struct {
	Keys Bindings
	Pad  PadBindings
	// Device is the one that was used last.
	Device ui.Device
	// Slider is where a press begins to slide, and does nothing else.
	Slider ui.Box
	// Tappable is where a tap is a click, even in a fight.
	Tappable ui.Box
	// Chat gives a touch screen its chat button.
	Chat bool
	// Live says that what shows cannot be paused, so it takes touches even on an upright phone.
	Live bool

	frame    Frame
	begun    bool // there has been a frame
	sliding  bool // by mouse
	blurred  bool // the window had the focus, and has lost it
	pads     []pad
	touch    touchScreen
	repeated ui.Action // what is held, and will repeat
	repeatAt time.Time
}

const repeatAfter, repeatEvery = 400 * time.Millisecond, 80 * time.Millisecond

// Update takes the next frame, and returns its input for a menu. In a fight the
// gamepads and the touch screen belong to the fighters, so their buttons work no menu.
func (c *Controls) Update(f Frame, fighting bool) (in ui.Input) {
	if !c.begun && f.Screen.Coarse {
		c.Device = ui.Touch
	}
	in.Pointer = f.Pointer
	if c.begun && f.Pointer != c.frame.Pointer {
		in.Actions |= ui.Point
	}
	c.sliding = c.sliding && f.Holding && !f.Clicked || f.Clicked && c.Slider.Holds(f.Pointer)
	if c.sliding {
		in.Actions |= ui.Slide
	} else if f.Clicked {
		in.Actions |= ui.Click
	}
	in.Scroll = f.Scroll
	if f.Clicked || len(f.Pressed) > 0 {
		c.Device = ui.Keyboard
	}
	c.blurred = !f.Focused && (c.blurred || c.frame.Focused)
	c.frame, c.begun = f, true

	held := c.readKeys(&in) | c.readPads(&in, fighting)
	if len(f.Touches) > 0 {
		c.Device = ui.Touch
	}
	c.touch.update(&in, &f, fighting, c.Chat, f.Screen.Upright() && !c.Live, c.Slider, c.Tappable)

	c.repeated &= held
	if fresh := in.Actions & held; fresh != 0 {
		c.repeated, c.repeatAt = fresh, f.Time.Add(repeatAfter)
	} else if !f.Time.Before(c.repeatAt) {
		in.Actions, c.repeatAt = in.Actions|c.repeated, f.Time.Add(repeatEvery)
	}
	in.Actions |= f.Edit
	in.Device, in.Density = c.Device, f.Screen.Density
	return in
}

// Buttons returns what one of the players at this machine holds, and has pressed
// since the last frame. A lone player has every device.
func (c *Controls) Buttons(player, players int) (held, pressed rules.Input) {
	if player >= MaxPlayers {
		return 0, 0
	}
	keys := &c.Keys[LayoutOf(player, players)]
	held, pressed = keys.buttons(c.frame.Held), keys.buttons(c.frame.Pressed)
	for _, p := range c.pads {
		if players == 1 || p.player == player {
			held, pressed = held|c.Pad.buttons(p.held&^p.spent), pressed|c.Pad.buttons(p.pressed)
		}
	}
	if player == 0 {
		held, pressed = held|c.touch.held, pressed|c.touch.pressed
	}
	return held, pressed
}

// DeviceOf returns the device whose controls to show to one of the players.
func (c *Controls) DeviceOf(player, players int) ui.Device {
	switch {
	case players == 1:
		return c.Device
	case slices.ContainsFunc(c.pads, func(p pad) bool { return p.player == player }):
		return ui.Gamepad
	case player == 0 && c.Device == ui.Touch:
		return ui.Touch
	}
	return ui.Keyboard
}

// Pressed returns the keys that went down in the latest frame.
func (c *Controls) Pressed() []ebiten.Key { return c.frame.Pressed }

// Away reports whether the player has turned to another window, or holds a phone upright.
// A window that has never had the focus, as with no window manager, does not count.
func (c *Controls) Away() bool { return c.blurred || c.Device == ui.Touch && c.frame.Screen.Upright() }

// Screen returns the window as of the latest frame.
func (c *Controls) Screen() Screen { return c.frame.Screen }

// repeating are the actions that come again while they are held.
const repeating = ui.Up | ui.Down | ui.Left | ui.Right | ui.Erase

var (
	plainKeys = map[ebiten.Key]ui.Action{
		ebiten.KeyArrowUp: ui.Up, ebiten.KeyArrowDown: ui.Down, ebiten.KeyArrowLeft: ui.Left, ebiten.KeyArrowRight: ui.Right,
		ebiten.KeyTab: ui.Down, ebiten.KeyEnter: ui.Accept, ebiten.KeyNumpadEnter: ui.Accept, ebiten.KeyEscape: ui.Back,
		ebiten.KeyBackspace: ui.Erase, ebiten.KeyDelete: ui.EraseAll, ebiten.KeyF3: ui.Stats,
	}
	letterKeys = map[ebiten.Key]ui.Action{
		ebiten.KeyW: ui.Up, ebiten.KeyS: ui.Down, ebiten.KeyA: ui.Left, ebiten.KeyD: ui.Right, ebiten.KeySpace: ui.Accept,
	}
	chords = map[ebiten.Key]ui.Action{ebiten.KeyC: ui.Copy, ebiten.KeyV: ui.Paste, ebiten.KeyBackspace: ui.EraseAll}
)

// readKeys returns the repeating actions that are held.
func (c *Controls) readKeys(in *ui.Input) (held ui.Action) {
	f := &c.frame
	down := func(keys ...ebiten.Key) bool {
		return slices.ContainsFunc(keys, func(key ebiten.Key) bool {
			return slices.Contains(f.Held, key) || slices.Contains(f.Pressed, key)
		})
	}
	// AltGr, which types, is Control with Alt on Windows.
	chord := down(ebiten.KeyControlLeft, ebiten.KeyControlRight) && !down(ebiten.KeyAltLeft, ebiten.KeyAltRight) ||
		down(ebiten.KeyMetaLeft, ebiten.KeyMetaRight)
	for _, key := range f.Pressed {
		switch {
		case chord:
			in.Actions |= chords[key]
		case key == ebiten.KeyTab && down(ebiten.KeyShiftLeft, ebiten.KeyShiftRight):
			in.Actions |= ui.Up
		default:
			in.Actions |= plainKeys[key]
			in.Letters |= letterKeys[key]
			c.readChatKey(in, key)
		}
	}
	if !chord {
		in.Typed = f.Typed
	}
	for _, key := range f.Held {
		held |= plainKeys[key]
	}
	return held & repeating
}

// readChatKey reads T and the digits, which yield to a fighter that has them.
func (c *Controls) readChatKey(in *ui.Input, key ebiten.Key) {
	switch {
	case slices.ContainsFunc(c.Keys[:], func(k Keys) bool { return k.buttons([]ebiten.Key{key}) != 0 }):
	case key == ebiten.KeyT:
		in.Actions |= ui.Talk
	case key >= ebiten.KeyDigit1 && key <= ebiten.KeyDigit9:
		in.Digit = int(key - ebiten.KeyDigit0)
	}
}
