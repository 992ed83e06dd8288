package draw

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// sight is how far a hero sees at night.
const sight = 300

var (
	moonColor = paint.RGB(0xa9b8ff)
	starlight = paint.RGB(0x12162e) // what is left of a colour in the dark
	lampColor = paint.RGB(0xffe9c4)
)

// night darkens all that is far from the fighters. It paints the light on a small picture,
// and multiplies the screen by that.
type night struct {
	depth float32 // from 0 by day to 1
	lamps []vec
	room  [rules.MaxFighters]vec
	light paint.Still
}

func (n *night) observe(s *rules.State, actors []actor) {
	n.depth, n.lamps = length(s.Darkness()), n.room[:0]
	for i := range actors {
		if a := &actors[i]; !a.vacant { // a boss too, whose warnings must show
			n.lamps = append(n.lamps, a.body().at(0.5, 0.5))
		}
	}
}

// dimSky darkens the scenery, so that no lamp shows a blue sky.
func (n *night) dimSky(c *paint.Canvas) {
	if n.depth > 0 {
		c.SetView(vec{}, 1)
		c.Rect(vec{}, c.Size(), starlight.Fade(0.7*n.depth))
	}
}

// hides reports whether it is too dark at a place to make out a monster.
func (n *night) hides(p vec) bool {
	if n.depth < 0.95 {
		return false
	}
	for _, lamp := range n.lamps {
		if lamp.Sub(p).Len() < sight {
			return false
		}
	}
	return true
}

// draw leaves the canvas on the stage's layer. Shots light their own way.
func (n *night) draw(c *paint.Canvas, dst *ebiten.Image, cam *camera, shots []missile) {
	const coarse = 8 // pixels of the screen in one of the picture
	if n.depth > 0 {
		size := dst.Bounds().Size().Div(coarse)
		size.X, size.Y = size.X+1, size.Y+1
		light, _ := n.light.Image(size)
		c.Onto(light, func() {
			c.SetView(vec{}, 1)
			c.Rect(vec{}, c.Size(), paint.White.Mix(starlight, n.depth))
			origin, scale := cam.view(1)
			c.SetView(origin.Mul(1.0/coarse), scale/coarse)
			for _, lamp := range n.lamps {
				for range 3 {
					c.Glow(lamp, 1.15*sight, lampColor.Light())
				}
			}
			for i := range shots {
				c.Glow(shots[i].area.at(0.5, 0.5), sight/2, lampColor.Fade(shots[i].left).Light())
			}
		})
		options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, Blend: ebiten.Blend{
			BlendFactorSourceRGB: ebiten.BlendFactorDestinationColor, BlendFactorDestinationRGB: ebiten.BlendFactorOneMinusSourceAlpha,
			BlendFactorSourceAlpha: ebiten.BlendFactorZero, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
		}}
		// The filter fades the picture's edge, so that lies off the screen.
		options.GeoM.Scale(coarse+coarse/float64(size.X), coarse+coarse/float64(size.Y))
		options.GeoM.Translate(float64(dst.Bounds().Min.X-coarse/2), float64(dst.Bounds().Min.Y-coarse/2))
		dst.DrawImage(light, &options)
	}
	cam.apply(c, 1)
}
