package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

const (
	gravity    = 3000 * perSecond / TickRate
	groundGrip = 5600 * perSecond / TickRate
	airGrip    = 3200 * perSecond / TickRate
	slideDrag  = 2600 * perSecond / TickRate // of a fighter that is not running
	airDrag    = 400 * perSecond / TickRate

	fallSpeed     = 1100 * perSecond
	fastFallSpeed = 1600 * perSecond
	maxSpeed      = 2400 * perSecond
	shoveSpeed    = 700 * perSecond
	thudSpeed     = 300 * perSecond // a slower landing makes no effect

	coyoteTicks = 10
	elbowRoom   = 28 * fixed.One // between the bodies of standing foes
	footing     = 12 * fixed.One // how far past an edge a fighter may stand
)

var speedLimit = Box{fixed.Vec{X: -maxSpeed, Y: -maxSpeed}, fixed.Vec{X: maxSpeed, Y: maxSpeed}}

// separate pushes apart foes that stand too close, so that each stays readable
// in a brawl. The way past a foe is to jump or dodge.
func (s *State) separate() {
	var shove [MaxFighters]fixed.Num
	fighters := s.InPlay()
	for i := range fighters {
		for j := range i {
			a, b := &fighters[i], &fighters[j]
			if s.Team(sim.Seat(i)) == s.Team(sim.Seat(j)) || !a.solid() || !b.solid() || a.Pos.Y != b.Pos.Y {
				continue
			}
			gap := a.Pos.X - b.Pos.X
			away := Side(gap.Sign())
			if gap == 0 {
				away = (b.Facing - a.Facing) / 2
			}
			overlap := a.Hero.Table().Body.Max.X + b.Hero.Table().Body.Max.X + elbowRoom - gap.Abs()
			push := away.of((overlap / 2).Clamp(0, shoveSpeed))
			shove[i] += push
			shove[j] -= push
		}
	}
	for i := range fighters {
		fighters[i].Pos.X += shove[i]
	}
}

func (f *Fighter) solid() bool { return f.Grounded && f.Stop == 0 && !f.Intangible() }

// move applies one tick of steering, gravity and platforms.
func (s *State) move(seat sim.Seat, t *tick) {
	f := &s.Fighters[seat]
	if countDown(&f.Stop) {
		return
	}
	var held Input
	if s.Phase == PhaseFight && (f.Stance == Free || f.Stance == Attacking && !f.Grounded) {
		held = f.Held
	}
	if dashing := f.Stance == Dodging && f.Age < dodgeDash; !dashing {
		f.run(held)
		f.fall(held)
	}
	stage := s.Map.Table()
	from, next := f.Pos, f.Pos.Add(f.Vel)
	f.Pos = stage.Bounds.clamp(next)
	if f.Pos.X != next.X {
		f.Vel.X = 0
	}

	top, ok := stage.landing(from, f.Pos, held.Has(Down))
	if !ok || f.Vel.Y > 0 {
		f.Grounded = false
		countDown(&f.Coyote)
		return
	}
	if !f.Grounded && f.Vel.Y < -thudSpeed {
		t.Emit(Effect{Kind: Landed, Seat: seat})
	}
	f.Pos.Y, f.Vel.Y = top, 0
	f.Grounded, f.Coyote, f.AirJumps = true, coyoteTicks, 0
}

func (f *Fighter) run(held Input) {
	target := held.steer().of(f.Hero.Table().Run)
	grip := airDrag
	switch {
	case f.Grounded && (f.Stance == Free || f.Stance == Dodging):
		grip = groundGrip
	case f.Grounded:
		grip = slideDrag
	case target != 0 || f.Stance == Dodging:
		grip = airGrip
	case f.Stance == Free:
		grip = airGrip / 3
	}
	f.Vel.X = f.Vel.X.Toward(target, grip)
}

func (f *Fighter) fall(held Input) {
	f.Rising = f.Rising && f.Vel.Y > 0
	pull, limit := gravity, fallSpeed
	switch {
	case f.Rising && !f.Held.Has(Jump):
		pull *= 3
	case f.Vel.Y <= 0 && held.Has(Down):
		pull, limit = 2*gravity, fastFallSpeed
	}
	f.Vel.Y = f.Vel.Y.Toward(-limit, pull)
}

// landing returns the highest platform that feet cross between two points.
func (m *Map) landing(from, to fixed.Vec, dropping bool) (top fixed.Num, ok bool) {
	top = fixed.Min
	for _, p := range m.Platforms {
		over := to.X >= p.Left-footing && to.X <= p.Right+footing
		if over && from.Y >= p.Top && to.Y <= p.Top && (p.Solid || !dropping) {
			top, ok = max(top, p.Top), true
		}
	}
	return top, ok
}
