package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

const (
	dazeTicks    = 140
	knockOutStop = 36

	// From this many hits on, each hit of a combo stuns for less, so that no
	// loop of moves holds a victim for good.
	freshHits = 3
	stunDecay = 8
)

// blow is all that reaches one fighter in one tick. Sums and maximums do not
// depend on the order of the attackers.
type blow struct {
	Hit
	by       sim.SeatSet
	landed   uint8
	blocking bool
}

// strike finds every hit before it applies any, so simultaneous hits trade.
func (s *State) strike(t *tick) {
	var blows [MaxFighters]blow
	for i := range s.InPlay() {
		seat, f := sim.Seat(i), &s.Fighters[i]
		if reach, ok := f.Reach(); ok {
			victims := s.within(reach, s.foes(seat)&^f.Struck)
			if victims != 0 {
				hit := f.Move().charged(f.Charge)
				s.land(&blows, hit, seat, f.Slot, f.Facing, victims, t)
				f.Struck |= victims
				f.Stop = max(f.Stop, hit.Stop)
			}
		}
		for j := range s.Shots[i] {
			shot := &s.Shots[i][j]
			if shot.Life == 0 {
				continue
			}
			if victims := s.within(shot.reach(f), s.foes(seat)); victims != 0 {
				s.land(&blows, shot.firedBy(f).Hit, seat, shot.Slot, shot.Facing, victims, t)
				shot.burst()
			}
		}
	}
	for i := range s.InPlay() {
		switch b := &blows[i]; {
		case b.by == 0:
		case b.blocking:
			s.absorb(sim.Seat(i), b, t)
		default:
			s.suffer(sim.Seat(i), b, t)
		}
	}
}

// Reach returns where the fighter's own move hits on this tick, if anywhere.
func (f *Fighter) Reach() (Box, bool) {
	move := f.Move()
	if f.Stance != Attacking || move.Shot.Life > 0 || f.Age < move.Startup || f.Age >= move.Startup+move.Active {
		return Box{}, false
	}
	return move.Reach.at(f.Pos, f.Facing), true
}

// charged returns the move's hit after so many ticks of charging.
func (m *Move) charged(ticks uint8) Hit {
	hit := m.Hit
	if m.Charge > 0 {
		share := fixed.Ratio(int32(min(ticks, m.Charge)), int32(m.Charge))
		hit.Damage += int16(fixed.Int(int32(hit.Damage)).Mul(share).Floor())
		hit.Guard += int16(fixed.Int(int32(hit.Guard)).Mul(share).Floor())
		hit.Knock = hit.Knock.Mul(fixed.One + share/2)
	}
	return hit
}

// within returns those of the seats that an attack on area would hit.
func (s *State) within(area Box, seats sim.SeatSet) (hit sim.SeatSet) {
	for seat := range seats.All() {
		if f := &s.Fighters[seat]; !f.Intangible() && area.overlaps(f.Body()) {
			hit |= 1 << seat
		}
	}
	return hit
}

// land adds one attack to its victims' blows.
func (s *State) land(blows *[MaxFighters]blow, hit Hit, by sim.Seat, slot Slot, toward Side, victims sim.SeatSet, t *tick) {
	for seat := range victims.All() {
		b := &blows[seat]
		b.by |= 1 << by
		b.landed++
		b.Damage += hit.Damage
		b.Guard += hit.Guard
		b.Stun, b.Stop = max(b.Stun, hit.Stun), max(b.Stop, hit.Stop)
		b.Knock = b.Knock.Add(fixed.Vec{X: toward.of(hit.Knock.X), Y: hit.Knock.Y})
		b.blocking = s.Fighters[seat].Stance == Blocking
		if b.blocking {
			s.Figures[seat].Blocks++
			t.Emit(Effect{Kind: Blocked, Seat: seat, By: by, Slot: slot})
			continue
		}
		s.Figures[by].Hits++
		s.Figures[by].Dealt += uint32(hit.Damage)
		t.Emit(Effect{Kind: Struck, Seat: seat, By: by, Slot: slot})
	}
}

// absorb takes a blow on the guard, which covers both sides.
func (s *State) absorb(seat sim.Seat, b *blow, t *tick) {
	f := &s.Fighters[seat]
	f.Guard -= b.Guard
	f.Stun, f.Stop = b.Stun/2, max(f.Stop, b.Stop)
	f.Vel = speedLimit.clamp(fixed.Vec{X: b.Knock.X * 3 / 4})
	if f.Guard <= 0 {
		f.enter(Dazed)
		f.Guard, f.Stun, f.GuardRest = 0, dazeTicks, 0
		t.Emit(Effect{Kind: GuardBroken, Seat: seat, By: b.by.First()})
	}
}

// suffer takes a blow on the body.
func (s *State) suffer(seat sim.Seat, b *blow, t *tick) {
	f := &s.Fighters[seat]
	stale := max(int(f.Combo)+1-freshHits, 0)
	f.enter(Stunned)
	f.Stun = uint8(max(int(b.Stun)-stale*stunDecay, 1))
	f.Stop = max(f.Stop, b.Stop)
	f.Combo = max(f.Combo, f.Combo+b.landed)
	f.Health = max(f.Health-b.Damage, 0)
	f.Vel, f.Rising, f.Coyote = speedLimit.clamp(b.Knock), false, 0
	if b.Knock.X != 0 {
		f.Facing = -Side(b.Knock.X.Sign())
	}
	s.Figures[seat].Taken += uint32(b.Damage)
	for by := range b.by.All() {
		s.Figures[by].BestCombo = max(s.Figures[by].BestCombo, f.Combo)
	}
	if f.Health > 0 {
		return
	}
	f.enter(Out)
	f.Stop, f.Vel = knockOutStop, velocity(-f.Facing.of(520), 640)
	for by := range b.by.All() {
		s.Figures[by].KnockOuts++
	}
	t.Emit(Effect{Kind: KnockedOut, Seat: seat})
}
