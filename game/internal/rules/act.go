package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// DodgeTicks is the length of a dodge.
const DodgeTicks = 40

const (
	bufferTicks = 16 // how long a press waits for a busy fighter

	dodgeDash     = 26 // the dodge's first ticks, which are fast and intangible
	dodgeCooldown = 90
	dodgeSpeed    = 780 * perSecond

	guardRest     = 90 // ticks from blocking until the guard recovers
	guardRecovery = 2  // a tick
)

// openers says which move a button starts. Of two buttons pressed together, the
// earlier row wins.
var openers = [...]struct {
	button      Input
	ground, air Slot
}{
	{Ultimate, SlotUltimate, SlotUltimate},
	{Skill2, SlotSkill2, SlotSkill2},
	{Skill1, SlotSkill1, SlotSkill1},
	{Heavy, SlotHeavy, SlotHeavy},
	{Light, SlotLight1, SlotAir},
}

// act turns a seat's buttons into a stance and a velocity. It moves no one, so
// every fighter acts on the same positions.
func (s *State) act(seat sim.Seat, in Input, stage *Map, t *tick) {
	f := &s.Fighters[seat]
	pressed := in &^ f.Held & buffered
	f.Held = in
	if pressed != 0 && s.Phase <= PhaseFight {
		f.Queued, f.QueuedFor = pressed, bufferTicks
	}
	// Hit-stop does not age the buffer, or heavy blows would eat presses.
	if f.Stop > 0 {
		return
	}
	if !countDown(&f.QueuedFor) {
		f.Queued = 0
	}
	f.recover(s.Tuning(seat))
	if f.Stance == Attacking {
		s.swing(seat, stage, t)
	} else {
		countUp(&f.Age)
	}
	if f.finished() {
		f.enter(Free)
		f.Combo = 0
	}
	if s.Phase == PhaseFight && (f.Stance == Free || f.Stance == Blocking && f.Stun == 0) {
		s.choose(seat, t)
	}
}

func (f *Fighter) recover(tuning *Tuning) {
	for slot := range f.Cooldowns {
		f.Cooldowns[slot] -= min(f.Cooldowns[slot], 1+tuning.Recharge)
	}
	for _, timer := range [...]*uint16{&f.Chill, &f.Boost, &f.Safe} {
		countDown(timer)
	}
	countDown(&f.DodgeCooldown)
	countDown(&f.Stun)
	if f.Stance == Blocking {
		f.GuardRest = guardRest
	} else if !countDown(&f.GuardRest) {
		f.Guard = min(f.Guard+guardRecovery, MaxGuard)
	}
}

// finished reports whether the fighter's stance has run its course.
func (f *Fighter) finished() bool {
	switch f.Stance {
	case Attacking:
		return f.Age >= f.Move().Length()
	case Blocking:
		return f.Stun == 0 && !(f.Held.Has(Block) && f.Grounded)
	case Dodging:
		return f.Age >= DodgeTicks
	case Stunned, Dazed:
		return f.Stun == 0
	}
	return false
}

// take uses up a buffered press, if there is one.
func (f *Fighter) take(button Input) bool {
	queued := f.Queued.Has(button)
	f.Queued &^= button
	return queued
}

// Ready reports whether a seat's move could start, were the fighter free.
func (s *State) Ready(seat sim.Seat, slot Slot) bool {
	f := &s.Fighters[seat]
	move := &f.Hero.Table().Moves[slot]
	switch {
	case move.Length() == 0 || f.Cooldowns[slot] > 0 || f.Rage < move.Rage || slot == SlotUltimate && f.Meter < MaxMeter:
		return false
	case move.Needs == NeedsClone:
		return s.newestClone(seat) != nil
	}
	return move.Needs != NeedsBallOut || f.Ball.Park > 0
}

