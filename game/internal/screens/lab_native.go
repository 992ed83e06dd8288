//go:build !js

package screens

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/lab/labui"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
)

// labScreen is the netcode lab, which draws all of itself on the sheet.
type labScreen struct {
	*labui.Lab
	controls *controls.Controls
}

func openLab(n *nav, c *controls.Controls) { n.push(&labScreen{labui.New(n.back), c}) }

func (*labScreen) name() string                          { return "lab" }
func (l *labScreen) playing() bool                       { return l.Playing }
func (l *labScreen) draw(s *ui.Sheet)                    { l.Draw(s) }
func (*labScreen) drawScene(*ebiten.Image, draw.Framing) {}
func (*labScreen) drawTouch(*ui.Sheet)                   {}

func (l *labScreen) update(in *ui.Input) {
	held, pressed := l.controls.Buttons(0, 1)
	l.Update(in, held|pressed, time.Now())
}
