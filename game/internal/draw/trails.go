package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// trail is the mark that a gesture leaves in the air. It fills the move's Reach,
// so what a player sees is what hits.
type trail struct {
	draw     func(*paint.Canvas, sweep)
	from, to float32 // a crescent's angles
	pivot    float32 // the height of its middle, as a share of the Reach
}

// sweep is a trail at one moment, in the rules' units from the feet, with X ahead
// and Y up.
type sweep struct {
	from, to, pivot float32
	feet            vec
	facing          float32
	low, high       vec // the corners of the Reach
	swung, strength float32
	age             float32 // ticks since it became active
	span            float32 // ticks for which it is
	color, rim      paint.Color
	fiery           bool
}

func (s *sweep) at(x, y float32) vec { return s.feet.Add(xy(x*s.facing, -y)) }

// within returns the point so many shares along and up the Reach.
func (s *sweep) within(along, up float32) vec {
	return s.at(mix(s.low.X, s.high.X, along), mix(s.low.Y, s.high.Y, up))
}

// drawTrail draws the trail of a move that hits by itself, for the fighter or
// for an image that repeats it.
func (a *actor) drawTrail(f *figure) {
	move := a.Move()
	if a.Stance != rules.Attacking || move.Hit.Damage == 0 || move.Shot.Form != rules.NoShot || move.Ball.Speed > 0 {
		return
	}
	t, end := &f.outfit.gesture(move.Motion).trail, float32(move.Startup+move.Active)
	s := sweep{
		from: t.from, to: t.to, pivot: t.pivot, feet: f.feet, facing: f.facing,
		low: xy(length(move.Reach.Min.X), length(move.Reach.Min.Y)), high: xy(length(move.Reach.Max.X), length(move.Reach.Max.Y)),
		swung: swing(move, a.age), strength: 1 - progress(a.age, end-1, end+9),
		age: max(a.age-float32(move.Startup), 0), span: float32(move.Active),
		color: TeamColor(a.team), rim: f.outfit.magic(), fiery: f.outfit.fiery,
	}
	if s.swung > 0 && s.strength > 0 {
		t.draw(f.c, s)
	}
}

// blade draws an arc that thickens toward its head and touches the Reach's sides.
func (s *sweep) blade(c *paint.Canvas, centre vec, tail, head, depth float32) {
	var inner, middle, outer [18]vec
	for i := range inner {
		t := float32(i) / float32(len(inner)-1)
		spoke := paint.Polar(mix(tail, head, t), 1)
		radii := xy(s.high.X-centre.X, s.high.Y-centre.Y)
		if spoke.X < 0 {
			radii.X = max(centre.X-s.low.X, radii.X/2)
		}
		if spoke.Y < 0 {
			radii.Y = centre.Y - s.low.Y
		}
		spoke = xy(spoke.X*radii.X, spoke.Y*radii.Y)
		thick := depth * t * min((1-t)*7+0.05, 1)
		on := func(share float32) vec { return s.at(centre.X+spoke.X*share, centre.Y+spoke.Y*share) }
		inner[i], middle[i], outer[i] = on(1-thick), on(1-0.3*thick), on(1)
	}
	c.Band(inner[:], middle[:], s.color.Fade(0.1*s.strength), s.color.Mix(s.rim, 0.4).Fade(0.7*s.strength))
	c.Band(middle[:], outer[:], s.rim.Fade(0.9*s.strength), s.rim.Mix(paint.White, 0.6).Fade(s.strength))
}

func drawCrescent(c *paint.Canvas, s sweep) {
	if s.low.X < -s.high.X/3 {
		s.from *= pi / abs(s.from) // it begins behind
	}
	head := mix(s.from, s.to, s.swung)
	s.blade(c, xy(0, mix(s.low.Y, s.high.Y, s.pivot)), mix(s.from, head, 0.7*(1-s.strength)), head, 0.6)
}

