package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

// actor is a fighter as it is shown, with the memory that animation needs.
type actor struct {
	rules.Fighter
	team  int
	twins int // earlier seats with the same hero, which decides its coat

	vacant   bool // it is not on the stage
	unframed bool // the camera leaves it out

	pos    vec
	lag    vec     // from its true place, after a rollback
	leapt  vec     // where it was before its latest swap or fall
	age    float32 // Fighter.Age, between ticks
	pose   pose
	spin   float32 // a somersault's angle
	stride float32
	squash float32 // 1 on landing, then fading
	hurt   float32 // 1 on losing health to a blow, then fading
	tail   tail
	ball   [6]vec // where its puppet is, and lately was
	echo   rect   // what its parked puppet hits

	floor     float32 // the platform below it
	overFloor bool

	wound float32 // the health that the bar still shows, as a share
	plate float32 // how far the name plate is raised to clear another
}

func (a *actor) update(prev, cur *rules.State, seat sim.Seat, fraction, dt float32, now float64, cut bool) {
	was, f := &prev.Fighters[seat], &cur.Fighters[seat]
	dt = a.become(f, dt, cut)
	if teleported(was, f) {
		was = f
	}
	a.team, a.twins = int(cur.Team(seat)), 0
	a.vacant = cur.Vacant.Has(seat)
	a.unframed = a.vacant || cur.Mode.Table().FreeForAll() && f.Stance == rules.Out && cur.Phase == rules.PhaseFight && f.Age > rules.TickRate
	for i := range (cur.OnStage() & (1<<seat - 1)).All() {
		if cur.Fighters[i].Hero == f.Hero {
			a.twins++
		}
	}

	a.lag = a.lag.Mul(1 - closing(18, dt))
	a.pos = between(was.Pos, f.Pos, fraction).Add(a.lag)
	a.age = float32(f.Age)
	if f.Age == was.Age+1 {
		a.age += fraction - 1
	}
	floor, found := cur.Ground(f.Pos)
	a.floor, a.overFloor = -length(floor), found
	if f.Grounded {
		a.floor = a.pos.Y - a.lag.Y // between ticks, as a moving platform is drawn
	}
	a.followBall(between(was.Ball.Pos, f.Ball.Pos, fraction).Add(a.lag), dt)
	won := cur.Phase >= rules.PhaseRoundOver && cur.Winner == cur.Team(seat) && (cur.Phase == rules.PhaseResult || cur.PhaseAge > 70)
	a.animate(won, dt, now)
}

// become takes a fighter's latest state, and returns the seconds for which to ease.
func (a *actor) become(f *rules.Fighter, dt float32, cut bool) float32 {
	const leastBlow = 15 // more than sudden death drains in a frame
	if f.Grounded && !a.Grounded {
		a.squash = 1
	}
	if a.Health-f.Health > leastBlow {
		a.hurt = 1
	}
	if teleported(&a.Fighter, f) {
		a.leapt, a.lag = a.pos, vec{}
	}
	if cut || a.Hero != f.Hero {
		*a = actor{}
		dt = 10 // long enough for all easing to finish
	}
	a.Fighter = *f
	if a.wound < a.health() || f.Stance != rules.Stunned {
		a.wound = max(a.wound-0.5*dt, a.health())
	}
	return dt
}

// teleported reports whether a swap or a return from a fall lies between two
// moments of a fighter.
func teleported(before, after *rules.Fighter) bool {
	swapped := func(f *rules.Fighter) bool { return f.Stance == rules.Attacking && f.Move().Swaps && !f.WindingUp() }
	return swapped(after) && !swapped(before) || after.Safe > 0 && before.Safe == 0
}

func (a *actor) followBall(ball vec, dt float32) {
	a.ball[0], a.echo = ball, rect{}
	for i := len(a.ball) - 1; i > 0; i-- {
		a.ball[i] = a.ball[i].Mix(a.ball[i-1], closing(80, dt))
		if !a.Active() || dt > 1 {
			a.ball[i] = ball
		}
	}
	if a.Ball.Park > 0 && a.Move().Ball.Speed == 0 {
		alone := rules.Solo{Fighter: a.Fighter}
		for swipe := range alone.Swipes() {
			a.echo = rectOf(swipe.Area) // the ball's comes last
		}
	}
}

// strikeRate is the fastest that a pose is taken.
const strikeRate = 140

func (a *actor) animate(won bool, dt float32, now float64) {
	vel := place(a.Vel).Mul(rules.TickRate)
	a.squash, a.hurt = max(a.squash-6*dt, 0), max(a.hurt-7*dt, 0)
	a.stride = 2 * pi * fract((a.stride+abs(vel.X)*dt/(24*sizeOf(a.Hero)))/(2*pi))
	target, rate := a.wantedPose(vel, won, now)
	if rate < strikeRate {
		// Only a strike cares which way round the weapon goes.
		a.pose.arm, a.pose.blade = nearest(a.pose.arm, target.arm), nearest(a.pose.blade, target.blade)
	}
	a.pose = a.pose.mix(target, closing(rate, dt))
	a.spin = a.somersault()
	a.tail.blow(&a.outfit().streamer, float32(a.Facing), vel, now, closing(42, dt))
}

func (a *actor) outfit() *outfit { return outfits[a.Hero] }

func (a *actor) health() float32 { return float32(a.Health) / float32(a.Hero.Table().Health) }

// body returns where it is shown to be open to a hit.
func (a *actor) body() rect { return rectOf(a.Hero.Table().Body).moved(a.pos) }

