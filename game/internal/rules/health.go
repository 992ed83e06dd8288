package rules

import "github.com/retick/retick/sim"

const (
	knockOutStop = 36

	boostDamage, boostSpeed Percent = 30, 25

	// Sudden death adds to every hit, and drains a full bar in drainTicks.
	suddenDeathDamage Percent = 100
	drainTicks                = 20 * TickRate

	fallDamage = 200
	safeTicks  = 120
)

// drainAndRegen applies what changes health and meter with no attacker.
func (s *State) drainAndRegen(t *tick) {
	stage := s.Map.Table()
	for seat := range s.Seats().All() {
		f := &s.Fighters[seat]
		if n, full := int32(s.Overtime), int32(f.Hero.Table().Health); n > 0 {
			// Equal shares of health run out on the same tick, for any hero.
			f.heal(full*(n-1)/drainTicks - full*n/drainTicks)
		} else if s.Time%(TickRate/4) == 0 && f.Health > 0 && f.Stance != Stunned {
			tuning := s.Tuning(seat)
			f.heal(int32(tuning.Regen / 4))
			s.charge(seat, int32(tuning.Trickle/4), t)
		}
		if stage.Cliff() && f.Pos.Y == stage.Bounds.Min.Y && f.Stance != Out {
			s.fall(seat, t)
		}
	}
}

// fall hurts a fighter that has gone over a cliff, and drops it in again.
func (s *State) fall(seat sim.Seat, t *tick) {
	f := &s.Fighters[seat]
	f.heal(-fallDamage)
	s.Figures[seat].Taken += fallDamage
	s.Figures[seat].Falls++
	t.Emit(Effect{Kind: Fell, Seat: seat})
	if f.Health > 0 {
		f.enter(Free)
		f.Pos, f.Vel = s.spawn(seat), velocity(0, 0)
		if s.Mode.Table().Closes {
			f.Pos.X = s.Refuge
		}
		f.Pos.Y, f.Safe, f.Combo = s.Map.Table().Bounds.Max.Y/2, safeTicks, 0
	}
}

// applyHealth knocks out each fighter that the tick has left with no health, and moves a boss to its next phase.
func (s *State) applyHealth(t *tick) {
	for seat := range s.Seats().All() {
		f := &s.Fighters[seat]
		full := int32(f.Hero.Table().Health)
		switch {
		case f.Stance == Out:
		case f.Health == 0:
			s.knockOut(seat, t)
			if mode := s.Mode.Table(); mode.FreeForAll() {
				s.rank(1<<seat, s.Standing().Len()+1)
			} else if mode.Waves {
				countUp(&s.Figures[seat].Downs)
			}
		case f.Hero.Boss() && int32(f.Rage) < (full-int32(f.Health))*BossPhases/full:
			s.enrage(seat, t)
		}
	}
}

func (s *State) enrage(seat sim.Seat, t *tick) {
	f := &s.Fighters[seat]
	f.Rage++
	f.Cooldowns, f.Meter = [Slots]uint16{}, MaxMeter
	s.attack(seat, SlotRoar, t)
	t.Emit(Effect{Kind: Enraged, Seat: seat})
}

func (s *State) knockOut(seat sim.Seat, t *tick) {
	f := &s.Fighters[seat]
	f.enter(Out)
	f.Stop, f.Vel, f.Boost, f.Chill = knockOutStop, f.Facing.mirror(velocity(-520, 640)), 0, 0
	for by := range (f.LastHit & s.Seats()).All() {
		s.Figures[by].KnockOuts++
	}
	for i := range s.Shots[seat] {
		if clone := &s.Shots[seat][i]; clone.isClone(f) {
			clone.burst()
		}
	}
	t.Emit(Effect{Kind: KnockedOut, Seat: seat})
	if boost := s.Mode.Table().Boost; boost > 0 {
		for partner := range s.standing(s.Team(seat)).All() {
			s.Fighters[partner].Boost = boost
			t.Emit(Effect{Kind: Boosted, Seat: partner})
		}
	}
}
