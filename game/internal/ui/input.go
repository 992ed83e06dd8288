// Package ui holds the parts of Arena's menus: lists of items, text fields and
// the sheet that they are drawn on. It reads no device, so it runs without a
// window.
package ui

import (
	"math"

	"github.com/retick/retick/game/internal/paint"
)

// Device is a kind of thing that a player plays with.
type Device uint8

const (
	Keyboard Device = iota // and mouse
	Gamepad
	Touch
)

// Action is a set of things that a player asks of a menu.
type Action uint16

const (
	Up Action = 1 << iota
	Down
	Left
	Right
	Accept
	Back
	Erase
	EraseAll
	Copy
	Paste
	Stats
	Talk  // open the chat
	Click // or a tap
	Point // the pointer has moved
	Slide // the pointer holds the sheet's slider, wherever it has gone since
)

// Input is what a player did in one frame.
type Input struct {
	Actions Action
	// Letters holds the actions of keys that also type, such as W for Up. They
	// count only outside a text field.
	Letters Action
	Typed   string
	Digit   int // of a number key that no fighter uses, from 1; or 0
	Pasted  string
	Pointer paint.Vec // in pixels
	Scroll  float32   // pixels by which to move down a list
	Device  Device    // the one used last
	Density float32   // pixels in a CSS pixel

	// [Sheet.Locate] sets these.
	At     paint.Vec // the pointer, on the page
	Scale  float32   // pixels in a unit of the page
	Bottom float32   // see [Sheet.Bottom]
}

// Consume forgets what the player did, so that nothing else acts on it.
func (in *Input) Consume() {
	*in = Input{Pointer: in.Pointer, Device: in.Device, Density: in.Density, At: in.At, Scale: in.Scale, Bottom: in.Bottom}
}

// fingerSize is the least height of a row on a touch screen, in CSS pixels.
const fingerSize = 44

// RowHeight returns the height on the page of a row that has so much with a mouse. A finger may need more.
func (in *Input) RowHeight(usual float32) float32 {
	if in.Device != Touch || in.Scale == 0 {
		return usual
	}
	return max(usual, float32(math.Ceil(float64(fingerSize*in.Density/in.Scale))))
}

// Has reports whether any of the actions was asked for.
func (in *Input) Has(actions Action) bool { return in.Actions&actions != 0 }
