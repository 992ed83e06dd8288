package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// The signs in this file come from the state and not from effects, because a
// player must be able to trust them after a rollback.

// drawBehind draws a blade's trail or a dodge's speed lines.
func (a *actor) drawBehind(f *figure, shoulder vec) {
	team := paint.TeamColor(a.team)
	if a.Stance == rules.Dodging && a.Intangible() {
		for i := range 4 {
			from := a.pos.Add(xy(0, -14-17*float32(i)))
			back := -length(a.Vel.X) * min(a.age, 9+8*scatter(i, 1))
			f.c.Taper(from, from.Add(xy(back, 0)), 3, 0.5, team.Fade(0.6).Light())
		}
	}
	if a.Stance != rules.Attacking {
		return
	}
	move := a.Move()
	g, swung := &gestures[move.Motion], swing(move, a.age)
	end := float32(move.Startup + move.Active)
	strength := 1 - progress(a.age, end-2, end+8)
	if swung == 0 || strength == 0 {
		return
	}
	// The trail's rim is the move's true reach.
	radius := length(move.Reach.Max.X) - shoulder.X
	switch g.trail {
	case crescent:
		var inner, outer [16]vec
		head := mix(g.windUp.blade, g.strike.blade, swung)
		tail := mix(g.windUp.blade+min(a.spin, 1.5), head, 0.1+0.6*(1-strength))
		for i := range inner {
			t := float32(i) / float32(len(inner)-1)
			spoke := paint.Polar(mix(tail, head, t), 1)
			inner[i], outer[i] = f.at(shoulder.Add(spoke.Mul(radius*(1-0.55*t)))), f.at(shoulder.Add(spoke.Mul(radius)))
		}
		f.c.Band(inner[:], outer[:], team.Fade(0.1*strength).Light(), team.Mix(paint.White, 0.65).Fade(0.9*strength))
	case streak:
		tip := shoulder.Add(xy(radius*swung+8, 0))
		f.c.Polygon(team.Mix(paint.White, 0.4).Fade(0.7*strength),
			f.at(tip), f.at(tip.Add(xy(-48, 14))), f.at(shoulder.Add(xy(-40, 0))), f.at(tip.Add(xy(-48, -14))))
	}
}

// drawInFront draws a guard, a charge or a daze.
func (a *actor) drawInFront(f *figure, shoulder, hand vec, now float64) {
	c, team := f.c, paint.TeamColor(a.team)
	switch move := a.Move(); {
	case a.Stance == rules.Blocking:
		left := float32(a.Guard) / rules.MaxGuard
		centre, radius := a.pos.Add(xy(0, -50)), 50+14*easeOut(progress(a.age, 0, 8))
		color := team.Mix(paint.White, 0.4).Mix(paint.Red, progress(left, 0.5, 0.2))
		c.Circle(centre, radius, color.Fade(0.14+0.03*float32(min(a.Stop, 8))).Light())
		c.Ring(centre, radius, 1.5, color.Fade(0.5))
		c.Arc(centre, radius, 4, -pi/2-pi*left, 2*pi*left, color)
	case a.Stance == rules.Dazed:
		for i := range 3 {
			phase := 2 * pi * float32(i) / 3
			drawStar(c, a.pos.Add(xy(14*f.facing+22*wave(now, 1.2, phase), -100+6*wave(now, 1.2, phase+pi/2))), 8, 0, paint.Gold)
		}
	case a.Stance != rules.Attacking || swing(move, a.age) > 0:
	case move.Shot.Life > 0:
		grown, palm := a.age/float32(move.Startup), f.at(shoulder.Add(a.pose.free))
		c.Glow(palm, 16+30*grown, team.Light())
		c.Circle(palm, 2+6*grown, paint.White)
	case move.Charge > 0:
		charge := float32(a.Charge) / float32(move.Charge)
		along := paint.Polar(a.pose.blade, 1)
		middle, tip := f.at(hand.Add(along.Mul(bladeSize*0.6))), f.at(hand.Add(along.Mul(bladeSize)))
		c.Glow(middle, 36+44*charge, paint.Gold.Fade(0.4+0.5*charge).Light())
		c.Taper(f.at(hand.Add(along.Mul(9))), tip, 2+2*charge, 1, paint.Gold.Mix(paint.White, charge))
		drawStar(c, tip, 9+14*charge+2*wave(now, 9, 0), charge*pi, paint.White)
		if a.Charge > 0 {
			c.Ring(middle, mix(70, 14, charge), 2, paint.Gold.Fade(charge).Light())
		}
	}
}

// drawStar draws a glint with four points.
func drawStar(c *paint.Canvas, centre vec, radius, angle float32, color paint.Color) {
	long := paint.Polar(angle, radius)
	for range 2 {
		short := long.Across().Mul(0.2)
		c.Polygon(color, centre.Add(long), centre.Add(short), centre.Sub(long), centre.Sub(short))
		long = long.Across()
	}
}
