//go:build !js

package controls

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/ui"
)

const wheelStep = 64 // a desktop counts notches

// page is empty on the desktop, where Ebitengine reports no touches.
type page struct{}

func (page) read(*Frame, *ui.Sheet) {}

// Fullscreen reports whether the game fills the display, and whether it could.
func Fullscreen() (on, possible bool) { return ebiten.IsFullscreen(), true }

// SetFullscreen asks to fill the display, or to stop.
func SetFullscreen(on bool) { ebiten.SetFullscreen(on) }
