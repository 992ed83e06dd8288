package rules

import (
	"iter"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

const (
	dazeTicks = 140
	parryStop = 20

	// From this many hits on, each hit of a combo stuns for less, so that no
	// loop of moves holds a victim for good. An ultimate is exempt.
	freshHits = 3
	stunDecay = 8

	// Meter gained for each 100 of damage.
	meterDealt, meterTaken = 80, 55
)

// Swipe is one place where a fighter's own move hits.
type Swipe struct {
	Area   Box
	origin fixed.Num // if the area lies on both sides of this, it knocks outward
	facing Side
}

// SwipeAt returns the swipe of a reach that is written for facing right at the origin.
func SwipeAt(reach Box, pos fixed.Vec, facing Side) Swipe {
	return Swipe{reach.At(pos, facing), pos.X, facing}
}

// Knocks returns the way that the swipe sends a victim who stands at x.
func (w Swipe) Knocks(x fixed.Num) Side {
	if w.Area.Min.X < w.origin && w.origin < w.Area.Max.X {
		return w.facing.Toward(x - w.origin)
	}
	return w.facing
}

func (shot *Shot) swipe(owner *Fighter) Swipe {
	swipe := Swipe{shot.Area(owner), shot.Pos.X, shot.Facing}
	if shot.Vel.X != 0 {
		swipe.origin = fixed.Min // a missile knocks the way that it flies
	}
	return swipe
}

// Swipes yields where a seat's own move hits on this tick: around the fighter or
// its ball, and around whatever repeats its blows.
func (s *State) Swipes(seat sim.Seat) iter.Seq[Swipe] { return s.Fighters[seat].swipes(&s.Shots[seat]) }

func (f *Fighter) swipes(shots *[MaxShots]Shot) iter.Seq[Swipe] {
	return func(yield func(Swipe) bool) {
		move := f.Move()
		switch {
		case !f.Active() || !move.melee():
			return
		case move.Ball.Speed > 0:
			yield(Swipe{move.Reach.At(f.Ball.Pos, f.Facing), f.Pos.X, f.Facing.Toward(f.Ball.Pos.X - f.Pos.X)})
			return
		case !yield(SwipeAt(move.Reach, f.Pos, f.Facing)):
			return
		case f.Ball.Park > 0 && !yield(SwipeAt(parkedReach, f.Ball.Pos, f.Facing)):
			return
		}
		for i := range shots {
			if clone := &shots[i]; clone.isClone(f) && !yield(SwipeAt(move.Reach, clone.Pos, clone.Facing)) {
				return
			}
		}
	}
}

// blow is a sum of hits. Sums and maximums do not depend on the attackers' order.
type blow struct {
	damage, guard int32
	stun, stop    uint8
	chill         uint16
	knock         fixed.Vec
	by            sim.SeatSet
	hits          uint8
	relentless    bool // its stun does not decay
}

func (b *blow) add(hit Hit, toward Side) {
	b.hits++
	b.damage += int32(hit.Damage)
	b.guard += int32(hit.Guard)
	b.stun, b.stop, b.chill = max(b.stun, hit.Stun), max(b.stop, hit.Stop), max(b.chill, hit.Chill)
	b.knock = b.knock.Add(toward.mirror(hit.Knock))
}

// clash is all that the attacks of one tick come to, by seat.
type clash struct {
	*State
	t *tick

	landed, blocked [MaxFighters]blow
	healed, metered [MaxFighters]int32
	parried         sim.SeatSet
	popped          [MaxFighters]uint16 // a bit for each shot
}

// strike finds every hit before it applies any, so simultaneous hits trade.
func (s *State) strike(t *tick) {
	c := clash{State: s, t: t}
	for seat := range s.Seats().All() {
		f := &s.Fighters[seat]
		for swipe := range s.Swipes(seat) {
			if victims := c.sweep(seat, f.Slot, f.Charge, swipe, f.Struck); victims != 0 {
				f.Struck |= victims
				f.Stop = max(f.Stop, f.Move().Hit.Stop)
			}
		}
		for i := range s.Shots[seat] {
			if shot := &s.Shots[seat][i]; shot.Dangerous(f) {
				c.shoot(seat, shot)
			}
		}
	}
	c.lightning()
	if s.Mode.Table().Waves {
		c.fightHorde()
	}
	for seat := range s.Seats().All() {
		c.apply(seat)
	}
	// Health goes last, since it decides whom a riposte turns to.
	for seat := range s.Seats().All() {
		s.Fighters[seat].heal(c.healed[seat] - c.landed[seat].damage)
	}
}

func (c *clash) shoot(seat sim.Seat, shot *Shot) {
	owner := &c.Fighters[seat]
	victims := c.sweep(seat, shot.Slot, shot.Charge, shot.swipe(owner), shot.Struck)
	shot.Struck |= victims
	if victims != 0 && !shot.Move(owner).Shot.Pierces {
		shot.burst()
	}
}

// sweep hits the foes and clones in an area, and returns the foes.
func (c *clash) sweep(by sim.Seat, slot Slot, charge uint8, swipe Swipe, spared sim.SeatSet) (victims sim.SeatSet) {
	for seat := range c.foes(by).All() {
		f := &c.Fighters[seat]
		for i := range c.Shots[seat] {
			if clone := &c.Shots[seat][i]; clone.isClone(f) && swipe.Area.Overlaps(clone.Area(f)) {
				c.popped[seat] |= 1 << i
				c.t.Emit(Effect{Kind: Popped, Seat: seat, By: by})
			}
		}
		if spared.Has(seat) || f.Intangible() || !swipe.Area.Overlaps(f.Body()) {
			continue
		}
		victims |= 1 << seat
		c.land(by, seat, slot, c.tuned(by, c.Fighters[by].Hero.Table().Moves[slot].charged(charge)), swipe.Knocks(f.Pos.X))
	}
	return victims
}

// tuned returns a seat's hit as the mode, the mutation and the moment make it.
func (s *State) tuned(by sim.Seat, hit Hit) Hit {
	tuning := s.Tuning(by)
	more := tuning.Damage
	if s.Fighters[by].Boost > 0 {
		more += boostDamage
	}
	if s.Overtime > 0 {
		more += suddenDeathDamage
	}
	hit.Damage += int16(more.Of(int32(hit.Damage)))
	hit.Knock = fixed.Vec{X: tuning.Knock.raise(hit.Knock.X), Y: tuning.Knock.raise(hit.Knock.Y)}
	return hit
}

// land adds one attack to its victim's blows.
func (c *clash) land(by, seat sim.Seat, slot Slot, hit Hit, toward Side) {
	f, effect := &c.Fighters[seat], Effect{Kind: Struck, Seat: seat, By: by, Slot: slot}
	hit.Damage -= int16(c.Tuning(seat).Armour.Of(int32(hit.Damage)))
	switch damage := int32(hit.Damage); {
	case f.Stops(hit) && f.Stance != Blocking:
		effect.Kind = Parried
		c.parried |= 1 << seat
		c.Figures[seat].Blocks++
	case f.Stops(hit):
		effect.Kind = Blocked
		c.blocked[seat].add(hit, toward)
		c.blocked[seat].by |= 1 << by
		c.Figures[seat].Blocks++
	default:
		b, tuning := &c.landed[seat], c.Tuning(by)
		b.add(hit, toward)
		b.by |= 1 << by
		if slot.ultimate() {
			b.relentless = true
		} else {
			c.metered[by] += damage * meterDealt / 100
		}
		c.metered[seat] += damage * meterTaken / 100
		c.healed[by] += (tuning.Steal - tuning.Thorns).Of(damage)
		c.Figures[by].Hits++
		c.Figures[by].Dealt += uint32(damage)
	}
	c.t.Emit(effect)
}

func (c *clash) apply(seat sim.Seat) {
	f := &c.Fighters[seat]
	for i := range c.Shots[seat] {
		if c.popped[seat]>>i&1 != 0 {
			c.Shots[seat][i].burst()
		}
	}
	if c.parried.Has(seat) {
		c.attack(seat, f.Move().Next, c.t)
		f.Stop = parryStop
	}
	if b := &c.blocked[seat]; b.hits > 0 {
		c.absorb(seat, b)
	}
	if b := &c.landed[seat]; b.hits > 0 {
		c.suffer(seat, b)
	}
	if c.Overtime > 0 {
		c.healed[seat] = min(c.healed[seat], 0)
	}
	c.Figures[seat].Taken += uint32(c.landed[seat].damage)
	c.charge(seat, c.metered[seat]+c.Tuning(seat).Meter.Of(c.metered[seat]), c.t)
}

// charge adds to a seat's meter.
func (s *State) charge(seat sim.Seat, amount int32, t *tick) {
	f := &s.Fighters[seat]
	before := f.Meter
	f.Meter = int16(min(int32(before)+amount, MaxMeter))
	if before < MaxMeter && f.Meter == MaxMeter && !f.Hero.Boss() {
		t.Emit(Effect{Kind: Readied, Seat: seat})
	}
}

// absorb takes a blow on the guard, which covers both sides.
func (c *clash) absorb(seat sim.Seat, b *blow) {
	f := &c.Fighters[seat]
	f.Guard = int16(max(int32(f.Guard)-b.guard, 0))
	f.Stun, f.Stop = b.stun/2, max(f.Stop, b.stop)
	f.Vel = speedLimit.Clamp(fixed.Vec{X: b.knock.X * 3 / 4})
	if f.Guard == 0 {
		f.enter(Dazed)
		f.Stun, f.GuardRest = dazeTicks, 0
		c.t.Emit(Effect{Kind: GuardBroken, Seat: seat, By: b.by.First()})
	}
}

// suffer takes a blow on the body.
func (c *clash) suffer(seat sim.Seat, b *blow) {
	f := &c.Fighters[seat]
	if b.by != 0 {
		f.LastHit = b.by
	}
	if f.Armoured() {
		c.noteCombo(b.by, 1)
		return
	}
	stale := max(int(f.Combo)+1-freshHits, 0)
	if b.relentless {
		stale = 0
	}
	f.enter(Stunned)
	f.Stun = uint8(max(int(b.stun)-stale*stunDecay, 1))
	f.Stop, f.Chill = max(f.Stop, b.stop), max(f.Chill, b.chill)
	f.Combo = max(f.Combo, f.Combo+b.hits)
	// A jump comes back, so that being hit off a cliff is not the end.
	f.Vel, f.Rising, f.Coyote, f.AirJumps = speedLimit.Clamp(b.knock), false, 0, 0
	f.Facing = f.Facing.Toward(-b.knock.X)
	c.noteCombo(b.by, f.Combo)
}

func (c *clash) noteCombo(attackers sim.SeatSet, hits uint8) {
	for by := range attackers.All() {
		c.Figures[by].BestCombo = max(c.Figures[by].BestCombo, hits)
	}
}
