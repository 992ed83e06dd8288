package rules

import (
	"cmp"

	"github.com/retick/retick/sim"
)

// UpgradeID is a row of the table of upgrades.
type UpgradeID uint8

const (
	Upgrades = UpgradeID(len(upgrades)) // the number of rows
	MaxRank  = 4                        // how often one can be taken
	Offered  = 3                        // to each hero, between two waves

	// UpgradeTicks is the time for the choice. No press counts in its first
	// browseTicks, since a player may still be striking at the last wave.
	UpgradeTicks = 15 * TickRate
	browseTicks  = TickRate / 2
)

// Table returns the upgrade's row, which must not be changed.
func (id UpgradeID) Table() *Upgrade { return &upgrades[id] }

// Upgrade is a tuning that one hero keeps for the rest of a match. Its ranks add up.
type Upgrade struct {
	Name, About string
	Tuning
}

var upgrades = [...]Upgrade{
	{"Might", "25% more damage", Tuning{Damage: 25}},
	{"Plating", "15% less damage taken", Tuning{Armour: 15}},
	{"Haste", "Run faster, jump again", Tuning{Speed: 15, AirJumps: 1}},
	{"Leech", "Hits steal health", Tuning{Steal: 5}},
	{"Mending", "8 health a second", Tuning{Regen: 8}},
	{"Quickdraw", "Skills return sooner", Tuning{Recharge: 1}},
	{"Overcharge", "The meter fills by itself", Tuning{Trickle: 40}},
	{"Sledge", "Hit harder and farther", Tuning{Damage: 15, Knock: 30}},
}

// tunings returns what the upgrades come to for each hero, and how strong the boss is.
func (s *State) tunings() (all [MaxParty + 1]Tuning) {
	for seat := range s.Party.Members {
		for id, rank := range s.Party.Members[seat].Ranks {
			for range rank {
				all[seat].add(&upgrades[id].Tuning)
			}
		}
	}
	if s.BossWave() {
		// A boss's health is made for a raid. Its armour makes that last as long for any party.
		visit := Percent(s.Round / BossEvery)
		strength := 10 + 15*Percent(s.party().Len()) + 20*visit
		all[bossSeat] = Tuning{Armour: 100 - 100*100/strength, Damage: 25 * (visit - 1)}
	}
	return all
}

// wanted returns a bit for each upgrade that a hero can still take.
func (m *Member) wanted() (set uint16) {
	for id, rank := range m.Ranks {
		if rank < MaxRank {
			set |= 1 << id
		}
	}
	return set
}

// catchUp gives a hero a random upgrade for each break that it has missed.
func (s *State) catchUp(seat sim.Seat) {
	m, missed := &s.Party.Members[seat], int(s.Round)-1
	for _, rank := range m.Ranks {
		missed -= int(rank)
	}
	for ; missed > 0 && m.wanted() != 0; missed-- {
		m.Ranks[AnyOf(m.wanted(), &s.RNG)]++
	}
}

// Choosing returns the seats that have yet to take an upgrade.
func (s *State) Choosing() sim.SeatSet {
	if s.Phase != PhaseUpgrade {
		return 0
	}
	return s.party() &^ s.Party.Chosen
}

func (s *State) offerUpgrades() {
	s.enter(PhaseUpgrade)
	s.Party.Chosen = 0
	for seat := range s.party().All() {
		m := &s.Party.Members[seat]
		m.Cursor = Offered / 2
		var offered uint16
		for i := range m.Offers {
			m.Offers[i] = UpgradeID(AnyOf(cmp.Or(m.wanted()&^offered, (1<<Upgrades-1)&^offered), &s.RNG))
			offered |= 1 << m.Offers[i]
		}
	}
}

// chooseUpgrades reads the fight's own buttons, so the choice works on every device and shows
// in a replay. When time is up, a player gets what they point at.
func (s *State) chooseUpgrades(inputs *[MaxFighters]Input, t *tick) {
	for seat := range s.Choosing().All() {
		m := &s.Party.Members[seat]
		pressed := inputs[seat] &^ m.Held
		m.Held = inputs[seat]
		if s.PhaseAge < browseTicks {
			continue
		}
		m.Cursor = uint8(min(max(int(m.Cursor)+int(pressed.steer()), 0), Offered-1))
		if pressed.Has(Light|Jump) || s.PhaseAge >= UpgradeTicks {
			rank := &m.Ranks[m.Offers[m.Cursor]]
			*rank = min(*rank+1, MaxRank)
			s.Party.Chosen |= 1 << seat
			s.Party.Tunings = s.tunings()
			t.Emit(Effect{Kind: Chose, Seat: seat})
		}
	}
	if s.Choosing() == 0 {
		s.beginRound()
	}
}
