package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// Hero draws a standing figure that faces right for team 0 and left for team 1.
// A hero of middling size is height tall, and no figure is much taller.
func Hero(c *paint.Canvas, hero rules.HeroID, team int, feet paint.Vec, height float32, seconds float64) {
	c.Taper(feet.Sub(xy(0, height*0.15)), feet.Sub(xy(0, height*0.6)), height*0.15, height*0.15, paint.TeamColor(team))
	Face(c, hero, team, feet.Sub(xy(0, height*0.87)), height*0.13)
}

// Face draws a hero's head within a circle.
func Face(c *paint.Canvas, hero rules.HeroID, team int, centre paint.Vec, radius float32) {
	c.Circle(centre, radius, paint.TeamColor(team))
}
