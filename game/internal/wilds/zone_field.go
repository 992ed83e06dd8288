package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

const (
	// A monster lives halfway between each two starts, and some more on the ledges.
	zoneMonsters = 2*Contenders - 1
	zoneLoot     = 2 * Contenders
	lootTicks    = 600 * second // longer than any round
)

var zoneMix = [rules.Monsters]int{rules.Mossling: 2, rules.Tusker: 1, rules.Lurker: 7}

// zoneDrops is the loot of a round, all of which works as soon as it is taken.
var zoneDrops = [...]struct {
	drop
	weight int
}{{drop{kind: Heart}, 6}, {drop{kind: Relic}, 1}, {drop{isItem: true, item: Fang}, 2}, {drop{isItem: true, item: Scale}, 2}}

// stock lays out a round's monsters and loot.
func (z *zoneRules) stock(now int64) {
	r := z.open
	clear(r.bolts[:])
	clear(r.drops[:])
	for i := range zoneMonsters {
		m, kind := &r.monsters[i], rules.Lurker
		home, perch := fixed.Vec{X: (startOf(i) + px(Field.width()/(2*Contenders)))}, rules.Platform{Left: px(int32(Field.Left) + 40), Right: px(int32(Field.Right) - 40)}
		if i >= Contenders-1 {
			home, perch = z.anyLedge()
			kind = rules.MonsterID(weightedPick(zoneMix[:], &r.random))
		}
		*m = monster{home: home, perch: perch, danger: 1}
		m.begin(kind, false, now)
		m.ready = now + countdownTicks + second
	}
	for range zoneLoot {
		pos, _ := z.anyLedge()
		z.dropAny(pos, now)
	}
}

// anyLedge returns a ledge of the field, and a place on it.
func (z *zoneRules) anyLedge() (fixed.Vec, rules.Platform) {
	for ledges := z.open.land.Platforms[len(Regions):]; ; {
		if p := ledges[z.open.random.IntN(len(ledges))]; Field.Holds(p.Left) {
			return fixed.Vec{X: px(z.open.random.Between(p.Left.Floor()+20, p.Right.Floor()-20)), Y: p.Top}, p
		}
	}
}

func (z *zoneRules) dropAny(pos fixed.Vec, now int64) {
	var weights [len(zoneDrops)]int
	for i := range zoneDrops {
		weights[i] = zoneDrops[i].weight
	}
	z.lay(zoneDrops[weightedPick(weights[:], &z.open.random)].drop, pos, now)
}

func (z *zoneRules) lay(d drop, pos fixed.Vec, now int64) {
	d.pos, d.until = z.open.land.Bounds.Clamp(pos), now+lootTicks
	z.open.place(d, now)
}

// dropLoot implements fate.
func (z *zoneRules) dropLoot(m *monster, now int64) { z.dropAny(m.pos, now) }

// spill leaves a relic and a fallen hero's charms.
func (z *zoneRules) spill(p *player, now int64) {
	pos := p.Hero.Pos
	z.lay(drop{kind: Relic}, pos, now)
	for item, count := range z.open.seats[p.ID].belongings.bag {
		if count > 0 {
			pos.X += grabReach / 2
			z.lay(drop{isItem: true, item: ItemID(item)}, pos, now)
		}
	}
}

// stepField runs the monsters, none of which returns, and the loot.
func (z *zoneRules) stepField(t *tick) {
	r := z.open
	r.notePrey(t)
	if z.round.Phase != Fighting {
		for i := range r.seats {
			r.seats[i].prey = nil
		}
	}
	for id := range world.EntityID(zoneMonsters) {
		if m := &r.monsters[id]; m.stance != rules.Out || t.Count-m.since < corpseTicks {
			r.stepMonster(id, t)
		}
	}
	r.stepDrops(t)
}
