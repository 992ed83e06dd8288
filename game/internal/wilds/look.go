package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim/fixed"
)

// Kind is what an entity is, and so which table its Look's Row is in.
type Kind uint8

const (
	KindMonster Kind = iota // Row is a MonsterID
	KindBolt                // a monster's missile; Row is that monster's MonsterID
	KindDrop                // Row is a DropID
	KindHero                // another player's, a companion or the boss; Row is a rules.HeroID
	KindShot                // Row is its owner's rules.HeroID
	KindBall                // likewise
	KindItem                // Row is an ItemID
)

// Look is how an entity appears. Nothing in it changes from tick to tick.
type Look struct {
	Kind Kind
	Row  uint8
	// Player says whose a hero, a shot or a ball is: 0 for the boss, a world.PlayerID, or that
	// plus world.MaxPlayers for a player's companion.
	Player uint8
	Facing rules.Side
	Flags  Flags

	// A monster is Free, Attacking, Stunned or Out. An attack's age runs through its
	// row's Windup, Active and Recovery.
	Stance rules.Stance
	Slot   rules.Slot // a hero's or a shot's move
	Since  uint16     // the low bits of the tick from which Age counts

	Health uint8 // in 255ths; 0 only when it is Out
	Rank   uint8 // a monster's region's Danger, a boss's Rage, or a ghost's Revival

	// Hits counts the blows that a monster or the boss has taken. The latest did
	// Damage, and came from the player By.
	Hits, By uint8
	Damage   uint16
}

// Flags are the yes-or-no parts of a Look.
type Flags uint8

const (
	Airborne Flags = 1 << iota // a hero, or a monster that a blow has thrown
	AirJumped
	Charging // a hero holds its wind-up
	Safe     // a hero that cannot be hurt: it has just come, or its player is away
	Chilled
	Hidden  // an ambusher that has yet to spring, and is sent only to those near it
	Hunting // a monster that is after a hero, or a rival in a zone round
	Elite
)

// Has reports whether any of the flags is set.
func (l Look) Has(flags Flags) bool { return l.Flags&flags != 0 }

// Monster returns the row of a monster or a bolt.
func (l Look) Monster() *rules.Monster { return rules.MonsterID(l.Row).Table() }

// Age returns the ticks for which, at a View.Count, a hero or a monster has been in
// its Stance, or a drop or a bolt has existed. It is meaningless for a Free one.
func (l Look) Age(count int64) int {
	// A Look can be shown a little before its time.
	return max(int(int16(uint16(count)-l.Since)), 0)
}

// Fighter returns as much of a KindHero as drawing needs. Its ball is an entity of its own.
func (l Look) Fighter(pos, vel fixed.Vec, count int64) rules.Fighter {
	hero := rules.HeroID(l.Row)
	f := rules.Fighter{
		Hero: hero, Pos: pos, Vel: vel, Facing: l.Facing, Grounded: !l.Has(Airborne), Ball: rules.Ball{Pos: pos},
		Health: int16((int32(hero.Table().Health)*int32(l.Health) + 254) / 255), Guard: rules.MaxGuard,
		Rage: l.Rank, Stance: l.Stance, Slot: l.Slot, Age: uint16(l.Age(count)),
		AirJumps: when(l.Has(AirJumped), uint8(1)), Safe: when(l.Has(Safe), uint16(1)), Chill: when(l.Has(Chilled), uint16(1)),
	}
	if l.Ghost() {
		f.Rage = 0
	}
	if move := f.Move(); l.Has(Charging) {
		f.Age, f.Charge = move.HoldAt, uint8(min(max(l.Age(count)-int(move.HoldAt), 1), int(move.Charge)))
	} else if f.Stance == rules.Attacking {
		f.Age = min(f.Age, max(move.Length(), 1)-1)
	}
	return f
}

// Shot returns as much of a KindShot as drawing needs. Its Since is the tick on which
// it begins to act or, if its Stance is Out, on which it burst.
func (l Look) Shot(pos, vel fixed.Vec, count int64) rules.Shot {
	launch := &rules.HeroID(l.Row).Table().Moves[l.Slot].Shot
	shot := rules.Shot{Pos: pos, Vel: vel, Facing: l.Facing, Slot: l.Slot}
	switch age := int(int16(uint16(count) - l.Since)); {
	case l.Stance == rules.Out:
		shot.Fade = uint8(max(rules.FadeTicks-max(age, 0), 1))
	case age < 0:
		shot.Wait, shot.Life = uint8(min(-age, 255)), launch.Life
		shot.Vel = fixed.Vec{X: l.Facing.Of(launch.Vel.X), Y: launch.Vel.Y}
	default:
		shot.Life = uint16(max(int(launch.Life)-age, 1))
	}
	return shot
}

// Body returns where a monster or a hero at pos can be hit.
func (l Look) Body(pos fixed.Vec) rules.Box {
	if l.Kind == KindHero {
		return rules.HeroID(l.Row).Table().Body.At(pos, l.Facing)
	}
	return l.Monster().Body.At(pos, l.Facing)
}

// Foe reports whether the entity is a living monster, boss or rival.
func (l Look) Foe() bool {
	return l.Stance != rules.Out && (l.Kind == KindMonster || l.Boss() || l.Rival())
}

// Rival reports whether the entity is another hero in a zone round.
func (l Look) Rival() bool { return l.Kind == KindHero && l.Has(Hunting) }

// Boss reports whether the entity is the world boss.
func (l Look) Boss() bool { return l.Kind == KindHero && l.Player == 0 }

// Ghost reports whether the entity is a fallen player's hero.
func (l Look) Ghost() bool {
	return l.Kind == KindHero && l.Player != 0 && l.Stance == rules.Out && !l.Rival()
}

// Loot reports whether the entity is a drop or an item.
func (l Look) Loot() bool { return l.Kind == KindDrop || l.Kind == KindItem }

// Lurking reports whether the entity is an ambusher that has yet to spring.
func (l Look) Lurking() bool { return l.Has(Hidden) }

// share returns a part of a whole in 255ths, rounded up.
func share(part, whole int32) uint8 {
	return uint8((int64(part)*255 + int64(whole) - 1) / int64(whole))
}

// when returns a value if a condition holds, and else 0.
func when[T ~uint8 | ~uint16](holds bool, value T) T {
	if holds {
		return value
	}
	return 0
}
