package wilds

import (
	"cmp"
	"slices"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
)

const (
	// Heroes hurt each other less than in a duel, so that there is time to run.
	rivalDamage rules.Percent = 70

	burnTicks = second / 2
	// One who falls to the zone or a monster so soon after a rival's blow is that rival's kill.
	creditTicks = 5 * second
)

// strikeRivals lands a hero's attacks on the heroes that its player saw in their way.
func (z *zoneRules) strikeRivals(p *player, t *tick) {
	h, struck := &p.Hero, &z.contenders[p.ID].struck
	for source := range struck {
		if h.Fresh(source) {
			struck[source] = 0
		}
	}
	for strike := range h.Strikes {
		for _, rival := range t.Players {
			if rival == p || rival.Hero.Stance == rules.Out || rival.Hero.Intangible() || struck[strike.Source].has(rival.ID) || z.round.Phase != Fighting {
				continue
			}
			seen, there := t.Seen(p, figureID(rival.ID))
			if !there || !strike.Area.Overlaps(rival.Hero.Hero.Table().Body.At(seen, rival.Hero.Facing)) {
				continue
			}
			struck[strike.Source].add(rival.ID)
			z.strikeRival(p, rival, strike, t)
			if h.Landed(strike) {
				break
			}
		}
	}
}

func (z *zoneRules) strikeRival(p, rival *player, strike rules.Strike, t *tick) {
	blow, c, before := attack{Swipe: strike.Swipe, hit: strike.Hit, from: p.Hero.Pos}, &z.contenders[rival.ID], rival.Hero.Health
	damage := rivalDamage.Of(p.Hero.dealt(int32(strike.Damage)))
	blow.hit.Damage = int16(damage + z.open.seats[p.ID].belongings.bag.charms().Dealt.Of(damage))
	c.by, c.struckAt = uint8(p.ID), t.Count
	z.open.hurt(rival, &blow, t)
	if lost := before - rival.Hero.Health; lost > 0 {
		c.hits, c.damage = c.hits+1, uint16(lost)
	}
}

// burn hurts those outside the zone. The weakest go first, so the last one standing is the one that had most left.
func (z *zoneRules) burn(t *tick) {
	if t.Count%burnTicks != 0 {
		return
	}
	var room [2 * Contenders]*player
	outside := slices.DeleteFunc(append(room[:0], t.Players...), func(p *player) bool {
		return p.Hero.Stance == rules.Out || z.round.Zone.Holds(p.Hero.Pos.X)
	})
	slices.SortStableFunc(outside, func(a, b *player) int { return cmp.Compare(a.Hero.Health, b.Hero.Health) })
	for _, p := range outside {
		if z.round.Phase != Fighting {
			return
		}
		p.Hero.Health -= z.zone.damage() / (second / burnTicks)
		if p.Hero.Health <= 0 {
			z.open.stage.KnockOut(&p.Hero.Solo)
			z.eliminate(p, ByZone, t)
		}
	}
}

// fall implements fate.
func (z *zoneRules) fall(p *player, t *tick) { z.eliminate(p, ByMonster, t) }

func (z *zoneRules) eliminate(p *player, by world.PlayerID, t *tick) {
	c := &z.contenders[p.ID]
	if c.by != 0 && t.Count < c.struckAt+creditTicks {
		by = world.PlayerID(c.by)
	}
	c.fellAt, c.fellTo = t.Count, by
	z.rank(z.round.Standing(p.ID), by)
	z.spill(p, t.Count)
}
