package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

const maxBolts = 64

var mouth = fixed.V(30, 58)

// bolt is a monster's missile. It flies on through those it hits.
type bolt struct {
	kind         rules.MonsterID
	pos, vel     fixed.Vec
	facing       rules.Side
	hit          rules.Hit
	spared       playerSet
	since, until int64
}

// fireBolt makes a monster's bolt, unless the line has maxBolts already.
func (r *Rules) fireBolt(m *monster, hit rules.Hit, now int64) {
	launch := m.kind.Table().Bolt
	b := bolt{kind: m.kind, facing: m.facing, hit: hit, since: now, until: now + int64(launch.Wait+launch.Life)}
	if launch.Speed > 0 {
		b.pos, b.vel.X = m.pos.Add(fixed.Vec{X: m.facing.Of(mouth.X), Y: mouth.Y}), m.facing.Of(launch.Speed)
	} else {
		b.pos = m.aim
		if r.seats[m.prey].prey != nil {
			b.pos = r.seats[m.prey].prey.Hero.Pos
		}
		b.pos.Y, _ = r.land.Ground(0, b.pos)
	}
	for i := range r.bolts {
		// Its attacks outlive it, and refer to it.
		if old := &r.bolts[i]; old.until == 0 || now > old.until+attackHistory {
			*old = b
			return
		}
	}
}

func (r *Rules) stepBolts(t *tick) {
	for i := range r.bolts {
		b := &r.bolts[i]
		if t.Count >= b.until {
			continue
		}
		row := b.kind.Table()
		b.pos = b.pos.Add(b.vel)
		if t.Count-b.since >= int64(row.Bolt.Wait) {
			r.attack(attack{rules.SwipeAt(row.Reach, b.pos, b.facing), b.hit, b.pos.Sub(b.vel), &b.spared}, t)
		}
		t.Show(entity{
			ID: boltIDs + world.EntityID(i), Pos: b.pos, Vel: b.vel,
			Look: Look{Kind: KindBolt, Row: uint8(b.kind), Facing: b.facing, Since: uint16(b.since)},
		})
	}
}
