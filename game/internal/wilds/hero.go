package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

// Hero is a player's fighter, and all that only its own player is told.
type Hero struct {
	rules.Solo
	Respawn uint16 // ticks until it wakes, while its Stance is Out
	Fallen  uint16 // ticks since it fell
	Revival uint8  // how far a friend has come with reviving it, in RevivalSteps
	Progress
	News News
	// Round is zero in the open world.
	Round Round

	// Bag holds only what is saved, so no crash takes back an item that the player has seen.
	// InTransit is what it has given, and is not yet known to have arrived.
	Bag, InTransit Bag
	Companion      Companion
	// Strayed counts the ticks beyond the leash, up to LeashTicks. Leader is where the party is meanwhile.
	Strayed uint16
	Leader  rules.Side

	// Order is its player's latest. Answered is the Number of the last that was carried out or refused.
	Order    Order
	Answered uint8
	Answer   Answer

	// These count events, so that a screen can mark each: blows that it blocked and
	// parried, and drops that it took. Took is the latest of those.
	Blocks, Parries, Pickups uint8
	Took                     DropID
	// Gifts counts the items that it has been given. The latest was Gift, from Giver.
	Gifts uint8
	Gift  ItemID
	Giver world.PlayerID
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

// Limits of a hero's growth.
const (
	MaxLevel  = 20
	MaxTemper = 10
	maxTotal  = 1_000_000_000 // of each count in Progress
)

// What growth is worth.
const (
	levelDamage  rules.Percent = 5 // dealt, for each level after the first
	temperDamage rules.Percent = 4 // dealt, for each temper
	levelArmour  rules.Percent = 3 // spared, for each level after the first

	deathCost = 4 // a death costs one coin in so many
)

// Progress is what a player keeps, whichever hero it plays.
type Progress struct {
	Experience int32 // also the Member.Score
	Coins      int32 // the camp's smith takes them, and a death costs a quarter
	Kills      int32 // monsters that it helped to kill
	Bosses     int32
	Temper     uint8 // how often the smith has tempered its weapon
}

// Level returns the level, from 1, that some experience or a Member.Score amounts to.
func Level(experience int32) int {
	level := 1
	for level < MaxLevel && experience >= ExperienceFor(level+1) {
		level++
	}
	return level
}

// ExperienceFor returns the experience at which a level begins.
func ExperienceFor(level int) int32 { return int32(10 * level * (level - 1) * (level + 2)) }

// TemperPrice returns the coins for which the smith tempers the weapon next. A hero
// pays by entering the camp with that many, until its Temper is MaxTemper.
func (p *Progress) TemperPrice() int32 { return 25 * int32(p.Temper+1) * int32(p.Temper+1) }

// dealt returns the damage that a move's own comes to in this hero's hands.
func (p *Progress) dealt(damage int32) int32 {
	return (100 + levelDamage*rules.Percent(Level(p.Experience)-1) + temperDamage*rules.Percent(p.Temper)).Of(damage)
}

// taken returns the part of some damage that this hero suffers.
func (p *Progress) taken(damage int32) int32 {
	return (100 - levelArmour*rules.Percent(Level(p.Experience)-1)).Of(damage)
}

// earn adds to a count of Progress.
func earn(total *int32, amount int32) { *total = min(*total+amount, maxTotal) }
