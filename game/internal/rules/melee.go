package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

const (
	// tallied is a seat that a match of waves lacks. Whatever begins an attack clears that
	// attack's Struck, so without this bit its entry in Horde.Struck is an earlier attack's.
	tallied sim.SeatSet = 1 << (MaxFighters - 1)

	// Only so many victims of one blow fill the meter and give health, or a crowd would be a gift.
	paidVictims = 2

	mercyTicks = 24 // after a monster's blow has worn off, so that a crowd cannot hold a hero down
)

// fightHorde adds the blows between heroes and monsters. The heroes strike first, so a
// monster that is hit as its own blow falls does no harm.
func (c *clash) fightHorde() {
	for seat := range c.party().All() {
		f := &c.Fighters[seat]
		countDown(&c.Party.Members[seat].Mercy)
		for swipe := range c.Swipes(seat) {
			spared := c.spared(seat, OwnMove, &f.Struck)
			if first := *spared == (mobSet{}); c.mow(seat, f.Slot, f.Charge, swipe, spared) && first {
				f.Stop = max(f.Stop, f.Move().Hit.Stop/2)
			}
		}
		for i := range c.Shots[seat] {
			shot := &c.Shots[seat][i]
			if shot.Dangerous(f) && c.mow(seat, shot.Slot, shot.Charge, shot.swipe(f), c.spared(seat, i, &shot.Struck)) && !shot.Move(f).Shot.Pierces {
				shot.burst()
			}
		}
	}
	h := &c.Horde
	for i := range h.Mobs[:h.Used] {
		if m := &h.Mobs[i]; m.Present() && m.Stance == Attacking {
			row := m.Kind.Table()
			if age := int(m.Age) - row.Windup; age >= 0 && age < row.Active && row.Bolt.Form == NoShot {
				c.bite(row, m.Elite, SwipeAt(row.Reach, m.Pos, m.Facing), &m.Struck)
			}
		}
	}
	for i := range h.Bolts {
		if b := &h.Bolts[i]; b.Left > 0 && b.Shot().Wait == 0 {
			c.bite(b.Kind.Table(), b.Elite, Swipe{b.Kind.Table().Reach.At(b.Pos, b.Facing), fixed.Min, b.Facing}, &b.Struck)
		}
	}
}

// spared returns the monsters that one of a seat's attacks has hit already.
func (c *clash) spared(seat sim.Seat, source int, struck *sim.SeatSet) *mobSet {
	set := &c.Horde.Struck[seat][source]
	if *struck&tallied == 0 {
		*set, *struck = mobSet{}, *struck|tallied
	}
	return set
}

// mow hits the monsters in an area, and reports whether there were any.
func (c *clash) mow(by sim.Seat, slot Slot, charge uint8, swipe Swipe, spared *mobSet) bool {
	hit, figures := c.tuned(by, c.Fighters[by].Hero.Table().Moves[slot].charged(charge)), &c.Figures[by]
	victims, slain := 0, 0
	for i := range c.Horde.Mobs[:c.Horde.Used] {
		m, bit := &c.Horde.Mobs[i], uint32(1)<<(i%32)
		if !m.open() || spared[i/32]&bit != 0 || !swipe.Area.Overlaps(m.Kind.Table().Body.At(m.Pos, m.Facing)) {
			continue
		}
		spared[i/32] |= bit
		damage := int32(m.suffer(hit, swipe.Knocks(m.Pos.X)))
		figures.Dealt += uint32(damage)
		victims++
		if victims <= paidVictims {
			c.healed[by] += c.Tuning(by).Steal.Of(damage)
			if !slot.ultimate() {
				c.metered[by] += damage * meterDealt / 200
			}
		}
		effect := Effect{Kind: MonsterStruck, Seat: by, By: by, Slot: slot, Mob: uint8(i), Monster: m.Kind}
		if victims == 1 {
			countUp(&figures.Hits)
			c.t.Emit(effect)
		}
		if m.Health == 0 {
			countUp(&figures.Slain)
			slain++
			if slain == 1 {
				effect.Kind = MonsterSlain
				c.t.Emit(effect)
			}
		}
	}
	return victims > 0
}

// suffer takes a hero's blow, and returns the health that it cost.
func (m *Mob) suffer(hit Hit, toward Side) (damage int16) {
	damage = min(hit.Damage, m.Health)
	m.Health -= damage
	m.Hurt, m.Chill = HurtTicks, max(m.Chill, hit.Chill)
	switch {
	case m.Health == 0:
		m.enter(Out)
	case m.Kind.Table().Armoured:
		return damage
	default:
		m.enter(Stunned)
		m.Stun = hit.Stun
	}
	m.Vel, m.Facing = speedLimit.Clamp(toward.mirror(hit.Knock)), -toward
	return damage
}

// bite lands a monster's attack on the heroes in its area. It counts as a blow from the boss's seat.
func (c *clash) bite(row *Monster, elite bool, swipe Swipe, struck *sim.SeatSet) {
	for seat := range (c.party() &^ *struck).All() {
		f, member := &c.Fighters[seat], &c.Party.Members[seat]
		if member.Mercy > 0 || f.Intangible() || !swipe.Area.Overlaps(f.Body()) {
			continue
		}
		hit, more := row.Hit, waveDamage*(Percent(c.Round)-1)
		if elite {
			more += eliteDamage
		}
		if c.Night() {
			more += nightDamage
		}
		hit.Damage += int16(more.Of(int32(hit.Damage)))
		*struck |= 1 << seat
		if !f.Stops(hit) {
			member.Mercy = hit.Stop + hit.Stun + mercyTicks
		}
		c.land(bossSeat, seat, SlotAir, hit, swipe.Knocks(f.Pos.X))
	}
}
