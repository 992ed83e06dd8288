package wilds

import (
	"strings"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

// Fighters is the highest Player of a Look.
const Fighters = 2 * world.MaxPlayers

const (
	companionStrength rules.Percent = 40

	companionSight = 420 * fixed.One // from its player's hero, within which it picks a foe
	companionLost  = 800 * fixed.One // and beyond which it is brought back
	heel           = 80 * fixed.One  // how far behind it walks
	companionRest  = 60 * second     // between two revivals
)

// Companion says which hero the AI plays at a player's side, if any.
type Companion uint8

const (
	NoCompanion Companion = 0
	// Companions is the number of choices.
	Companions = Companion(rules.Heroes) + 1
)

// Hero returns the companion's hero, if there is one.
func (c Companion) Hero() (rules.HeroID, bool) {
	return rules.HeroID(c - 1), c != NoCompanion && c < Companions
}

// String returns its name, as a player's options give it.
func (c Companion) String() string {
	if hero, has := c.Hero(); has {
		return hero.Table().Name
	}
	return "None"
}

// parseCompanion reads the one that is asked for or, if none is, the one that was saved.
func parseCompanion(asked, saved string) (Companion, error) {
	asked = strings.TrimSpace(asked)
	if strings.EqualFold(asked, NoCompanion.String()) {
		return NoCompanion, nil
	}
	if asked != "" {
		hero, err := rules.ParseHero(asked)
		return Companion(hero) + 1, err
	}
	if hero, err := rules.ParseHero(saved); err == nil {
		return Companion(hero) + 1, nil
	}
	return NoCompanion, nil
}

// companion is a player's AI ally. Nothing hurts it, and the monsters that it strikes go for its player.
type companion struct {
	rules.Solo
	is         Companion // that Solo was made for
	mind       Bot
	foe        *monster // or nil for the boss
	fighting   bool
	struck     [rules.Sources]foeSet
	figure     figure
	restsUntil int64
}

func (c *companion) rested(now int64) bool { return now >= c.restsUntil }

func (c *companion) follow(h *Hero) {
	c.mind.head(h.Pos.Sub(fixed.Vec{X: h.Facing.Of(heel)}).Sub(c.Pos), heel/2)
	if c.mind.buttons == 0 && c.Stance == rules.Free {
		c.Facing = h.Facing
	}
}

// unlagged is a player whose screen shows the present.
var unlagged player

func (r *Rules) stepCompanion(p *player, t *tick) {
	c, h := &r.seats[p.ID].companion, &p.Hero
	hero, has := h.Companion.Hero()
	switch {
	case !has:
		c.is = NoCompanion
		return
	case c.is != h.Companion:
		*c = companion{Solo: rules.NewSolo(hero, h.Pos), is: h.Companion, mind: Bot{random: rng.New(r.random.Uint64()), stage: r.stage}, restsUntil: c.restsUntil}
	case distance(c.Pos, h.Pos) > companionLost, h.Ghost() && h.Fallen%(2*second) == 0 && distance(c.Pos, h.Pos) >= reviveReach && c.rested(t.Count):
		teleport(&c.Solo, h.Pos)
	}
	if c.mind.ticks == 0 {
		r.planCompanion(c, p)
	}
	var aim *fixed.Vec
	if c.fighting {
		aim = &r.boss.Pos
	}
	if c.foe != nil {
		aim = &c.foe.pos
	}
	r.stage.Step(&c.Solo, c.mind.press(), aim)
	r.strike(attacker{&c.Solo, p, &unlagged, companionStrength, &c.struck}, t)
	id := p.ID + world.MaxPlayers
	c.figure.show(t, figureID(id), &c.Solo, Look{Player: uint8(id), Health: 255})
}

// planCompanion has a companion fight what its player is fighting, or else keep close.
func (r *Rules) planCompanion(c *companion, p *player) {
	h, best := &p.Hero, fixed.Max
	c.mind.buttons, c.mind.tap, c.foe, c.fighting = 0, 0, nil, false
	if r.seats[p.ID].prey == nil { // it is in the camp, away or a ghost
		c.follow(h)
		return
	}
	var foe entity
	for i := range r.monsters {
		m := &r.monsters[i]
		if far := reachCost(m.pos.Sub(c.Pos)); m.prey == p.ID && m.health > 0 && far < best && distance(m.pos, h.Pos) < companionSight {
			best, c.foe, foe = far, m, entity{Pos: m.pos, Look: Look{Kind: KindMonster, Row: uint8(m.kind), Facing: 1}}
		}
	}
	if b := &r.boss; c.foe == nil && b.health > 0 && b.helpers.has(p.ID) && distance(b.Pos, h.Pos) < companionSight {
		best, foe = 0, entity{Pos: b.Pos, Look: Look{Kind: KindHero, Row: uint8(b.Hero), Facing: 1}}
	}
	c.fighting = best != fixed.Max
	if c.fighting {
		c.mind.fight(&c.Solo, &foe)
	} else {
		c.follow(h)
	}
}
