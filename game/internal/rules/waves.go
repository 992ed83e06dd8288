package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// Limits of a match of waves.
const (
	MaxParty     = 4
	MaxFirstWave = 20
	BossEvery    = 5

	bossSeat sim.Seat = MaxParty
)

// A day is light, then dusk, then night, then dawn. It passes only during the fights.
const (
	dayTicks      = 90 * TickRate
	duskAt        = 46 * TickRate
	twilightTicks = 5 * TickRate
	nightAt       = duskAt + twilightTicks
	dawnAt        = dayTicks - twilightTicks
)

// ReviveTicks is how long a partner must stay by a fallen hero.
const ReviveTicks = 2 * TickRate

const (
	reviveReach = 130 * fixed.One

	// Shares of full health: what a break between waves restores, and what the fallen return with.
	restHealth, returnHealth Percent = 30, 50

	arrivalTicks = 7 * TickRate // a wave's monsters set out over this time, if there is room
)

// Party is the heroes' side of a match of waves.
type Party struct {
	Members [MaxParty]Member
	Chosen  sim.SeatSet // who has taken an upgrade in this break
	// Invariant: these are what State.tunings returns. They are read many times a tick.
	Tunings [MaxParty + 1]Tuning
}

// Member is what a seat has besides its fighter.
type Member struct {
	Ranks  [Upgrades]uint8
	Offers [Offered]UpgradeID
	Cursor uint8 // in Offers
	Held   Input // on the last tick of the choice

	Revival uint16 // ticks that partners have spent on it since it fell
	Mercy   uint8  // ticks for which monsters cannot hit it again
}

// musters says what waves are made of: from which wave a kind comes, and how common it is then.
var musters = [Monsters]struct {
	from   uint8
	weight int
}{
	Mossling: {1, 20}, Gloomwing: {2, 5}, Spitter: {3, 3}, Tusker: {4, 3}, Lurker: {6, 3}, Cairn: {7, 1}, Stormeye: {8, 2},
}

// BossWave reports whether the present wave has a boss.
func (s *State) BossWave() bool { return s.Round > 0 && s.Round%BossEvery == 0 }

// party returns the heroes that take part in a match of waves.
func (s *State) party() sim.SeatSet { return s.OnStage() &^ (1 << bossSeat) }

// Downed returns the heroes that wait to be revived. Only waves have any.
func (s *State) Downed() sim.SeatSet {
	if !s.Mode.Table().Waves {
		return 0
	}
	return s.party() &^ s.Standing()
}

// share returns what one hero adds to the present wave. The wave has one share more than heroes.
func (s *State) share() uint16 {
	n := uint16(s.Round)
	share := 2 + 2*n + n*n/4
	if s.BossWave() {
		return share / 2
	}
	return share
}

// Night reports whether the monsters are at their strongest.
func (s *State) Night() bool {
	hour := s.Fought() % dayTicks
	return s.Mode.Table().Waves && hour >= nightAt && hour < dawnAt
}

// Dusk returns the ticks since night began to fall, which are below 0 until it has.
func (s *State) Dusk() int32 { return s.Fought()%dayTicks - duskAt }

// Darkness goes from 0 by day to 1 at night.
func (s *State) Darkness() fixed.Num {
	if !s.Mode.Table().Waves {
		return 0
	}
	return fixed.Ratio(min(s.Dusk(), dayTicks-duskAt-s.Dusk()), twilightTicks).Clamp(0, fixed.One)
}

// beginWave musters the party anew, and rests it. The clock runs on from the last wave.
func (s *State) beginWave() {
	before, veterans, clock := s.Fighters, s.party(), s.Clock
	s.takePlaces()
	if s.Round == 0 {
		s.Round, veterans = s.Skipped, 0
	} else {
		s.Clock = clock
	}
	countUp(&s.Round)
	for seat := range s.party().All() {
		f, m := &s.Fighters[seat], &s.Party.Members[seat]
		if full := int32(f.Health); veterans.Has(seat) {
			f.heal(max(int32(before[seat].Health)+restHealth.Of(full), returnHealth.Of(full)) - full)
		}
		m.Revival, m.Mercy = 0, 0
		s.catchUp(seat)
	}
	s.Horde = Horde{Size: s.share() * uint16(s.party().Len()+1)}
	if s.BossWave() {
		// The bosses take turns.
		boss := &s.Draft.Lineups[bossSeat][0]
		*boss = Heroes + (*boss+1)%(Characters-Heroes)
		s.Fighters[bossSeat] = s.newFighter(bossSeat)
		s.Vacant &^= 1 << bossSeat
	}
	s.Party.Tunings = s.tunings()
}

// runWave lets newcomers in, revives the fallen and sends monsters.
func (s *State) runWave(t *tick) {
	for seat := range (s.Vacant &^ s.Absent &^ (1 << bossSeat)).All() {
		s.admit(seat, t)
	}
	standing := s.standing(0)
	for seat := range s.Downed().All() {
		s.revive(seat, standing, t)
	}
	if s.Dusk() == 0 {
		t.Emit(Effect{Kind: NightFell})
	}
	h := &s.Horde
	if h.Sent < h.Size && uint32(h.Sent)*arrivalTicks <= uint32(s.PhaseAge)*uint32(h.Size) && s.sendMob() {
		h.Sent++
	}
}

// admit drops the hero of a player who has just come into the wave, which grows by a share.
func (s *State) admit(seat sim.Seat, t *tick) {
	f := &s.Fighters[seat]
	*f = s.newFighter(seat)
	f.Pos.Y, f.Grounded, f.Safe = s.Map.Table().Bounds.Max.Y/2, false, 2*safeTicks
	s.Vacant &^= 1 << seat
	s.Horde.Size += s.share()
	s.catchUp(seat)
	s.Party.Tunings = s.tunings()
	t.Emit(Effect{Kind: Revived, Seat: seat})
}

func (f *Fighter) reachedBy(partner *Fighter) bool {
	gap := partner.Pos.Sub(f.Pos)
	return gap.X.Abs() < reviveReach && gap.Y.Abs() < reviveReach
}

// revive counts the time that partners spend by a fallen hero. They may fight meanwhile.
func (s *State) revive(seat sim.Seat, standing sim.SeatSet, t *tick) {
	f, m := &s.Fighters[seat], &s.Party.Members[seat]
	if stage := s.Map.Table(); stage.Cliff() && f.Pos.Y == stage.Bounds.Min.Y { // where no one could reach it
		f.Pos, f.Vel = s.spawn(seat), fixed.Vec{}
	}
	var helpers sim.SeatSet
	for partner := range standing.All() {
		if p := &s.Fighters[partner]; f.reachedBy(p) && p.Stance != Stunned {
			helpers |= 1 << partner
		}
	}
	if helpers == 0 {
		countDown(&m.Revival)
		return
	}
	countUp(&m.Revival)
	if m.Revival < ReviveTicks {
		return
	}
	f.enter(Free)
	f.heal(returnHealth.Of(int32(f.Hero.Table().Health)))
	f.Safe, f.Combo, m.Revival = safeTicks, 0, 0
	for partner := range helpers.All() {
		countUp(&s.Figures[partner].Revives)
	}
	t.Emit(Effect{Kind: Revived, Seat: seat})
}

// waveWinner gives a wave to the monsters by a wipe, and to the party once it has slain
// them all or outlasted the clock.
func (s *State) waveWinner() (winner Team, over bool) {
	if s.standing(0) == 0 {
		return 1, true
	}
	return 0, s.Clock == 0 || s.standing(1) == 0 && s.Horde.Remaining() == 0
}
