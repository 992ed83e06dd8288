package wilds

import (
	"math/bits"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

// Population is the number of monsters in a line, with those that are yet to return.
const Population = 360

// Entity IDs. A monster's is its index, and a fighter has soloIDs in a row.
const (
	bossID  = Population
	boltIDs = bossID + soloIDs
	dropIDs = boltIDs + maxBolts
	heroIDs = dropIDs + maxDrops // the players', and then their companions'

	_ = uint(world.MaxEntities - heroIDs - Fighters*soloIDs)
)

// figureID returns the first entity of a Look's Player.
func figureID(player world.PlayerID) world.EntityID {
	return heroIDs + world.EntityID(player-1)*soloIDs
}

// Tuning holds the numbers that a line is run by. Times are in ticks.
type Tuning struct {
	// Dealt limits each player's damage to all foes together, and Taken the damage to it.
	Dealt, Taken Cap

	// The boss first comes after BossFirst, and again BossAway after it has fallen or
	// left. It is announced BossNotice ahead, and leaves after BossStays.
	BossFirst, BossAway, BossNotice, BossStays int64

	// Leash, unless 0, is how far a hero may stray from the party's leader.
	Leash fixed.Num
}

var tuning = Tuning{
	Dealt: Cap{Hit: 500, Second: 2000}, Taken: Cap{Hit: 300, Second: 450},
	BossFirst: 90 * second, BossAway: 150 * second, BossNotice: 30 * second, BossStays: 180 * second,
}

// Rules are one line's world.
type Rules struct {
	Tuning

	land    *rules.Map
	stage   *rules.Stage
	random  rng.Source
	chapter *Chapter
	now     int64 // the latest tick
	fate    fate

	seats    [world.MaxPlayers + 1]seat // by ID
	monsters [Population]monster
	boss     boss
	bolts    [maxBolts]bolt
	drops    [maxDrops]drop
	attacks  [attackHistory][]attack // by tick
}

// fate says what follows a death, which differs in a zone round.
type fate interface {
	dropLoot(m *monster, now int64)
	// fall follows the knock-out of a hero.
	fall(p *player, t *tick)
}

// seat is what only the server knows of a player.
type seat struct {
	prey         *player // nil while monsters must leave it alone
	hunters      int     // the monsters that are after it
	judged       int64   // the latest tick whose attacks it has faced
	struck       [rules.Sources]foeSet
	dealt, taken budget
	figure       figure
	belongings   belongings
	ghost        ghost
	companion    companion
	orderedAt    int64
}

// playerSet has a bit for each world.PlayerID.
type playerSet uint64

func (s playerSet) has(id world.PlayerID) bool { return s>>id&1 != 0 }
func (s playerSet) len() int                   { return bits.OnesCount64(uint64(s)) }
func (s *playerSet) add(id world.PlayerID)     { *s |= 1 << id }
func (s *playerSet) remove(id world.PlayerID)  { *s &^= 1 << id }

func newRules(seed uint64, random rng.Source) *Rules {
	land := NewLand(seed)
	r := &Rules{Tuning: tuning, land: land, stage: rules.NewStage(land), random: random, chapter: &chapters[0]}
	r.fate = r
	r.placeHomes()
	return r
}

// Join implements world.Rules.
func (r *Rules) Join(p *player, options string, saved []byte) error {
	hero, owned, err := load(options, saved, fixed.Vec{X: CampX + px(r.random.Between(-160, 160))})
	if err != nil {
		return err
	}
	p.Hero = hero
	p.Hero.Safe, p.Score = safeTicks, hero.Experience

	// The ID may have been another's, whose credit and foes do not pass on.
	r.seats[p.ID] = seat{belongings: owned}
	r.seats[p.ID].belongings.arrive(&r.random, r.now+1)
	// An order that was meant for an earlier connection is then unlikely to be the next.
	p.Hero.Answered = uint8(r.random.IntN(256))
	r.boss.helpers.remove(p.ID)
	for i := range r.monsters {
		m := &r.monsters[i]
		m.helpers.remove(p.ID)
		if m.prey == p.ID {
			m.prey = 0
		}
	}
	return nil
}

// Act implements world.Rules. A hero that strikes as it is struck wins the trade.
func (r *Rules) Act(p *player, t *tick) {
	r.obey(p, t)
	r.strike(attacker{&p.Hero.Solo, p, p, 100, &r.seats[p.ID].struck}, t)
	r.faceAttacks(p, t)
}

// Step implements world.Rules.
func (r *Rules) Step(t *tick) {
	chapter := chapterAt(t.Story[StorySlain])
	r.chapter, r.now = chapter.Table(), t.Count
	r.attacks[t.Count%attackHistory] = r.attacks[t.Count%attackHistory][:0]
	r.notePrey(t)
	for i := range r.monsters {
		r.stepMonster(world.EntityID(i), t)
	}
	r.stepBoss(t)
	r.stepBolts(t)
	r.stepDrops(t)
	r.stepGifts(t)
	r.stepGhosts(t)
	r.stepLeash(t)

	news := News{Chapter: chapter, Slain: uint32(min(t.Story[StorySlain], maxTotal)), Boss: r.bossNews()}
	for _, p := range t.Players {
		p.Hero.News, p.Score = news, p.Hero.Experience
		if p.Away {
			p.Hero.Safe = safeTicks // what is left of it covers the player's return
		}
		r.seats[p.ID].figure.show(t, figureID(p.ID), &p.Hero.Solo, Look{
			Player: uint8(p.ID), Health: share(int32(p.Hero.Health), int32(p.Hero.Hero.Table().Health)), Rank: p.Hero.Revival,
		})
		r.stepCompanion(p, t)
	}
}

// notePrey notes who can be hunted on this tick, and by how many each already is.
func (r *Rules) notePrey(t *tick) {
	for i := range r.seats {
		r.seats[i].prey, r.seats[i].hunters = nil, 0
	}
	for _, p := range t.Players {
		if present(p) && !InCamp(p.Hero.Pos) {
			r.seats[p.ID].prey = p
		}
	}
	for i := range r.monsters {
		r.seats[r.monsters[i].prey].hunters++
	}
}

// present reports whether a hero is standing and has a player.
func present(p *player) bool { return !p.Away && p.Hero.Stance != rules.Out }
