package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

var fireColor = paint.RGB(0xff7a29)

// drawFire draws the two walls that close in on a free-for-all, and where they will stop next.
func (v *mapView) drawFire(s *rules.State) {
	if !s.Mode.Table().Closes || s.Phase == rules.PhaseDraft {
		return
	}
	left, right := s.Unburnt()
	next := s.Closing()
	v.drawFireWall(length(left), length(next.Left), -1, next.In <= rules.FireWarningTicks)
	v.drawFireWall(length(right), length(next.Right), 1, next.In <= rules.FireWarningTicks)
}

// drawFireWall takes the sign of the way into the fire.
func (v *mapView) drawFireWall(face, goal, out float32, moving bool) {
	top, height := v.from.Y, v.to.Y-v.from.Y
	if moving && abs(face-goal) > 1 {
		v.Rect(xy(goal, top), xy(face-goal, height), fireColor.Fade(0.1+0.04*wave(v.now, 2, 0)))
		for _, y := range cellsBetween(top, 0, 40) {
			v.Rect(xy(goal-1.5, y), xy(3, 22), paint.Gold.Fade(0.8))
		}
	}
	far := v.to.X
	if out < 0 {
		far = v.from.X
	}
	if (far-face)*out > 0 {
		v.Gradient(xy(face, top), xy(far-face, height), paint.RGB(0x5a0a14).Fade(0.45), paint.RGB(0xe8380d).Fade(0.55))
	}
	v.Wash(xy(face, top), xy(out*110, height), fireColor.Fade(0.6).Light(), paint.Color{})
	v.Rect(xy(face-1.5, top), xy(3, height), paint.Gold)
	for i, y := range cellsBetween(top, v.to.Y+40, 44) {
		rise := cycle(v.now, 1.1, scatter(i, 1))
		at := xy(face+out*(8+26*scatter(i, 2)), y-60*rise)
		drawFlame(v.Canvas, at, xy(0.3*wave(v.now, 2, float32(i)), -1), 17*sine(pi*rise), 2.6, fireColor.Fade(0.85))
	}
	for i, x := range v.cells(52) {
		if (x-face)*out > 20 {
			drawFlame(v.Canvas, xy(x, -8), xy(0.25*wave(v.now, 1.7, float32(i)), -1), 14+4*wave(v.now, 2.3, 7*scatter(i, 3)), 3, fireColor.Fade(0.8))
		}
	}
}
