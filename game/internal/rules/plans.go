package rules

import (
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// plan is what the AI does for a while.
type plan uint8

const (
	wait plan = iota
	approach
	retreat
	leap
	guard
	evade
	flee
	chain
	cast // holds Mind.Button, then lets go
	plans
)

const (
	closeRange = 115 * fixed.One
	midRange   = 300 * fixed.One
	storey     = 70 * fixed.One // a greater height is another level

	leapTicks = 76
	tapTicks  = 6 // a tapped button is down for so long, then up for as long
)

// option is a plan, how likely it is, and the least and most ticks it lasts.
type option struct {
	plan     plan
	weight   int
	min, max int32
}

// What the AI may do in each situation, if it uses no skill.
var (
	whenClose    = []option{{chain, 10, 44, 56}, {guard, 3, 24, 50}, {retreat, 2, 20, 40}, {evade, 1, 30, 40}, {leap, 1, leapTicks, leapTicks}}
	whenOpen     = []option{{chain, 1, 44, 56}}
	whenCrowded  = []option{{retreat, 5, 24, 44}, {approach, 2, 16, 30}, {leap, 1, leapTicks, leapTicks}, {wait, 2, 10, 20}}
	whenMid      = []option{{approach, 10, 16, 36}, {leap, 2, leapTicks, leapTicks}, {wait, 2, 10, 20}}
	whenFar      = []option{{approach, 1, 24, 44}}
	whenBelow    = []option{{leap, 3, leapTicks, leapTicks}, {approach, 1, 20, 30}}
	whenAttacked = []option{{guard, 7, 36, 56}, {evade, 2, 30, 40}, {leap, 1, leapTicks, leapTicks}}
	whenIdle     = []option{{wait, 3, 24, 60}, {retreat, 1, 20, 40}}
	whenProwling = []option{{approach, 2, 40, 80}, {wait, 1, 40, 80}}
)

// striking returns the gap between feet within which a light attack hits.
func striking(me *Fighter, foe target) fixed.Num {
	return me.Hero.Table().Moves[SlotLight1].Reach.Max.X + foe.girth
}

func (m *Mind) plan(s *State, seat sim.Seat, level *Level, r *rng.Source) {
	me := &s.Fighters[seat]
	foe, found := s.nearestFoe(seat)
	if (!found || distance(foe.pos, me.Pos) > striking(me, foe)) && m.rescue(s, seat) {
		return
	}
	if !found {
		m.Plan, m.Left = wait, tapTicks
		return
	}
	m.Target = foe.pos
	gap := foe.pos.Sub(me.Pos)
	across := gap.X.Abs()
	near := across < striking(me, foe)
	switch {
	case me.Stance == Attacking || me.Stance == Stunned || me.Stance == Dazed:
		m.Plan, m.Left = wait, tapTicks // a plan would be stale before it could begin
	case r.Chance(level.Dawdles, 100):
		m.adopt(whenIdle, r)
	case me.Hero.Boss():
		// It pauses between attacks less often in each phase.
		if r.Chance(BossPhases-int(me.Rage), BossPhases+2) || !m.useSkill(s, seat, gap, r) {
			m.adopt(whenProwling, r)
		}
	case near && gap.Y.Abs() < storey && foe.open && r.Chance(level.Punishes, 100):
		m.adopt(whenOpen, r)
	case r.Chance(level.Skills, 100) && m.useSkill(s, seat, gap, r):
	case gap.Y < -storey || across > max(midRange, me.Hero.Table().Spacing+storey):
		m.adopt(whenFar, r)
	case gap.Y > storey && !me.Grounded:
		m.Plan, m.Left = approach, tapTicks // a leap needs both jumps
	case gap.Y > storey && foe.grounded:
		m.adopt(whenBelow, r)
	case near && foe.guarded >= uint16(level.Reaction) && r.Chance(1, 2):
		m.cast(me, SlotHeavy, r)
	case near:
		m.adopt(whenClose, r)
	case across < me.Hero.Table().Spacing:
		m.adopt(whenCrowded, r)
	default:
		m.adopt(whenMid, r)
	}
}

// rescue plans to go to a fallen partner and stay there, if there is one to revive.
func (m *Mind) rescue(s *State, seat sim.Seat) bool {
	me := &s.Fighters[seat]
	partner, far := s.nearestOf(s.Downed(), me.Pos)
	if far == fixed.Max || seat == bossSeat {
		return false
	}
	m.Plan, m.Left, m.Target = approach, 4*tapTicks, s.Fighters[partner].Pos
	if s.Fighters[partner].reachedBy(me) {
		m.Plan = wait
	} else if m.Target.Y-me.Pos.Y > storey && me.Grounded {
		m.Plan, m.Left = leap, leapTicks
	}
	return true
}

// useSkill plans a move that is ready and in range, if there is one.
func (m *Mind) useSkill(s *State, seat sim.Seat, gap fixed.Vec, r *rng.Source) bool {
	me := &s.Fighters[seat]
	for _, opener := range openers {
		slot := opener.ground
		move := &me.Hero.Table().Moves[slot]
		inRange := gap.X.Abs() >= fixed.Int(move.Near) && gap.X.Abs() < fixed.Int(move.Far)
		level := move.Shot.Aimed || gap.Y > -storey && gap.Y < max(storey, move.Reach.Max.Y)
		// A heavy attack has no cooldown to keep it rare.
		if !inRange || !level || !s.Ready(seat, slot) || slot == SlotHeavy && move.Cooldown == 0 && r.Chance(2, 3) {
			continue
		}
		if clone := s.newestClone(seat); move.Swaps && clone != nil && clone.Vel.Y != 0 {
			continue // it has not landed, and may never
		}
		// A dash slides on after its end, or leads into another.
		dash := me.Facing.Toward(gap.X).Of(move.Dash.X * fixed.Num(move.Active) * 3 / 2)
		if _, safe := s.Ground(fixed.Vec{X: me.Pos.X + dash, Y: me.Pos.Y}); safe || !s.Map.Table().Cliff() {
			m.cast(me, slot, r)
			return true
		}
	}
	return false
}

func (m *Mind) cast(me *Fighter, slot Slot, r *rng.Source) {
	m.Plan, m.Left = cast, 3*tapTicks
	for _, opener := range openers {
		if opener.ground == slot {
			m.Button = opener.button
		}
	}
	if move := &me.Hero.Table().Moves[slot]; move.Charge > 0 && r.Chance(1, 2) {
		m.Left += uint8(r.Between(0, int32(move.HoldAt)+int32(move.Charge)*5/4))
	}
}

func (m *Mind) adopt(options []option, r *rng.Source) {
	total := 0
	for _, o := range options {
		total += o.weight
	}
	pick := r.IntN(total)
	for _, o := range options {
		pick -= o.weight
		if pick < 0 {
			m.Plan, m.Left = o.plan, uint8(r.Between(o.min, o.max))
			return
		}
	}
}

func (m *Mind) tap() bool { return m.Left/tapTicks%2 == 1 }

// buttons carries out the plan. Presses are timed from the plan, not from the
// fighter's response, so they work under input delay too.
func (m *Mind) buttons(me *Fighter) Input {
	gap := m.Target.Sub(me.Pos)
	toward, away := Right, Left
	if me.Facing.Toward(gap.X) < 0 {
		toward, away = Left, Right
	}
	near, level := gap.X.Abs() < me.Hero.Table().Moves[SlotLight1].Reach.Max.X, gap.Y.Abs() < storey
	switch m.Plan {
	case approach:
		if near && level {
			m.Left = 0
		}
		return when(!near, toward) | when(gap.Y < -storey, Down)
	case retreat:
		return away
	case leap:
		first := m.Left > leapTicks/2
		second := m.Left < leapTicks/2-tapTicks && gap.Y > -storey
		return when(!near, toward) | when(first || second, Jump) | when(near && gap.Y < storey && gap.Y > -2*storey && m.tap() && !first, Light)
	case guard:
		return Block
	case evade:
		return toward | when(m.Left > 4*tapTicks, Dodge)
	case flee:
		if gap.X.Abs() < elbowRoom {
			m.Left = 0
		}
		return toward | when(gap.X.Abs() > closeRange && m.tap(), Dodge)
	case chain:
		return when(m.Left > 40 || m.tap(), Light)
	case cast:
		return when(m.Left > tapTicks, m.Button)
	}
	return 0
}
