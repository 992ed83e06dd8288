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

	iceGrip, chillSpeed Percent = -80, -40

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
			push := away.Of((overlap / 2).Clamp(0, shoveSpeed))
			if !a.Hero.Boss() {
				shove[i] += push
			}
			if !b.Hero.Boss() {
				shove[j] -= push
			}
		}
	}
	for i := range fighters {
		fighters[i].Pos.X += shove[i]
	}
}

func (f *Fighter) solid() bool { return f.Grounded && f.Stop == 0 && !f.Intangible() }

// move applies one tick of steering, gravity, wind and platforms.
func (s *State) move(seat sim.Seat, stage *Map, t *tick) {
	f := &s.Fighters[seat]
	floor := &stage.Platforms[f.Floor]
	if f.Grounded {
		f.Pos = f.Pos.Add(floor.Shift(s.Time).Sub(floor.Shift(s.Time - 1)))
	}
	f.Pos = stage.Bounds.Clamp(f.Pos)
	if countDown(&f.Stop) {
		return
	}
	move := f.Move()
	if f.Stance == Attacking && move.Swaps && f.Age == move.Startup {
		s.swap(seat, t)
	}
	var held Input
	if s.Phase == PhaseFight && (f.Stance == Free || f.Stance == Attacking && !f.Grounded) {
		held = f.Held
	}
	switch {
	case f.Active() && move.Dash != fixed.Vec{}:
		f.Vel, f.Rising = f.Facing.mirror(move.Dash), false
	case f.Stance != Dodging || f.Age >= dodgeDash:
		tuning := s.Tuning(seat)
		f.run(held, tuning, floor.Slick)
		f.fall(held, tuning)
	}

	from, next := f.Pos, f.Pos.Add(f.Vel)
	if f.Stance != Out && !f.Hero.Boss() {
		next.X += s.Wind()
	}
	f.Pos = stage.Bounds.Clamp(next)
	top, platform, landed := stage.landing(s.Time, from, f.Pos, held.Has(Down))
	if !landed {
		f.Pos.X = stage.outsideRock(f.Pos)
	}
	if f.Pos.X != next.X {
		f.Vel.X = 0
	}
	if !landed || f.Vel.Y > 0 {
		f.Grounded = false
		countDown(&f.Coyote)
		return
	}
	if !f.Grounded && f.Vel.Y < -thudSpeed {
		t.Emit(Effect{Kind: Landed, Seat: seat})
	}
	f.Pos.Y, f.Vel.Y, f.Floor = top, 0, platform
	f.Grounded, f.Coyote, f.AirJumps = true, coyoteTicks, 0
}

// swap trades the places of a fighter and its newest clone.
func (s *State) swap(seat sim.Seat, t *tick) {
	if f, clone := &s.Fighters[seat], s.newestClone(seat); clone != nil {
		f.Pos, clone.Pos = clone.Pos, f.Pos
		f.Facing, clone.Facing = clone.Facing, f.Facing
		f.Vel, clone.Vel = fixed.Vec{}, fixed.Vec{}
		t.Emit(Effect{Kind: Swapped, Seat: seat, Slot: f.Slot})
	}
}

func (f *Fighter) run(held Input, tuning *Tuning, slick bool) {
	pace := tuning.Speed
	if f.Boost > 0 {
		pace += boostSpeed
	}
	if f.Chill > 0 {
		pace += chillSpeed
	}
	target := held.steer().Of(pace.raise(f.Hero.Table().Run))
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
	switch {
	case f.Grounded && slick:
		grip = min(iceGrip, tuning.Grip).raise(grip)
	case f.Grounded:
		grip = tuning.Grip.raise(grip)
	}
	f.Vel.X = f.Vel.X.Toward(target, grip)
}

func (f *Fighter) fall(held Input, tuning *Tuning) {
	f.Rising = f.Rising && f.Vel.Y > 0
	pull, limit := tuning.Gravity.raise(gravity), fallSpeed
	switch {
	case f.Rising && !f.Held.Has(Jump):
		pull *= 3
	case f.Vel.Y <= 0 && held.Has(Down):
		pull, limit = 2*gravity, fastFallSpeed
	}
	f.Vel.Y = f.Vel.Y.Toward(-limit, pull)
}

// landing returns the highest platform that feet cross between two points.
func (m *Map) landing(time uint32, from, to fixed.Vec, dropping bool) (top fixed.Num, platform uint8, ok bool) {
	top = fixed.Min
	for i := range m.Platforms {
		p := &m.Platforms[i]
		shift := p.Shift(time)
		x, y := to.X-shift.X, p.Top+shift.Y
		if x < p.Left-footing || x > p.Right+footing || to.Y > y || y <= top || dropping && !p.Solid {
			continue
		}
		// A rising platform also catches what it has passed on this tick.
		if from.Y >= y || from.Y >= p.Top+p.Shift(time-1).Y {
			top, platform, ok = y, uint8(i), true
		}
	}
	return top, platform, ok
}

// Ground returns the height of the platform under a point, or 0 and false if
// there is none.
func (s *State) Ground(pos fixed.Vec) (fixed.Num, bool) { return s.Map.Table().Ground(s.Time, pos) }

// Ground is [State.Ground] at any State.Time.
func (m *Map) Ground(time uint32, pos fixed.Vec) (fixed.Num, bool) {
	if top, _, ok := m.landing(time, pos, fixed.Vec{X: pos.X, Y: fixed.Min}, false); ok {
		return top, true
	}
	return 0, false
}

// outsideRock returns the nearest X to a point that is not inside solid ground.
func (m *Map) outsideRock(pos fixed.Vec) fixed.Num {
	for i := range m.Platforms {
		p := &m.Platforms[i]
		left, right := p.Left-footing-fixed.Num(1), p.Right+footing+fixed.Num(1)
		switch {
		case !p.Solid || pos.Y >= p.Top || pos.X <= left || pos.X >= right:
		case pos.X-left < right-pos.X:
			return left
		default:
			return right
		}
	}
	return pos.X
}
