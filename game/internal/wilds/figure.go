package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

// soloIDs is the number of a fighter's entities: itself, its ball and its shots.
const soloIDs = 2 + rules.MaxShots

// slack is the ticks by which a Since may be off. A hero waits for late inputs and
// then catches up, which would otherwise change its Look each time.
const slack = 4

// figure shows a hero or the boss to others, and remembers what it showed.
type figure struct {
	since [soloIDs]uint16
	ball  fixed.Vec
}

// steady returns the Since of a part that is so many ticks old.
func (g *figure) steady(part int, now int64, age int) uint16 {
	since := uint16(now - int64(age))
	if drift := int16(since - g.since[part]); drift > slack || drift < -slack {
		g.since[part] = since
	}
	return g.since[part]
}

// show completes a Look that has a fighter's Player, health and rank.
func (g *figure) show(t *tick, id world.EntityID, o *rules.Solo, l Look) {
	owner := when(l.Player <= world.MaxPlayers, world.PlayerID(l.Player)) // a companion is not predicted
	part := Look{Row: uint8(o.Hero), Player: l.Player}
	charging := o.Stance == rules.Attacking && o.Charge > 0 && o.Age == o.Move().HoldAt
	l.Kind, l.Row, l.Facing, l.Stance = KindHero, part.Row, o.Facing, o.Stance
	l.Flags |= when(!o.Grounded, Airborne) | when(o.AirJumps > 0, AirJumped) | when(charging, Charging) | when(o.Safe > 0, Safe) | when(o.Chill > 0, Chilled)
	switch {
	case charging && o.Charge == o.Move().Charge, o.Stance == rules.Free:
	case charging:
		g.steady(0, t.Count, int(o.Age)+int(o.Charge))
	default:
		g.steady(0, t.Count, int(o.Age))
	}
	l.Since, l.Slot = g.since[0], o.Slot
	e := entity{ID: id, Pos: o.Pos, Look: l, Owner: owner}
	if o.Stop == 0 {
		e.Vel = o.Vel
	}
	t.Show(e)

	if o.Hero.Table().Tether > 0 {
		part.Kind = KindBall
		e = entity{ID: id + 1, Pos: o.Ball.Pos, Look: part, Owner: owner}
		if distance(o.Ball.Pos, g.ball) < px(100) {
			e.Vel = o.Ball.Pos.Sub(g.ball)
		}
		g.ball = o.Ball.Pos
		t.Show(e)
	}

	part.Kind = KindShot
	for i := range o.Shots {
		shot := &o.Shots[i]
		if shot.Life == 0 && shot.Fade == 0 {
			continue
		}
		e = entity{ID: id + 2 + world.EntityID(i), Pos: shot.Pos, Look: part, Owner: owner}
		age := -int(shot.Wait)
		if shot.Life == 0 {
			age, e.Look.Stance = rules.FadeTicks-int(shot.Fade), rules.Out
		} else if shot.Wait == 0 {
			age, e.Vel = int(shot.Move(&o.Fighter).Shot.Life-shot.Life), shot.Vel
		}
		e.Look.Facing, e.Look.Slot, e.Look.Since = shot.Facing, shot.Slot, g.steady(2+i, t.Count, age)
		t.Show(e)
	}
}
