// Package ui holds the parts of Arena's menus: lists of items, text fields and
// the sheet that they are drawn on. Only [Devices] reads a device, so the rest
// runs without a window.
package ui

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/game/internal/paint"
)

// Action is a set of things that a player asks of a menu.
type Action uint16

// The actions.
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
	Click
	Point // the pointer has moved
)

// Input is what a player did in one frame.
type Input struct {
	Actions Action
	// Loose holds the actions of keys that also type, such as W for Up. They
	// count only outside a text field.
	Loose   Action
	Typed   string
	Pasted  string
	Pointer paint.Vec // in pixels
}

// Has reports whether any of the actions was asked for.
func (in *Input) Has(actions Action) bool { return in.Actions&actions != 0 }

const repeatAfter, repeatEvery = 400 * time.Millisecond, 60 * time.Millisecond

var (
	plainKeys = map[ebiten.Key]Action{
		ebiten.KeyArrowUp: Up, ebiten.KeyArrowDown: Down, ebiten.KeyArrowLeft: Left, ebiten.KeyArrowRight: Right,
		ebiten.KeyTab: Down, ebiten.KeyEnter: Accept, ebiten.KeyNumpadEnter: Accept, ebiten.KeyEscape: Back,
		ebiten.KeyBackspace: Erase, ebiten.KeyDelete: EraseAll, ebiten.KeyF3: Stats,
	}
	looseKeys = map[ebiten.Key]Action{
		ebiten.KeyW: Up, ebiten.KeyS: Down, ebiten.KeyA: Left, ebiten.KeyD: Right, ebiten.KeySpace: Accept,
	}
	chords = map[ebiten.Key]Action{ebiten.KeyC: Copy, ebiten.KeyV: Paste, ebiten.KeyBackspace: EraseAll}
)

// Devices reads the keyboard and the mouse. The zero value is ready.
type Devices struct {
	pointer  paint.Vec
	pointed  bool // the pointer's place has been read before
	keys     []ebiten.Key
	repeatAt time.Time
}

// Read returns this frame's input. Call it once in each Update.
func (d *Devices) Read() (in Input) {
	// AltGr, which types, is Control with Alt on Windows.
	chord := ebiten.IsKeyPressed(ebiten.KeyControl) && !ebiten.IsKeyPressed(ebiten.KeyAlt) || ebiten.IsKeyPressed(ebiten.KeyMeta)
	d.keys = inpututil.AppendJustPressedKeys(d.keys[:0])
	for _, key := range d.keys {
		switch {
		case chord:
			in.Actions |= chords[key]
		case key == ebiten.KeyTab && ebiten.IsKeyPressed(ebiten.KeyShift):
			in.Actions |= Up
		default:
			in.Actions |= plainKeys[key]
			in.Loose |= looseKeys[key]
		}
	}
	if !chord {
		in.Typed = string(ebiten.AppendInputChars(nil))
	}
	if now := time.Now(); in.Has(Erase) {
		d.repeatAt = now.Add(repeatAfter)
	} else if ebiten.IsKeyPressed(ebiten.KeyBackspace) && now.After(d.repeatAt) {
		in.Actions, d.repeatAt = in.Actions|Erase, now.Add(repeatEvery)
	}

	x, y := ebiten.CursorPosition()
	if in.Pointer = paint.V(float32(x), float32(y)); in.Pointer != d.pointer && d.pointed {
		in.Actions |= Point
	}
	d.pointer, d.pointed = in.Pointer, true
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		in.Actions |= Click
	}
	return in
}