// choose begins what a fighter that is able to act has asked for.
func (s *State) choose(seat sim.Seat, t *tick) {
	f := &s.Fighters[seat]
	steer, nimble := f.Held.steer(), !f.Hero.Boss()
	if nimble && f.DodgeCooldown == 0 && f.take(Dodge) {
		f.enter(Dodging)
		f.DodgeCooldown, f.Rising = dodgeCooldown, false
		f.Vel = fixed.Vec{X: -f.Facing.Of(dodgeSpeed)}
		if steer != 0 {
			f.Facing, f.Vel.X = steer, steer.Of(dodgeSpeed)
		}
		t.Emit(Effect{Kind: Dodged, Seat: seat})
		return
	}
	if steer != 0 {
		f.Facing = steer
	}
	s.jump(seat, t)
	for _, opener := range openers {
		slot := opener.air
		if f.Grounded {
			slot = opener.ground
		}
		if f.Queued.Has(opener.button) && s.Ready(seat, slot) {
			f.take(opener.button)
			s.attack(seat, slot, t)
			return
		}
	}
	if nimble && f.Stance == Free && f.Grounded && f.Held.Has(Block) && !s.Tuning(seat).NoGuard {
		f.enter(Blocking)
	}
}

func (s *State) jump(seat sim.Seat, t *tick) {
	f := &s.Fighters[seat]
	hero := f.Hero.Table()
	switch {
	case (f.Grounded || f.Coyote > 0) && f.take(Jump):
		f.Vel.Y = hero.Jump
		t.Emit(Effect{Kind: Jumped, Seat: seat})
	case f.AirJumps < hero.AirJumps+s.Tuning(seat).AirJumps && f.take(Jump):
		f.AirJumps++
		f.Vel.Y = hero.AirJump
		t.Emit(Effect{Kind: AirJumped, Seat: seat})
	default:
		return
	}
	f.enter(Free)
	f.Grounded, f.Rising, f.Coyote = false, true, 0
}

// attack starts a move, toward the held direction or else toward a foe.
func (s *State) attack(seat sim.Seat, slot Slot, t *tick) {
	f := &s.Fighters[seat]
	f.enter(Attacking)
	f.Slot, f.Charge, f.Struck = slot, 0, 0
	if !s.Tuning(seat).NoCooldowns {
		f.Cooldowns[slot] = f.Move().Cooldown
	}
	if slot == SlotUltimate {
		f.Meter = 0
		t.Emit(Effect{Kind: Unleashed, Seat: seat, Slot: slot})
	}
	if steer := f.Held.steer(); steer != 0 {
		f.Facing = steer
	} else {
		f.Facing = s.faceFoe(seat, f.Pos, f.Facing)
	}
}

// faceFoe returns the side of a place on which seat's nearest foe is. A tie goes
// to facing.
func (s *State) faceFoe(seat sim.Seat, pos fixed.Vec, facing Side) Side {
	ahead, behind := fixed.Max, fixed.Max
	see := func(x fixed.Num) {
		if gap := facing.Of(x - pos.X); gap >= 0 {
			ahead = min(ahead, gap)
		} else {
			behind = min(behind, -gap)
		}
	}
	for foe := range s.foes(seat).All() {
		see(s.Fighters[foe].Pos.X)
	}
	if m := s.nearestMob(seat, pos); m != nil {
		see(m.Pos.X)
	}
	if behind < ahead {
		return -facing
	}
	return facing
}

// swing advances a move by one tick.
func (s *State) swing(seat sim.Seat, stage *Map, t *tick) {
	f := &s.Fighters[seat]
	move := f.Move()
	if f.Age == move.HoldAt && f.Held.Has(move.Hold) && f.Charge < move.Charge {
		f.Charge++
		if f.Charge == move.Charge {
			t.Emit(Effect{Kind: Charged, Seat: seat, Slot: f.Slot})
		}
		return
	}
	countUp(&f.Age)
	spent := move.Startup + move.Active
	if f.Age == spent && move.Dash != (fixed.Vec{}) {
		f.Vel = f.Vel.Mul(fixed.One / 3)
	}
	switch {
	case f.Age == move.Startup:
		if f.Grounded {
			f.Vel.X = f.Facing.Of(move.Lunge)
		}
		kind := Swung
		if move.Shot.Form != NoShot {
			kind = Fired
			s.fire(seat, stage)
		}
		t.Emit(Effect{Kind: kind, Seat: seat, Slot: f.Slot})
	case f.Age >= spent && (move.Flows || f.take(move.Chain)):
		s.attack(seat, move.Next, t)
	case move.Rehit > 0 && f.Active() && (f.Age-move.Startup)%move.Rehit == 0:
		f.Struck = 0
	}
}
