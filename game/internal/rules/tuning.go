package rules

import (
	"math/bits"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// Percent is a change of a quantity. 0 leaves it as it is.
type Percent int16

// Of returns so many hundredths of n.
func (p Percent) Of(n int32) int32 { return n * int32(p) / 100 }

func (p Percent) raise(n fixed.Num) fixed.Num {
	if p == 0 {
		return n
	}
	return n.Scale(100+int32(p), 100)
}

// Tuning bends the rules. The zero value is the plain game.
type Tuning struct {
	Speed, Gravity, Grip Percent
	Damage, Knock, Meter Percent
	Steal, Thorns        Percent // of a hit's damage, that its attacker gains or loses
	Armour               Percent // of a hit's damage, that its victim is spared
	Regen, Trickle       int16   // health and meter a second
	Recharge             uint16  // extra ticks that a cooldown loses in each
	AirJumps             uint8
	NoCooldowns, NoGuard bool
}

// add adds another tuning's quantities.
func (t *Tuning) add(u *Tuning) {
	t.Speed, t.Gravity, t.Grip = t.Speed+u.Speed, t.Gravity+u.Gravity, t.Grip+u.Grip
	t.Damage, t.Knock, t.Meter = t.Damage+u.Damage, t.Knock+u.Knock, t.Meter+u.Meter
	t.Steal, t.Thorns, t.Armour = t.Steal+u.Steal, t.Thorns+u.Thorns, t.Armour+u.Armour
	t.Regen, t.Trickle, t.Recharge, t.AirJumps = t.Regen+u.Regen, t.Trickle+u.Trickle, t.Recharge+u.Recharge, t.AirJumps+u.AirJumps
}

// Tuning returns what holds for a seat: the mutation's tuning, or with none, the mode's.
// In waves each seat has its own.
func (s *State) Tuning(seat sim.Seat) *Tuning {
	mode := s.Mode.Table()
	if mode.Waves {
		return &s.Party.Tunings[seat]
	}
	if s.Chaos.Now != NoMutation {
		return &s.Chaos.Now.Table().Tuning
	}
	return &mode.Tuning
}

// MutationID is a row of the table of mutations.
type MutationID uint8

// NoMutation is the first row, and Mutations the number of rows.
const (
	NoMutation MutationID = 0
	Mutations             = MutationID(len(mutations))
)

// Table returns the mutation's row, which must not be changed.
func (id MutationID) Table() *Mutation { return &mutations[id] }

// Mutation is a tuning that holds for a while.
type Mutation struct {
	Name, About string
	Tuning
}

var mutations = [...]Mutation{
	{},
	{"Haste", "Everyone runs faster", Tuning{Speed: 55}},
	{"Moon gravity", "Jumps go high and hang", Tuning{Gravity: -55}},
	{"Lead boots", "Jumps are low and steps are slow", Tuning{Gravity: 55, Speed: -20}},
	{"Home run", "Hits send you flying", Tuning{Knock: 130}},
	{"Vampires", "Hits steal health", Tuning{Steal: 70}},
	{"Glass jaw", "Hits do double damage", Tuning{Damage: 100}},
	{"Black ice", "No one can stop", Tuning{Grip: -85}},
	{"Overcharge", "Meters fill by themselves", Tuning{Trickle: 200}},
	{"Quickdraw", "Skills come back four times as fast", Tuning{Recharge: 3}},
	{"Wings", "Three more jumps in the air", Tuning{AirJumps: 3}},
	{"No guard", "No one can block", Tuning{NoGuard: true}},
	{"Thorns", "Hits hurt the attacker too", Tuning{Thorns: 40}},
	{"Second wind", "Health comes back", Tuning{Regen: 24}},
}

// MutationTicks is how long a mutation holds, and AnnounceTicks how long before
// its start it is announced.
const (
	MutationTicks = 15 * TickRate
	AnnounceTicks = 2 * TickRate
)

// Chaos is the state of a mode that mutates. Its clock runs only in the fight.
type Chaos struct {
	Now, Next MutationID // Next is set while it is announced
	Left      uint16     // ticks until it takes over
	Seen      uint16     // a bit for each that has come; none comes twice before all have
}

func (s *State) mutate(t *tick) {
	c := &s.Chaos
	if !s.Mode.Table().Mutates {
		return
	}
	countDown(&c.Left)
	if c.Left <= AnnounceTicks && c.Next == NoMutation {
		const all = 1<<Mutations - 2
		if c.Seen&all == all {
			c.Seen = 1 << c.Now
		}
		c.Next = MutationID(AnyOf(all&^c.Seen, &s.RNG))
		c.Seen |= 1 << c.Next
		t.Emit(Effect{Kind: MutationAnnounced})
	}
	if c.Left == 0 {
		c.Now, c.Next, c.Left = c.Next, NoMutation, MutationTicks
		t.Emit(Effect{Kind: Mutated})
	}
}

// AnyOf draws the number of a bit from a set that is not empty.
func AnyOf(set uint16, r *rng.Source) uint8 {
	for range r.IntN(bits.OnesCount16(set)) {
		set &= set - 1
	}
	return uint8(bits.TrailingZeros16(set))
}