// wantedPose returns the pose for the fighter's stance, and how fast to take it.
func (a *actor) wantedPose(vel vec, won bool, now float64) (pose, float32) {
	o := a.outfit()
	rest := rising.holding(o.carry).mix(falling.holding(o.stand.hold), progress(vel.Y, -300, 400))
	if a.Grounded {
		rest = o.breathing(now, float32(a.team+2*a.twins))
	}
	switch a.Stance {
	case rules.Attacking:
		move := a.Move()
		g := o.gesture(move.Motion)
		p := g.pose(move, a.age, a.stride, rest)
		if !a.Grounded && !g.legs {
			p.front, p.back = rest.front, rest.back
		}
		if swing(move, a.age) == 0 {
			// A quick move snaps to its wind-up, and a slow one heaves.
			return p, min(max(700/float32(move.Startup+1), 14), strikeRate-1)
		}
		return p, strikeRate
	case rules.Blocking:
		if o.bow > 0 {
			return guarding.holding(hold{-0.2, 28, 0}), 60
		}
		return guarding, 60
	case rules.Dodging:
		if !a.Intangible() {
			return rest, 20
		}
		if vel.X*float32(a.Facing) < 0 {
			return evading.holding(o.stand.hold), 50
		}
		return dashing.holding(o.carry), 50
	case rules.Stunned:
		p := reeling
		if !a.Grounded {
			p.tilt = 0.55
		}
		return p, 60
	case rules.Dazed:
		p := dazed
		p.lean += 0.18 * wave(now, 1.5, 0)
		return p, 20
	case rules.Out:
		if a.Grounded && a.Stop == 0 {
			return lying, 26
		}
		p := reeling
		p.tilt = 1.3 * progress(a.age, 0, 30)
		return p, 40
	}
	switch {
	case !a.Grounded:
		return rest, 22
	case won:
		return cheering, 12
	}
	run := running.holding(o.carry).striding(a.stride)
	if o.legs.upper == 0 {
		run = rest
		run.lean, run.hold, run.front, run.back = 0.3, o.carry, xy(-6, 6), xy(-32, 12)
	}
	return rest.mix(run, progress(abs(vel.X), 20, 300)).mix(crouched.holding(o.stand.hold), 0.7*a.squash), 45
}

// somersault returns how far a whirling attack or a second jump has turned.
func (a *actor) somersault() float32 {
	switch move := a.Move(); {
	case a.Stance == rules.Attacking:
		start := float32(move.Startup)
		return 2 * pi * a.outfit().gesture(move.Motion).turns * progress(a.age, start, start+float32(move.Active)+4)
	case a.Stance == rules.Free && a.AirJumps > 0 && a.Vel.Y > 0:
		return 2 * pi * (1 - progress(length(a.Vel.Y), 0, max(length(a.Hero.Table().AirJump), 1)))
	}
	return 0
}

// figure returns the fighter in its pose and its own colours, not yet assembled.
func (a *actor) figure(c *paint.Canvas, now float64) figure {
	f := newFigure(c, a.Hero, a.team, a.twins, now)
	f.feet, f.facing, f.pose, f.spin, f.tail = a.pos, float32(a.Facing), a.pose, a.spin, a.tail
	f.rage, f.grounded, f.asleep = a.Rage, a.Grounded, a.Stance >= rules.Stunned
	if move := a.Move(); a.Stance == rules.Attacking {
		f.nocked = f.outfit.gesture(move.Motion).nocks && swing(move, a.age) == 0
		if swing(move, a.age) > 0 && move.Hit.Damage > 0 && move.Shot.Form == rules.NoShot {
			f.reach, f.thrusts = length(move.Reach.Max.X), move.Motion == rules.Thrust && a.Active()
		}
	}
	return f
}

func (a *actor) draw(c *paint.Canvas, now float64) {
	f := a.figure(c, now)
	if a.Stop > 0 && a.Stance != rules.Attacking {
		f.feet.X += 2.5 * wave(now, 27, 0)
	}
	a.recolour(&f)
	f.assemble()
	tether := length(a.Hero.Table().Tether)
	a.drawBehind(&f)
	if tether > 0 {
		f.drawCord(a.ball[0], 0.6*(1-progress(a.ball[0].Sub(a.pos).Len(), 0, tether)))
	}
	a.drawTrail(&f)
	f.draw()
	if tether > 0 {
		a.drawPuppet(&f)
	}
	a.drawInFront(&f)
}

// drawShadow darkens the platform below, which shows where a jump will land, and
// rims the shadow in the team's colour.
func (a *actor) drawShadow(c *paint.Canvas) {
	if !a.overFloor {
		return
	}
	near := 1 - 0.6*progress(a.floor-a.pos.Y, 0, 300)
	centre, radii := xy(a.pos.X, a.floor+3), xy(a.body().size().X/2+12, 4.5).Mul(near)
	if a.Stance != rules.Out {
		c.Ellipse(centre, radii.Add(xy(4, 1.6)), TeamColor(a.team).Fade(0.8*near))
	}
	c.Ellipse(centre, radii, paint.Ink.Fade(0.75*near))
}

const layers = 4

// layer puts the fallen and bosses behind, and attackers in front.
func (a *actor) layer() int {
	switch {
	case a.Stance == rules.Out:
		return 0
	case a.Hero.Boss():
		return 1
	case a.Stance == rules.Attacking:
		return 3
	}
	return 2
}
