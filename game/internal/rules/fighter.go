package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// A full guard and a full meter.
const (
	MaxGuard = 1000
	MaxMeter = 1000
)

// Stance is what a fighter is doing.
type Stance uint8

// The stances. Only a free fighter runs, and only a free or blocking one may
// begin something else.
const (
	Free Stance = iota
	Attacking
	Blocking
	Dodging
	Stunned
	Dazed // by a broken guard
	Out
	stances
)

// Fighter is one seat's hero.
type Fighter struct {
	Hero     HeroID
	Pos, Vel fixed.Vec // of the feet
	Facing   Side
	Grounded bool
	Floor    uint8 // the platform that it last stood on
	Rising   bool  // in a jump that releasing the button cuts short
	Coyote   uint8 // ticks in which a jump still counts as from the ground
	AirJumps uint8 // used since landing
	Ball     Ball

	Health, Guard, Meter int16
	GuardRest            uint8 // ticks until the guard recovers
	Rage                 uint8 // a boss's phase, from 0

	// Ticks left of being slowed, of a bereaved partner's boost, and of the
	// safety that follows a fall.
	Chill, Boost, Safe uint16

	Stance  Stance
	Age     uint16      // ticks in the stance, without hit-stop and charging
	Slot    Slot        // the current or latest move
	Charge  uint8       // ticks for which it was held
	Struck  sim.SeatSet // whom it has hit
	Stun    uint8       // ticks until a Stunned, Dazed or Blocking fighter may act
	Stop    uint8       // ticks of hit-stop left
	Combo   uint8       // hits taken without a chance to act
	LastHit sim.SeatSet // who would get the credit for a knock-out

	Cooldowns     [Slots]uint16
	DodgeCooldown uint8

	Held      Input // on the latest tick
	Queued    Input // presses that have not been acted on
	QueuedFor uint8 // ticks until they are forgotten
}

// Move returns the fighter's current or latest move.
func (f *Fighter) Move() *Move { return &f.Hero.Table().Moves[f.Slot] }

// Body returns where the fighter can be hit.
func (f *Fighter) Body() Box { return f.Hero.Table().Body.At(f.Pos, f.Facing) }

// Intangible reports whether attacks and other fighters pass through.
func (f *Fighter) Intangible() bool {
	return f.Stance == Out || f.Safe > 0 || f.Stance == Dodging && f.Age < dodgeDash ||
		f.Stance == Attacking && f.Age < f.Move().Ghost
}

// Active reports whether the fighter's move is past its wind-up and not yet in
// its recovery.
func (f *Fighter) Active() bool {
	move := f.Move()
	return f.Stance == Attacking && f.Age >= move.Startup && f.Age < move.Startup+move.Active
}

// WindingUp reports whether the fighter's move has yet to become active.
func (f *Fighter) WindingUp() bool { return f.Stance == Attacking && f.Age < f.Move().Startup }

// Armoured reports whether a hit would hurt the fighter but not interrupt it.
func (f *Fighter) Armoured() bool {
	return f.Hero.Boss() || f.Move().Armour && (f.WindingUp() || f.Active())
}

// Stops reports whether the fighter would block or parry a hit.
func (f *Fighter) Stops(hit Hit) bool {
	return !hit.Unblockable && (f.Stance == Blocking || f.Active() && f.Move().Parries)
}

// Threat returns all that a move in its wind-up is about to sweep, not counting
// shots.
func (f *Fighter) Threat() (Box, bool) {
	move := f.Move()
	if !f.WindingUp() || !move.melee() || move.Ball.Speed != 0 {
		return Box{}, false
	}
	area := move.Reach
	area.Max.X += max(move.Dash.X, 0) * fixed.Num(move.Active)
	return area.At(f.Pos, f.Facing), true
}

func (f *Fighter) enter(stance Stance) { f.Stance, f.Age = stance, 0 }

// heal changes the health of a fighter that is not out, by an amount of either
// sign.
func (f *Fighter) heal(amount int32) {
	if f.Stance != Out {
		f.Health = int16(min(max(int32(f.Health)+amount, 0), int32(f.Hero.Table().Health)))
	}
}
