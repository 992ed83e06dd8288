package rules

import "github.com/retick/retick/sim"

// Effect says what happened to whom. It holds no position, so it stays the same
// effect when a rollback nudges the fighters: look the place up in the state.
type Effect struct {
	Kind EffectKind
	Seat sim.Seat // the fighter that it happened to
	By   sim.Seat // the attacker, for Struck, Blocked, Parried, GuardBroken, Clashed and Popped
	Slot Slot     // the move, where there is one

	// For the kinds that involve a monster: its place in Horde.Mobs, and its row.
	Mob     uint8
	Monster MonsterID
}

// EffectKind is the kind of an [Effect].
type EffectKind uint8

const (
	Jumped EffectKind = iota
	AirJumped
	Landed
	Dodged
	Swung
	Charged // a held attack reached full power
	Fired
	Struck
	Blocked
	GuardBroken
	KnockedOut
	Clashed         // Seat's shot and By's destroyed each other
	Parried         // Seat's counter caught By's attack
	Erupted         // a shot that was announced began to hit
	Popped          // By destroyed a clone of Seat's
	Swapped         // with a clone
	Readied         // the meter filled
	Unleashed       // an ultimate began
	Boosted         // by the loss of a partner
	Enraged         // a boss entered its next phase
	Fell            // off a cliff
	Shocked         // by lightning
	Burned          // by the closing fire
	Revived         // or came into a wave that had begun
	MonsterStruck   // by Seat; one effect stands for all that a blow hits at once
	MonsterSlain    // likewise
	MonsterAttacked // its wind-up against Seat ended

	Chose // in a draft, or an upgrade
	HazardWarned
	HazardBegan
	MutationAnnounced
	Mutated
	NightFell
	RoundBegan
	FightBegan
	SuddenDeathBegan
	RoundEnded
	MatchEnded
	RematchAsked
	EffectKinds // the number of kinds
)

// Placed reports whether effects of the kind happen to a fighter, and so
// somewhere on the stage.
func (k EffectKind) Placed() bool { return k < Chose }
