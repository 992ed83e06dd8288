package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

const ballRadius = 16

// The puppet's face, at rest and on the attack.
var (
	ballHead = []part{
		plate(livery, -9, 11, -13, 28, 4, 14), disc(trim, -13, 28, 2.6), disc(steel, 0, 0, ballRadius),
		disc(coat, -7, -4, 3).flat(), disc(coat, 12, -4, 2.4).flat(),
	}
	ballSmile = []part{
		eye(dark, -2, 5, 2.2, -2, 2, 2.2), eye(dark, 8, 5, 2, 8, 2, 2), plate(dark, -3, -5, 9, -5, 6, -9, 1, -9.5).flat(),
	}
	ballSnarl = []part{
		plate(dark, -7, 9, 2, 3, -5, 1).flat(), plate(dark, 12, 8, 5, 3, 11, 1).flat(), plate(dark, -6, -3, 11, -3, 7, -12, -1, -13).flat(),
		plate(bright, -4, -3, 2, -3, -1, -8).flat(), plate(bright, 3, -3, 9, -3, 6, -8).flat(),
	}
)

// drawCord joins the weapon's tip to the ball. A slack of 1 hangs lowest.
func (f *figure) drawCord(ball vec, slack float32) {
	const links = 8
	var near, far [links + 1]vec
	from := f.tip()
	sag := xy(0, 110*slack*f.size)
	for pass, color := range [...]paint.Color{f.edge, f.costume[bright].Mix(f.costume[livery], 0.4)} {
		for i := range near {
			t := float32(i) / links
			p := from.Mix(ball, t).Add(sag.Mul(t * (1 - t)))
			half := ball.Sub(from).Add(sag.Mul(1 - 2*t)).Unit().Across().Mul(f.size * (1.9 - float32(pass)))
			near[i], far[i] = p.Sub(half), p.Add(half)
		}
		f.c.Band(near[:], far[:], color, color)
	}
}

func (f *figure) drawBall(centre vec, angry bool) {
	ball, face := *f, ballSmile
	if angry {
		face = ballSnarl
	}
	ball.feet, ball.turn = centre, xy(1, 0)
	rocked := frame{ahead: paint.Polar(0.15*wave(f.now, 0.7, 0), 1)}
	ball.parts(rocked, ballHead)
	ball.parts(rocked, face)
}

// drawPuppet draws a fighter's ball, with a halo as large as what it hits.
func (a *actor) drawPuppet(f *figure) {
	c, move, centre := f.c, a.Move(), a.ball[0]
	flung := a.Stance == rules.Attacking && move.Ball.Speed > 0
	color := f.outfit.magic()
	switch {
	case flung && a.Active():
		radius := length(move.Reach.Max.X)
		for i := 1; i < len(a.ball); i++ {
			left := 1 - float32(i)/float32(len(a.ball))
			c.Taper(a.ball[i-1], a.ball[i], ballRadius*(left+0.15), ballRadius*left, color.Fade(0.55*left))
		}
		c.Glow(centre, radius*1.4, color.Fade(0.7).Light())
		c.Ring(centre, radius, 3, color.Fade(0.8))
	case flung && a.WindingUp():
		c.Glow(centre, 50, color.Fade(0.8).Light())
		centre.X += 2 * wave(f.now, 14, 0)
	case a.Ball.Park > 0:
		c.Arc(centre, ballRadius+8, 2.5, -pi/2, 2*pi*progress(float32(a.Ball.Park), 0, 5*rules.TickRate), f.costume[livery])
	}
	if a.echo != (rect{}) {
		radius := a.echo.size().X / 2
		c.Glow(centre, radius, color.Fade(0.6).Light())
		c.Arc(centre, radius-4, 8, a.age*0.5, 5, color.Mix(paint.White, 0.5).Fade(0.85))
	}
	f.drawBall(centre, a.Stance == rules.Attacking && (flung || a.Ball.Park > 0))
}
