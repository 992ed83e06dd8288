package ebitenrun

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/sim"
)

// deadZone covers the drift of a worn stick.
const deadZone = 0.15

// Sticks reads the gamepad of a person at this machine, counted from 0, for [Poll]. Both
// are at rest if there is no such gamepad, and without the focus, since Ebitengine reports
// gamepads to every window.
func Sticks(player int) (left, right sim.Stick) {
	var room [sim.MaxSeats]ebiten.GamepadID
	pads := ebiten.AppendGamepadIDs(room[:0])
	if player < 0 || player >= len(pads) || !ebiten.IsFocused() {
		return left, right
	}
	id := pads[player]
	left = sim.NewStick(axisOf(id, ebiten.StandardGamepadAxisLeftStickHorizontal), axisOf(id, ebiten.StandardGamepadAxisLeftStickVertical), deadZone)
	right = sim.NewStick(axisOf(id, ebiten.StandardGamepadAxisRightStickHorizontal), axisOf(id, ebiten.StandardGamepadAxisRightStickVertical), deadZone)
	return left, right
}

func axisOf(id ebiten.GamepadID, axis ebiten.StandardGamepadAxis) float64 {
	if ebiten.IsStandardGamepadLayoutAvailable(id) {
		return ebiten.StandardGamepadAxisValue(id, axis)
	}
	if axis > ebiten.StandardGamepadAxisLeftStickVertical { // on an unknown gamepad it may be a trigger
		return 0
	}
	return ebiten.GamepadAxisValue(id, int(axis))
}
