package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

const (
	maxDrops = 96

	pickupDelay = second / 2 // before it can be taken, so that all have seen it
	grabReach   = 64 * fixed.One
	grabTicks   = 4 // how often it looks for a taker
)

// drop is a Drop or an Item that lies in the world until a tick.
type drop struct {
	kind         DropID
	isItem       bool // in place of a kind
	item         ItemID
	pos          fixed.Vec
	worth        int32 // multiplies its coins
	since, until int64
}

// dropLoot leaves at most one drop and one item where a monster fell. An elite always leaves a purse.
func (r *Rules) dropLoot(m *monster, now int64) {
	chances := [Drops + 1]int{Drops: 100} // the last is for nothing
	for id, row := range drops {
		chances[id] = row.Chance
		chances[Drops] -= row.Chance
	}
	kind := DropID(weightedPick(chances[:], &r.random))
	if m.elite {
		kind = Purse
	}
	if kind < Drops {
		r.addDrop(kind, m.pos, int32(m.danger), now)
	}
	r.dropItem(m.pos.Add(fixed.Vec{X: m.facing.Of(-grabReach / 2)}), func(row *Item) int { return row.Chance }, now)
}

// dropItem leaves at most one item, by each row's chance out of 1,000.
func (r *Rules) dropItem(pos fixed.Vec, chance func(*Item) int, now int64) {
	chances := [Items + 1]int{Items: 1000} // the last is for nothing
	for id := range Items {
		chances[id] = chance(id.Table())
		chances[Items] -= chances[id]
	}
	if item := ItemID(weightedPick(chances[:], &r.random)); item < Items {
		r.place(drop{isItem: true, item: item, pos: pos, until: now + itemLife}, now)
	}
}

func (r *Rules) addDrop(kind DropID, pos fixed.Vec, worth int32, now int64) {
	r.place(drop{kind: kind, pos: pos, worth: worth, until: now + int64(kind.Table().Life)}, now)
}

// place puts a drop on the ground under it. If the line has maxDrops, the drop that would go
// soonest makes room.
func (r *Rules) place(d drop, now int64) {
	spare := &r.drops[0]
	for i := range r.drops {
		if r.drops[i].until < spare.until {
			spare = &r.drops[i]
		}
	}
	d.pos.X = d.pos.X.Clamp(0, Width)
	d.pos.Y, _ = r.land.Ground(0, d.pos)
	// It comes after a tick without the ID, so that no screen slides the old one over.
	d.since = now + 2
	*spare = d
}

// stepDrops gives each drop to the nearest hero that touches it. Heroes are judged
// together, after all have moved, so their order gives none an edge.
func (r *Rules) stepDrops(t *tick) {
	for i := range r.drops {
		d := &r.drops[i]
		if t.Count < d.since || t.Count >= d.until {
			continue
		}
		if t.Count-d.since >= pickupDelay && t.Count%grabTicks == 0 {
			if p := r.taker(d, t); p != nil {
				r.take(p, d, t)
				d.until = t.Count
				continue
			}
		}
		look := Look{Kind: KindDrop, Row: uint8(d.kind), Since: uint16(d.since)}
		if d.isItem {
			look.Kind, look.Row = KindItem, uint8(d.item)
		}
		t.Show(entity{ID: dropIDs + world.EntityID(i), Pos: d.pos, Look: look})
	}
}

// taker returns the nearest hero within reach of a drop, or nil. A tie is broken at random.
func (r *Rules) taker(d *drop, t *tick) (found *player) {
	best, tied := grabReach, 0
	for _, p := range t.Players {
		if far := distance(p.Hero.Pos, d.pos); far <= best && present(p) && (!d.isItem || r.seats[p.ID].belongings.hasRoom(d.item)) {
			if far < best {
				best, tied = far, 0
			}
			tied++
			if r.random.IntN(tied) == 0 {
				found = p
			}
		}
	}
	return found
}

func (r *Rules) take(p *player, d *drop, t *tick) {
	if d.isItem {
		r.seats[p.ID].belongings.find(d.item, t.Count)
		return
	}
	h, row := &p.Hero, d.kind.Table()
	earn(&h.Coins, row.Coins*d.worth)
	h.Health, h.Meter = min(h.Health+row.Health, h.Hero.Table().Health), min(h.Meter+row.Meter, rules.MaxMeter)
	h.Pickups, h.Took = h.Pickups+1, d.kind
}
