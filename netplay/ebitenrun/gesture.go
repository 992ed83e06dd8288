package ebitenrun

import (
	"image"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// device is what a player has used last. The screens are laid out for it.
type device uint8

const (
	withKeys device = iota + 1 // or the mouse
	withTouch
	withGamepad
)

// gesture is what the player has done to the screens in one frame.
type gesture struct {
	device  device
	keys    []ebiten.Key // just pressed; valid for this frame
	pointed bool         // with a click or a tap
	x, y    float64      // where, in the game's pixels

	// A gamepad's D-pad or left stick, and its A, B and Start.
	move                 image.Point
	confirm, back, start bool
}

const (
	// A direction that is held moves the focus again after repeatAfter, and then each repeatEvery.
	repeatAfter = 400 * time.Millisecond
	repeatEvery = 120 * time.Millisecond
	// stickTilt is how far a stick goes before it counts as a direction.
	stickTilt = 0.6
)

// gestures reads Ebitengine's input. The zero value is ready.
type gestures struct {
	device   device
	held     image.Point // a gamepad's direction
	repeatAt time.Time

	keys    []ebiten.Key
	touches []ebiten.TouchID
	pads    []ebiten.GamepadID
}

// read is for the game's Update.
func (r *gestures) read() (g gesture) {
	if r.device == 0 {
		r.device = firstDevice()
	}
	r.keys, r.touches = inpututil.AppendJustPressedKeys(r.keys[:0]), inpututil.AppendJustPressedTouchIDs(r.touches[:0])
	if len(r.keys) > 0 {
		r.device = withKeys
	}
	if !chordHeld() { // a browser's shortcuts, such as Ctrl+R, reach the game too
		g.keys = r.keys
	}
	if len(r.touches) > 0 {
		r.device, g.pointed = withTouch, true
		g.x, g.y = ebiten.TouchPositionF(r.touches[0])
	} else if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		r.device, g.pointed = withKeys, true
		g.x, g.y = ebiten.CursorPositionF()
	}

	var direction image.Point
	r.pads = ebiten.AppendGamepadIDs(r.pads[:0])
	if len(r.pads) > 0 && ebiten.IsFocused() { // Ebitengine reports gamepads to every window
		for _, id := range r.pads {
			g.confirm = g.confirm || justPressed(id, ebiten.StandardGamepadButtonRightBottom)
			g.back = g.back || justPressed(id, ebiten.StandardGamepadButtonRightRight)
			g.start = g.start || justPressed(id, ebiten.StandardGamepadButtonCenterRight)
			if direction == (image.Point{}) {
				direction = directionOf(id)
			}
		}
	}
	// A stick that is stuck at a tilt must not keep taking the screens from the keyboard.
	if g.confirm || g.back || g.start || direction != r.held && direction != (image.Point{}) {
		r.device = withGamepad
	}
	g.move, g.device = r.repeat(direction, time.Now()), r.device
	return g
}

// repeat returns a direction when it is new, and again from time to time while it is held.
func (r *gestures) repeat(direction image.Point, now time.Time) image.Point {
	switch {
	case direction != r.held:
		r.held, r.repeatAt = direction, now.Add(repeatAfter)
	case now.Before(r.repeatAt) || r.device != withGamepad:
		return image.Point{}
	default:
		r.repeatAt = now.Add(repeatEvery)
	}
	return direction
}

// justPressed takes an unknown gamepad's buttons by their numbers in the standard layout.
func justPressed(id ebiten.GamepadID, button ebiten.StandardGamepadButton) bool {
	if ebiten.IsStandardGamepadLayoutAvailable(id) {
		return inpututil.IsStandardGamepadButtonJustPressed(id, button)
	}
	return inpututil.IsGamepadButtonJustPressed(id, ebiten.GamepadButton(button))
}

// directionOf returns one step along one axis, or none.
func directionOf(id ebiten.GamepadID) image.Point {
	held := func(button ebiten.StandardGamepadButton) bool {
		return ebiten.IsStandardGamepadButtonPressed(id, button)
	}
	x, y := axisOf(id, ebiten.StandardGamepadAxisLeftStickHorizontal), axisOf(id, ebiten.StandardGamepadAxisLeftStickVertical)
	switch {
	case held(ebiten.StandardGamepadButtonLeftTop) || y < -stickTilt:
		return image.Pt(0, -1)
	case held(ebiten.StandardGamepadButtonLeftBottom) || y > stickTilt:
		return image.Pt(0, 1)
	case held(ebiten.StandardGamepadButtonLeftLeft) || x < -stickTilt:
		return image.Pt(-1, 0)
	case held(ebiten.StandardGamepadButtonLeftRight) || x > stickTilt:
		return image.Pt(1, 0)
	}
	return image.Point{}
}

func chordHeld() bool {
	return ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta)
}

func (g *gesture) pressed(key ebiten.Key) bool { return slices.Contains(g.keys, key) }
