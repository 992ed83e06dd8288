package rules

import "github.com/retick/retick/sim/fixed"

// Every attack of a boss winds up, or is announced, for at least half a second.

var roar = Move{
	Name: "Roar", Motion: Summon, Startup: 90, Active: 16, Recovery: 30, Ghost: 106,
	Reach: box(-300, 0, 300, 360), Hit: blowOf(25, 50, 1100, 560),
}

var colossus = Hero{
	Name: "Colossus", Role: "Boss", About: "A walking ruin. Each phase shakes more of it loose.",
	Health: 5400, Body: box(-62, 0, 62, 236), Run: 190 * perSecond,
	Moves: [Slots]Move{
		SlotLight1: {
			Name: "Swat", Motion: Slash, Startup: 60, Active: 10, Recovery: 50, Far: 240,
			Lunge: 300 * perSecond, Reach: box(0, 0, 240, 250), Hit: blowOf(90, 46, 760, 420),
		},
		SlotHeavy: {
			Name: "Stomp", Motion: Cleave, Startup: 84, Active: 6, Recovery: 60, Cooldown: 480, Far: 700,
			Reach: box(-40, 0, 40, 70), Hit: blowOf(90, 52, 200, 820),
			Shot: Launch{Form: Tremor, From: fixed.V(60, 0), Vel: velocity(600, 0), Life: 150, Pierces: true, BothWays: true},
		},
		SlotSkill1: {
			Name: "Rockfall", Motion: Summon, Startup: 40, Active: 2, Recovery: 50, Cooldown: 600, Far: 1800,
			Reach: box(-44, -44, 44, 44), Hit: blowOf(80, 46, 260, 200),
			Shot: Launch{Form: Boulder, Aimed: true, From: fixed.V(0, 440), Vel: velocity(0, -900), Wait: 50, Life: 120, More: 1, Apart: fixed.V(170, 0), Stagger: 30},
		},
		SlotSkill2: {
			Name: "Avalanche", Motion: Rush, Startup: 96, Active: 70, Recovery: 80, Cooldown: 840, Rage: 1, Near: 120, Far: 700,
			Dash: velocity(900, 0), Reach: box(0, 0, 110, 140), Hit: blowOf(120, 60, 900, 760).crushing(),
		},
		SlotUltimate: {
			Name: "Collapse", Motion: Cleave, Startup: 80, Active: 2, Recovery: 120, Cooldown: 1100, Rage: 2, Far: 1800,
			Reach: box(-44, -44, 44, 44), Hit: blowOf(95, 46, 260, 200),
			Shot: Launch{
				Form: Boulder, From: fixed.V(130, 560), Vel: velocity(0, -1000), Wait: 30, Life: 120,
				More: 3, Apart: fixed.V(200, 0), Stagger: 24, BothWays: true,
			},
		},
		SlotRoar: roar,
	},
}

var lich = Hero{
	Name: "Pale King", Role: "Boss", About: "A scythe for those who come near, and fire for those who do not.",
	Health: 5100, Body: box(-46, 0, 46, 220), Run: 240 * perSecond,
	Moves: [Slots]Move{
		SlotLight1: {
			Name: "Reap", Motion: Backhand, Startup: 60, Active: 12, Recovery: 48, Far: 250,
			Reach: box(-130, 0, 260, 220), Hit: blowOf(80, 46, 660, 440),
		},
		SlotHeavy: {
			Name: "Grave lights", Motion: Cast, Startup: 66, Active: 2, Recovery: 46, Cooldown: 420, Near: 160, Far: 900,
			Reach: box(-26, -26, 26, 26), Hit: blowOf(65, 38, 380, 240),
			Shot: Launch{
				Form: Fireball, From: fixed.V(70, 150), Vel: velocity(420, 160), Accel: velocity(0, -5), Life: 240,
				More: 2, Fan: velocity(170, 30),
			},
		},
		SlotSkill1: {
			Name: "Pyre", Motion: Plant, Startup: 36, Active: 2, Recovery: 48, Cooldown: 540, Far: 1800,
			Reach: box(-64, 0, 64, 300), Hit: blowOf(90, 54, 160, 880),
			Shot: Launch{Form: Pillar, Aimed: true, Wait: 76, Life: 30, Pierces: true},
		},
		SlotSkill2: {
			Name: "Procession", Motion: Summon, Startup: 50, Active: 2, Recovery: 60, Cooldown: 840, Rage: 1, Far: 1800,
			Reach: box(-34, 0, 34, 96), Hit: blowOf(55, 44, 200, 520),
			Shot: Launch{
				Form: Phantom, Aimed: true, From: fixed.V(-380, 0), Vel: velocity(800, 0), Wait: 60, Life: 114, Pierces: true, BothWays: true,
			},
		},
		SlotUltimate: {
			Name: "Last rites", Motion: Summon, Startup: 60, Active: 2, Recovery: 130, Cooldown: 1100, Rage: 2, Far: 1800,
			Reach: box(-56, 0, 56, 420), Hit: blowOf(105, 54, 200, 820),
			Shot: Launch{
				Form: Pillar, From: fixed.V(120, 0), Wait: 70, Life: 30, Pierces: true,
				More: 3, Apart: fixed.V(210, 0), Stagger: 20, BothWays: true,
			},
		},
		SlotRoar: roar,
	},
}
