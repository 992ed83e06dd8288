package wilds

import (
	"slices"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

// zoneBot is a contender that the server plays. It decides from a view like a client's.
type zoneBot struct {
	player
	mind Bot
	view View
}

var botNames = [Contenders]string{
	"Alder (AI)", "Birch (AI)", "Cedar (AI)", "Dogwood (AI)", "Elm (AI)", "Fir (AI)", "Gorse (AI)", "Hazel (AI)",
	"Ivy (AI)", "Juniper (AI)", "Kapok (AI)", "Larch (AI)", "Maple (AI)", "Nettle (AI)", "Oak (AI)", "Pine (AI)",
}

// BotName returns the name of a zone round's bot, or "" for another ID.
func BotName(id world.PlayerID) string {
	if id <= Contenders || id > 2*Contenders {
		return ""
	}
	return botNames[id-Contenders-1]
}

func (z *zoneRules) stepBots(t *tick) {
	for i := range z.bots {
		b := &z.bots[i]
		if b.ID == 0 || z.gone(&b.player, t.Count) {
			continue
		}
		b.view.Hero, b.view.Count = b.Hero, t.Count
		if b.mind.ticks == 0 {
			b.view.Entities = z.appendSeen(b.view.Entities[:0], &b.player, t)
		}
		zonePhysics{physics{z.open.stage}}.Move(&b.Hero, b.mind.Input(&b.view))
		z.act(&b.player, t)
	}
}

// appendSeen lists the rivals, monsters and loot that a client in a hero's place would be sent.
func (z *zoneRules) appendSeen(list []entity, p *player, t *tick) []entity {
	add := func(pos fixed.Vec, look Look) {
		if distance(pos, p.Hero.Pos) < ZoneSight {
			list = append(list, entity{Pos: pos, Look: look})
		}
	}
	for _, rival := range t.Players {
		if h := &rival.Hero; rival != p {
			add(h.Pos, Look{Kind: KindHero, Row: uint8(h.Hero), Player: uint8(rival.ID), Facing: h.Facing, Stance: h.Stance, Flags: Hunting})
		}
	}
	for i := range zoneMonsters {
		if m := &z.open.monsters[i]; !m.hidden {
			add(m.pos, Look{Kind: KindMonster, Row: uint8(m.kind), Facing: m.facing, Stance: m.stance, Flags: when(m.prey != 0, Hunting)})
		}
	}
	for i := range z.open.drops {
		if d := &z.open.drops[i]; t.Count < d.until {
			add(d.pos, Look{Kind: KindDrop})
		}
	}
	return list
}

// contend plans for a zone round. A bot keeps to the zone, gathers loot, runs when it is weak, and grows bolder as the zone closes.
func (b *Bot) contend(view *View) {
	const edge, angryPlans = 120, 3 * second / planTicks
	h, r := &view.Hero, &view.Hero.Round
	b.angry = max(b.angry-1, 0)
	if h.Health < b.health && r.Zone.Holds(h.Pos.X) && !slices.ContainsFunc(view.Entities, func(e entity) bool {
		return e.Look.Kind == KindMonster && e.Look.Stance == rules.Attacking && distance(e.Pos, h.Pos) < px(300)
	}) {
		b.angry = angryPlans
	}
	b.health = h.Health
	if r.Phase != Fighting || h.Stance == rules.Out {
		return
	}
	safe := r.Zone
	if r.Closing || r.Seconds < 3 {
		inset := int16(min(r.Next.width()/4, edge))
		safe = Span{max(r.Zone.Left+edge, min(r.Next.Left+inset, r.Zone.Left+5*edge)), min(r.Zone.Right-edge, max(r.Next.Right-inset, r.Zone.Right-5*edge))}
	}
	target := b.choose(view, safe)
	switch home := (fixed.Vec{X: r.Next.middle() - h.Pos.X}); {
	case !safe.Holds(h.Pos.X) && home.X.Abs() > px(2*edge):
		b.head(home, 0)
	case target == nil:
		// Each has a spot of its own to wait at, which it changes now and then.
		if b.spot == 0 || !r.Next.Holds(b.spot) || b.random.Chance(1, 100) {
			b.spot = (h.Pos.X + px(b.random.Between(-700, 700))).Clamp(px(int32(r.Next.Left)+r.Next.width()/8), px(int32(r.Next.Right)-r.Next.width()/8))
		}
		b.head(fixed.Vec{X: b.spot - h.Pos.X}, px(40))
	case target.Look.Loot():
		b.head(target.Pos.Sub(h.Pos), grabReach/2)
	case h.Health < h.Hero.Table().Health/3 && r.Zone.width() > 2000 && safe.Holds(h.Pos.X+(h.Pos.X-target.Pos.X)):
		b.head(fixed.Vec{X: h.Pos.X - target.Pos.X}, 0)
	case target.Look.Stance == rules.Attacking && distance(target.Pos, h.Pos) < px(200) && b.random.Chance(1, 2):
		b.buttons = rules.Block
	case b.random.Chance(3, 5):
		b.fight(&h.Solo, target)
	}
}

// choose returns what is most worth going for within a span, or nil.
func (b *Bot) choose(view *View, within Span) (target *entity) {
	h, best := &view.Hero, fixed.Max
	daring := px(max(Field.width()-h.Round.Zone.width()-1500, 0) / 14)
	if b.angry > 0 {
		daring = max(daring, px(400))
	}
	for i := range view.Entities {
		e := &view.Entities[i]
		far, limit := distance(e.Pos, h.Pos), px(300)
		switch l := e.Look; {
		case l.Loot():
			far, limit = reachCost(e.Pos.Sub(h.Pos))/2+px(100), px(900)
		case !l.Foe() || l.Lurking() || !l.Has(Hunting):
			continue
		case l.Rival():
			limit = daring
		}
		if far < min(best, limit) && (within.Holds(e.Pos.X) || within.width() < 400) {
			best, target = far, e
		}
	}
	return target
}
