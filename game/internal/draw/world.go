package draw

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/rules"
)

// drawWorldBehind draws the backdrop and the stage.
func (s *Scene) drawWorldBehind(dst *ebiten.Image, prev, cur *rules.State, fraction float32) {
	c := &s.canvas
	s.backdrop.draw(c, dst, &s.camera, s.now)
	s.camera.apply(c, 1)
	drawStage(c, cur.Map.Table(), &s.camera, s.now)
}

// drawWorldInFront draws the weather.
func (s *Scene) drawWorldInFront(cur *rules.State) {}