func drawWheel(c *paint.Canvas, s sweep) {
	turned := 2 * pi * progress(s.age, 0, s.span+4)
	s.blade(c, s.low.Mix(s.high, 0.5), -0.6-turned+min(turned+2.6, 5.4), -0.6-turned, 0.45)
}

func drawStreak(c *paint.Canvas, s sweep) {
	tip, thin := s.swung, 0.5*s.strength
	c.Polygon(s.color.Fade(0.45*s.strength), s.within(tip, 0.5), s.within(0.55*tip, 0.5+thin*0.8), s.within(0, 0.5), s.within(0.55*tip, 0.5-thin*0.8))
	c.Polygon(s.rim.Fade(0.9*s.strength), s.within(tip, 0.5), s.within(0.7*tip, 0.5+thin/3), s.within(0.15, 0.5), s.within(0.7*tip, 0.5-thin/3))
	for _, up := range [...]float32{0.08, 0.92} {
		c.Taper(s.within(0.75*tip, up), s.within(0.15, up), 1.6, 0.3, s.rim.Fade(0.7*s.strength))
	}
}

// drawBlast draws a cone, of flames or of rings.
func drawBlast(c *paint.Canvas, s sweep) {
	half := (s.high.Y - s.low.Y) / 2
	c.Glow(s.within(0.65, 0.5), s.high.X*0.6, s.rim.Fade(0.5*s.strength).Light())
	if !s.fiery {
		for i := range 3 {
			ring := s
			ring.high.X *= s.swung * (1 - 0.2*float32(i))
			ring.low.Y, ring.high.Y = s.low.Y+half*0.25*float32(i), s.high.Y-half*0.25*float32(i)
			ring.blade(c, xy(ring.high.X-26, s.low.Y+half), -1.5, 1.5, 0.4)
		}
		return
	}
	const flames = 13
	for i := range flames {
		t := 1 - (float32(i)+fract(s.age/5))/flames
		radius := half * mix(0.14, 0.5, t) * s.strength
		along := mix(62, s.high.X-radius, t*s.swung)
		lane := (float32(i%3) - 1) * t * (0.5 + 0.1*paint.Polar(s.age+float32(i), 1).X)
		drawFlame(c, s.at(along, s.low.Y+half*(1+lane)), xy(-s.facing, lane*0.5), radius, 2.1, s.rim.Fade(0.9))
	}
}

func drawBowWave(c *paint.Canvas, s sweep) {
	middle := (s.low.Y + s.high.Y) / 2
	s.blade(c, xy(0, middle), 1.7, -0.3, 0.35)
	s.blade(c, xy(0, middle), -1.7, 0.3, 0.35)
}

func drawFlurry(c *paint.Canvas, s sweep) {
	const cuts, ticks = 5, 2.5
	for i := range cuts {
		seed, left := int(s.age/ticks)-i, s.strength*(1-float32(i)/cuts)
		from, to := s.within(0.2*scatter(seed, 1), 0.2+0.6*scatter(seed, 2)), s.within(0.85+0.15*scatter(seed, 3), fract(float32(seed)*0.38))
		middle, half := from.Mix(to, 0.7), to.Sub(from).Unit().Across().Mul(7*left)
		c.Polygon(s.rim.Mix(s.color, 1-left).Fade(left), from, middle.Add(half), to, middle.Sub(half))
		drawStar(c, to, 14*left, scatter(seed, 4), paint.White.Fade(left))
	}
}

// drawShockwave draws domes that swell to fill the Reach.
func drawShockwave(c *paint.Canvas, s sweep) {
	centre := xy((s.low.X+s.high.X)/2, max(s.low.Y, 0))
	for i := range 3 {
		dome, grown := s, s.swung
		if i > 0 {
			grown = fract(s.age/14 + float32(i)/2)
			dome.strength *= 0.7
		}
		dome.low, dome.high = centre.Mix(s.low, grown), centre.Mix(s.high, grown)
		dome.blade(c, centre, pi/2+0.5, -0.1, 0.25)
		dome.blade(c, centre, pi/2-0.5, pi+0.1, 0.25)
	}
}
