package rules

import "github.com/retick/retick/sim/fixed"

// HeroID is a row of the table of heroes.
type HeroID uint8

// Table returns the hero's row, which must not be changed.
func (id HeroID) Table() *Hero { return &heroes[id] }

// Hero is a body and a table of moves.
type Hero struct {
	Name     string
	Health   int16
	Body     Box // around the feet
	Run      fixed.Num
	Jump     fixed.Num
	AirJump  fixed.Num
	AirJumps uint8
	Moves    [Slots]Move
}

// Slot is a place in a hero's table of moves.
type Slot uint8

// The slots that every hero fills.
const (
	SlotLight1 Slot = iota
	SlotLight2
	SlotLight3
	SlotAir
	SlotHeavy
	SlotShot
	Slots // the number of slots
)

// openers says which move a button starts. Of two buttons pressed together, the
// earlier row wins.
var openers = [...]struct {
	button      Input
	ground, air Slot
}{
	{Heavy, SlotHeavy, SlotHeavy},
	{Shoot, SlotShot, SlotShot},
	{Light, SlotLight1, SlotAir},
}

// Motion is the gesture that the drawing shows for a move.
type Motion uint8

// The gestures.
const (
	Slash Motion = iota
	Backhand
	Thrust
	Whirl
	Cleave
	Cast
	Motions // the number of gestures
)

// Move is one attack: a wind-up, some ticks in which it hits, and a recovery.
type Move struct {
	Name                      string
	Motion                    Motion
	Startup, Active, Recovery uint16
	Cooldown                  uint8 // from its start until it may start again

	// While Hold is held, the wind-up pauses at HoldAt for up to Charge ticks.
	Hold   Input
	HoldAt uint16
	Charge uint8

	// A press of Chain cuts the recovery short and starts Next.
	Chain Input
	Next  Slot

	Lunge fixed.Num // forward speed as the wind-up ends
	Reach Box       // what it hits, around the feet or around its shot
	Hit   Hit
	Shot  Launch
}

// Hit is what a move does to its victim. A full charge doubles the two kinds of
// damage and adds half to the knock-back.
type Hit struct {
	Damage int16
	Guard  int16     // damage to a blocker's guard
	Stun   uint8     // ticks in which the victim cannot act; half if blocked
	Stop   uint8     // ticks in which both freeze, to give the blow weight
	Knock  fixed.Vec // for an attacker that faces right
}

// Launch makes a move fire a shot, which carries the move's Reach and Hit.
type Launch struct {
	From fixed.Vec // relative to the feet
	Vel  fixed.Vec
	Life uint8 // 0 for a move that fires nothing
}

// Length returns the move's ticks, without any charge.
func (m *Move) Length() uint16 { return m.Startup + m.Active + m.Recovery }

var heroes = [...]Hero{{
	Name:   "Kestrel",
	Health: 1000,
	Body:   box(-22, 0, 22, 104),
	Run:    420 * perSecond,
	Jump:   1040 * perSecond, AirJump: 940 * perSecond, AirJumps: 1,
	Moves: [Slots]Move{
		SlotLight1: {
			Name: "Cut", Motion: Slash, Startup: 11, Active: 6, Recovery: 22,
			Chain: Light, Next: SlotLight2,
			Lunge: 260 * perSecond, Reach: box(0, 20, 98, 112),
			Hit: Hit{Damage: 45, Guard: 110, Stun: 32, Stop: 7, Knock: velocity(220, 0)},
		},
		SlotLight2: {
			Name: "Return cut", Motion: Backhand, Startup: 11, Active: 6, Recovery: 24,
			Chain: Light, Next: SlotLight3,
			Lunge: 300 * perSecond, Reach: box(0, 20, 102, 122),
			Hit: Hit{Damage: 50, Guard: 110, Stun: 36, Stop: 7, Knock: velocity(240, 0)},
		},
		SlotLight3: {
			Name: "Talon", Motion: Thrust, Startup: 17, Active: 8, Recovery: 40,
			Lunge: 560 * perSecond, Reach: box(0, 36, 118, 92),
			Hit: Hit{Damage: 80, Guard: 180, Stun: 44, Stop: 12, Knock: velocity(600, 460)},
		},
		SlotAir: {
			Name: "Wheel", Motion: Whirl, Startup: 10, Active: 16, Recovery: 20,
			Reach: box(-56, -22, 92, 130),
			Hit:   Hit{Damage: 65, Guard: 140, Stun: 36, Stop: 9, Knock: velocity(380, 320)},
		},
		SlotHeavy: {
			Name: "Stoop", Motion: Cleave, Startup: 38, Active: 8, Recovery: 42,
			Hold: Heavy, HoldAt: 28, Charge: 72,
			Lunge: 620 * perSecond, Reach: box(0, 0, 122, 140),
			Hit: Hit{Damage: 120, Guard: 500, Stun: 48, Stop: 16, Knock: velocity(600, 520)},
		},
		SlotShot: {
			Name: "Feather", Motion: Cast, Startup: 24, Active: 2, Recovery: 26, Cooldown: 150,
			Reach: box(-18, -13, 18, 13),
			Hit:   Hit{Damage: 55, Guard: 130, Stun: 28, Stop: 6, Knock: velocity(280, 0)},
			Shot:  Launch{From: fixed.V(48, 70), Vel: velocity(780, 0), Life: 150},
		},
	},
}}
