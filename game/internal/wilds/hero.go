package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim/fixed"
)

// RespawnTicks is how long a fallen hero lies before it wakes in the camp.
const RespawnTicks = 4 * second

// Hero is a player's fighter, and all that only its own player is told.
type Hero struct {
	rules.Solo
	Respawn uint16 // ticks until it wakes, while its Stance is Out
	Progress
	News News

	// These count events, so that a screen can mark each: blows that it blocked and
	// parried, and drops that it took. Took is the latest of those.
	Blocks, Parries, Pickups uint8
	Took                     DropID
}

// News is what a player knows of the world beyond its sight.
type News struct {
	Chapter ChapterID
	Slain   uint32 // monsters, on all lines
	Boss    BossNews
}

// BossNews tells of the world boss that is here, or else of the next.
type BossNews struct {
	Hero  rules.HeroID
	Phase BossPhase
	// Until is the tick on which it comes or, if it is here, leaves. Compare it with
	// View.Count.
	Until  int64
	X      fixed.Num // the middle of its lair
	Health uint8     // in 255ths of Full, while it is here
	Full   int32     // grows with each player who joins the fight
	Felled uint8     // counts the bosses that this line has killed
}

// BossPhase is where the world boss is in its schedule.
type BossPhase uint8

// The phases, in order.
const (
	BossAway BossPhase = iota
	BossAnnounced
	BossHere
)
