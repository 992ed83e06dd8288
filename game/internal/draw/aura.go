package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// The signs in this file come from the state and not from effects, because a
// player must be able to trust them after a rollback.

// braced reports whether a hero's move has armour. A boss always has.
func (a *actor) braced() bool { return a.Armoured() && !a.Hero.Boss() }

// unleashing returns the drama of an ultimate or a roar, from 0 to 1.
func (a *actor) unleashing() float32 {
	if a.Stance != rules.Attacking || a.Slot != rules.SlotUltimate && !(a.Hero.Boss() && a.Slot == rules.SlotRoar) {
		return 0
	}
	start := float32(a.Move().Startup)
	return progress(a.age, 0, 6) * (1 - progress(a.age, start, start+26))
}

func (a *actor) recolour(f *figure) {
	team := TeamColor(a.team)
	if a.Chill > 0 {
		f.tint(paint.RGB(0x8fd0ff), 0.45)
	}
	switch {
	case a.Stop > 0 && (a.Stance == rules.Stunned || a.Stance == rules.Out):
		f.tint(paint.White, 0.75)
	case a.Stance == rules.Out:
		f.tint(paint.RGB(0x4a4060), 0.45)
	case a.Safe > 0:
		f.tint(paint.White, 0.3+0.25*wave(f.now, 3, 0))
	case a.Stance == rules.Dodging && a.Intangible():
		f.tint(team.Mix(paint.White, 0.5), 0.6)
		f.edge = team
	case a.Intangible():
		f.rim = team.Mix(paint.White, 0.6)
	case a.braced():
		f.tint(paint.White, 0.6*a.hurt)
		f.rim = paint.Gold
	default:
		f.tint(paint.White, 0.5*a.hurt)
	}
}

// drawThreat marks the ground that a boss is about to sweep.
func (a *actor) drawThreat(c *paint.Canvas, now float64) {
	if area, ok := a.Threat(); ok && a.Hero.Boss() {
		drawWarning(c, rectOf(area), progress(a.age, 0, float32(a.Move().Startup)), paint.Red, now)
	}
}

// drawBehind draws an ultimate's rays, the glows, and speed lines.
func (a *actor) drawBehind(f *figure) {
	c, body := f.c, a.body()
	centre, height := body.at(0.5, 0.55), body.size().Y
	if drama := a.unleashing(); drama > 0 {
		const rays = 12
		color := f.outfit.magic()
		c.Glow(centre, 90+height, color.Fade(0.5*drama).Light())
		for i := range rays {
			ray := paint.Polar(2*pi*float32(i)/rays+a.age*0.012, (130+height)*drama*(0.6+0.6*scatter(i, 1)))
			middle, half := centre.Add(ray.Mul(0.4)), ray.Across().Mul(0.035)
			c.Polygon(color.Fade(0.35*drama).Light(), centre, middle.Add(half), centre.Add(ray), middle.Sub(half))
		}
	}
	if a.Boost > 0 {
		c.Glow(centre, height*0.9, paint.Red.Fade(0.8).Light())
	}
	if a.primed() {
		c.Glow(centre, height*(0.75+0.06*wave(f.now, 1.5, 0)), paint.Gold.Fade(0.5).Light())
	}
	dash := a.Move().Dash
	if a.Stance == rules.Dodging && a.Intangible() || a.Active() && (dash.X != 0 || dash.Y != 0) {
		for i := range 4 {
			from := body.at(scatter(i, 2), 0.14+0.2*float32(i))
			back := place(a.Vel).Mul(-min(a.age, 9+8*scatter(i, 1)))
			c.Taper(from, from.Add(back), 3, 0.5, TeamColor(a.team).Fade(0.6).Light())
		}
	}
}

// primed reports whether the ultimate is ready.
func (a *actor) primed() bool {
	return a.Meter == rules.MaxMeter && !a.Hero.Boss() && a.Stance != rules.Out
}

