package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// MapCard draws a small picture of a map that fills a rectangle.
func MapCard(c *paint.Canvas, id rules.MapID, corner, size paint.Vec, seconds float64) {
	c.Gradient(corner, size, skyColors[1], skyColors[3])
	scale := size.X / 1600
	origin := corner.Add(xy(size.X/2, size.Y*0.8))
	for _, p := range id.Table().Platforms {
		at := xy(length(p.Left), -length(p.Top)).Add(place(p.Shift(uint32(seconds * rules.TickRate))))
		c.Rect(origin.Add(at.Mul(scale)), xy(length(p.Right-p.Left)*scale, 3), stoneRim)
	}
}
