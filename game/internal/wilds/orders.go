package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

// orderGap is the least time between a player's orders, since each may cost a write.
const orderGap = second / 5

// Order is what a player chooses in a menu. Keep it in the Input until the hero's Answered is
// its Number, which must be one above the Answered before. So it is carried out once.
type Order struct {
	Number uint8
	Verb   Verb
	Row    uint8          // an ItemID, or for Summon a Companion
	To     world.PlayerID // for Give
}

// Verb is a kind of order.
type Verb uint8

const (
	Use Verb = iota + 1
	Give
	Summon
)

// Answer says what became of an order.
type Answer uint8

const (
	Done Answer = iota
	Impossible
	Useless
	FriendAway
	FriendFull
	TooManyGifts
)

// String returns the reason for a refusal in words for the player, or "".
func (a Answer) String() string {
	texts := [...]string{
		Impossible: "You have none of those.", Useless: "That would do nothing for you now.", FriendAway: "That player is not here.",
		FriendFull: "That player cannot carry any more.", TooManyGifts: "Too many of your gifts are still in transit.",
	}
	if int(a) >= len(texts) {
		return ""
	}
	return texts[a]
}

// obey carries out a player's order, if it is the next.
func (r *Rules) obey(p *player, t *tick) {
	h, s := &p.Hero, &r.seats[p.ID]
	if h.Order.Verb == 0 || h.Order.Number != h.Answered+1 || t.Count < s.orderedAt+orderGap {
		return
	}
	s.orderedAt, h.Answered, h.Answer = t.Count, h.Order.Number, Impossible
	switch item := ItemID(h.Order.Row); {
	case h.Order.Verb == Summon && Companion(h.Order.Row) < Companions:
		h.Companion, h.Answer = Companion(h.Order.Row), Done
	case item >= Items || s.belongings.bag[item] == 0:
	case h.Order.Verb == Use:
		h.Answer = r.use(p, item, t)
	case h.Order.Verb == Give:
		h.Answer = r.give(p, item, h.Order.To, t)
	}
}

func (r *Rules) use(p *player, item ItemID, t *tick) Answer {
	h, row := &p.Hero, item.Table()
	if !row.Helps(h) {
		return Useless
	}
	r.seats[p.ID].belongings.use(item, t.Count)
	if row.Revives {
		r.revive(p)
	}
	if row.Home {
		teleport(&h.Solo, fixed.Vec{X: CampX})
	}
	h.Health, h.Meter = min(h.Health+row.Health, h.Hero.Table().Health), min(h.Meter+row.Meter, rules.MaxMeter)
	return Done
}

// teleport moves a fighter, which falls to the platform under its new place.
func teleport(o *rules.Solo, to fixed.Vec) {
	o.Ball.Pos = o.Ball.Pos.Sub(o.Pos).Add(to)
	o.Pos, o.Vel, o.Grounded = to, fixed.Vec{}, false
}