// drawInFront draws what the stance and the timers call for.
func (a *actor) drawInFront(f *figure) {
	c, body, now := f.c, a.body(), f.now
	centre, radius := body.at(0.5, 0.5), body.size().Y*0.62
	switch {
	case a.Stance == rules.Blocking:
		left := float32(a.Guard) / rules.MaxGuard
		radius := radius * (0.8 + 0.2*easeOut(progress(a.age, 0, 8)))
		color := TeamColor(a.team).Mix(paint.White, 0.4).Mix(paint.Red, progress(left, 0.5, 0.2))
		c.Circle(centre, radius, color.Fade(0.14+0.03*float32(min(a.Stop, 8))).Light())
		c.Ring(centre, radius, 1.5, color.Fade(0.5))
		c.Arc(centre, radius, 4, -pi/2-pi*left, 2*pi*left, color)
	case a.Stance == rules.Dazed:
		for i := range 3 {
			phase := 2 * pi * float32(i) / 3
			drawStar(c, body.at(0.5, 0.97).Add(xy(14*f.facing+22*wave(now, 1.2, phase), 6*wave(now, 1.2, phase+pi/2))), 8, 0, paint.Gold)
		}
	case a.Active() && a.Move().Parries:
		color := f.outfit.magic()
		c.Circle(centre, radius, color.Fade(0.12).Light())
		for i := range 3 {
			c.Arc(centre, radius, 4, 2*pi*float32(i)/3+a.age*0.08, 1.5, color)
			ripple := fract(a.age/36 + float32(i)/3)
			c.Ring(centre, radius*ripple, 1.5, color.Fade(0.7*(1-ripple)))
		}
	case a.Stance == rules.Attacking:
		a.drawPower(f)
	}
	if a.braced() {
		top := body.at(0.5-f.facing*0.7, 1)
		outlined(c, outline, paint.Gold, top.Add(xy(-8, -9)), top.Add(xy(8, -9)), top.Add(xy(8, 2)), top.Add(xy(0, 10)), top.Add(xy(-8, 2)))
	}
	if a.Safe > 0 {
		c.Ring(centre, radius, 2, paint.White.Fade(0.8*progress(float32(a.Safe), 0, 30)))
		c.Arc(centre, radius-7, 3, -2.6, 0.7, paint.White.Fade(0.6))
	}
	for i := range 4 {
		across, t := float32(i)/2-0.25, cycle(now, 1.1, scatter(i, 7))
		if a.Chill > 0 {
			drawStar(c, body.at(across, 1-t), 6*min(4*t, 1), t*3, paint.White.Fade(2-2*t))
			if a.Grounded {
				drawSpike(c, body.at(across, 0), xy(10*(across-0.5), -11-9*scatter(i, 3)), 4.5, frost)
			}
		}
		if a.Boost > 0 {
			drawChevron(c, body.at(across, 0.2+t), xy(0, -8), paint.Red.Mix(paint.Gold, t*0.6).Fade(2-2*t))
		}
		if a.primed() {
			phase := pi / 2 * float32(i)
			orbit := xy(wave(now, 0.7, phase)*radius*0.62, wave(now, 0.7, phase+1)*radius*0.35)
			drawStar(c, centre.Add(orbit), 6+2.5*wave(now, 0.7, phase+pi/2), 0, paint.Gold.Mix(paint.White, 0.3))
		}
	}
}

// drawPower gathers light where a charge or a shot is coming from, and lets it
// go as the shot does.
func (a *actor) drawPower(f *figure) {
	c, move, source := f.c, a.Move(), f.tip()
	if g := f.outfit.gesture(move.Motion); g == &gestures[rules.Cast] || g == &gestures[rules.Plant] {
		source = f.at(f.off)
	}
	start, color := float32(move.Startup), f.outfit.magic()
	switch fires := move.Shot.Form != rules.NoShot; {
	case a.WindingUp() && move.Charge > 0:
		charge := float32(a.Charge) / float32(move.Charge)
		c.Glow(source, 30+44*charge, paint.Gold.Fade(0.5+0.5*charge).Light())
		drawStar(c, source, 9+14*charge+2*wave(f.now, 9, 0), charge*pi, paint.White)
		if a.Charge > 0 {
			c.Ring(source, 30, 1.5, paint.Gold.Fade(0.45))
			c.Arc(source, 30, 4.5, -pi/2, 2*pi*charge, paint.Gold.Mix(paint.White, progress(charge, 0.95, 1)))
		}
	case a.WindingUp() && (fires || a.Hero.Boss()):
		grown := progress(a.age, 0, start)
		c.Glow(source, (14+24*grown)*f.size, color.Light())
		drawStar(c, source, (4+8*grown)*f.size, grown, paint.White)
	case fires:
		if t := progress(a.age, start, start+18); t < 1 {
			c.Ring(source, (10+30*easeOut(t))*f.size, 1+4*(1-t), color.Fade(1-t))
		}
	}
}
