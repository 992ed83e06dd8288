package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

// actor is a fighter as it is shown, with the memory that animation needs.
type actor struct {
	rules.Fighter
	team   int
	second bool // of its team, and so dressed in other colours

	pos    vec
	lag    vec     // from its true place, after a rollback
	age    float32 // Fighter.Age, between ticks
	pose   pose
	spin   float32 // a somersault's angle
	stride float32
	squash float32 // 1 on landing, then fading
	scarf  [7]vec  // from the neck

	wound float32 // the health that the bar still shows, as a share
	plate float32 // how far the name plate is raised to clear another
}

func (a *actor) update(prev, cur *rules.State, seat sim.Seat, fraction, dt float32, now float64, cut bool) {
	was, f := &prev.Fighters[seat], &cur.Fighters[seat]
	if f.Grounded && !a.Grounded {
		a.squash = 1
	}
	if cut {
		*a = actor{}
		dt = 10 // long enough for all easing to finish
	}
	a.Fighter, a.team = *f, int(cur.Team(seat))
	a.second = seat > 0 && cur.Team(seat-1) == cur.Team(seat)

	a.lag = a.lag.Mul(1 - closing(18, dt))
	a.pos = between(was.Pos, f.Pos, fraction).Add(a.lag)
	a.age = float32(f.Age)
	if f.Age == was.Age+1 {
		a.age += fraction - 1
	}
	if a.wound < a.health() || f.Stance != rules.Stunned {
		a.wound = max(a.wound-0.5*dt, a.health())
	}

	vel := place(f.Vel).Mul(rules.TickRate)
	a.squash = max(a.squash-6*dt, 0)
	if a.stride += abs(vel.X) * dt / 24; a.stride > 2*pi {
		a.stride -= 2 * pi * float32(int(a.stride/(2*pi)))
	}
	won := cur.Phase >= rules.PhaseRoundOver && cur.Winner == cur.Team(seat) && (cur.Phase == rules.PhaseResult || cur.PhaseAge > 70)
	target, rate := a.wantedPose(vel, won, now)
	a.pose = a.pose.mix(target, closing(rate, dt))
	a.spin = a.somersault()
	a.blowScarf(vel, dt, now)
}

func (a *actor) health() float32 { return float32(a.Health) / float32(a.Hero.Table().Health) }

// wantedPose returns the pose for the fighter's stance, and how fast to take it.
func (a *actor) wantedPose(vel vec, won bool, now float64) (pose, float32) {
	rest := rising.mix(falling, progress(vel.Y, -300, 400))
	if a.Grounded {
		rest = standing
		rest.hip.Y += 1.4 * wave(now, 0.8, float32(a.team))
		rest.blade += 0.05 * wave(now, 0.8, 1)
	}
	switch a.Stance {
	case rules.Attacking:
		p := attackPose(a.Move(), a.age, rest)
		if !a.Grounded && gestures[a.Move().Motion].turns == 0 {
			p.front, p.back = rest.front, rest.back
		}
		if swing(a.Move(), a.age) == 0 {
			return p, 36
		}
		return p, 140
	case rules.Blocking:
		return guarding, 60
	case rules.Dodging:
		if !a.Intangible() {
			return rest, 20
		}
		if vel.X*float32(a.Facing) < 0 {
			return evading, 50
		}
		return dashing, 50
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
	return rest.mix(runPose(a.stride), progress(abs(vel.X), 20, 300)).mix(crouched, 0.7*a.squash), 45
}

// somersault returns how far a whirling attack or a second jump has turned.
func (a *actor) somersault() float32 {
	switch move := a.Move(); {
	case a.Stance == rules.Attacking:
		start := float32(move.Startup)
		return 2 * pi * gestures[move.Motion].turns * progress(a.age, start, start+float32(move.Active)+4)
	case a.Stance == rules.Free && a.AirJumps > 0 && a.Vel.Y > 0:
		return 2 * pi * (1 - progress(length(a.Vel.Y), 0, length(a.Hero.Table().AirJump)))
	}
	return 0
}

func (a *actor) blowScarf(vel vec, dt float32, now float64) {
	const link = 8
	wind := xy(-150*float32(a.Facing), 110).Sub(vel).Unit()
	if a.Stance == rules.Out && a.Grounded {
		wind = xy(-float32(a.Facing), 0.1)
	}
	for i := 1; i < len(a.scarf); i++ {
		flutter := paint.Polar(0.38*wave(now, 2.1, -0.95*float32(i)+float32(a.team)), link)
		a.scarf[i] = a.scarf[i].Mix(a.scarf[i-1].Add(wind.Turn(flutter)), closing(42, dt))
	}
}

const layers = 3

// layer puts the fallen behind and attackers in front.
func (a *actor) layer() int {
	switch a.Stance {
	case rules.Out:
		return 0
	case rules.Attacking:
		return 2
	}
	return 1
}
