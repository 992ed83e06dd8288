package rules

import (
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// Mind is an AI player's memory. It plays with the buttons that a person has,
// and with a person's limits: it looks at its target only between plans, and
// answers a threat only after watching it for reactionTicks.
type Mind struct {
	Plan   plan
	Left   uint8     // ticks until the next plan
	Alert  uint8     // ticks for which a threat has been in sight
	Target fixed.Vec // where the foe was when the plan was made
}

type plan uint8

const (
	wait plan = iota
	approach
	retreat
	leap
	guard
	evade
	chain
	smash
	shoot
	plans
)

const (
	reactionTicks = 26 // 217 ms

	closeRange = 115 * fixed.One
	midRange   = 300 * fixed.One
	shotAlarm  = 460 * fixed.One // a nearer shot is a threat
	storey     = 70 * fixed.One  // a greater height is another level

	leapTicks = 76
	tapTicks  = 6 // a tapped button is down for so long, then up for as long
)

// option is a plan, how likely it is, and the least and most ticks it lasts.
type option struct {
	plan     plan
	weight   int
	min, max int32
}

// What the AI may do in each situation.
var (
	whenClose = []option{
		{chain, 9, 44, 56}, {smash, 2, 30, 90}, {guard, 4, 30, 60},
		{retreat, 2, 20, 40}, {evade, 1, 30, 40}, {wait, 2, 12, 24},
	}
	whenGuarded = []option{{smash, 4, 60, 110}, {chain, 3, 44, 56}, {retreat, 2, 20, 40}}
	whenMid     = []option{
		{approach, 10, 20, 40}, {smash, 1, 40, 90}, {shoot, 2, 30, 50},
		{leap, 2, leapTicks, leapTicks}, {wait, 2, 12, 24},
	}
	whenFar      = []option{{approach, 7, 30, 50}, {shoot, 3, 30, 50}}
	whenBelow    = []option{{leap, 3, leapTicks, leapTicks}, {approach, 1, 20, 30}}
	whenAbove    = []option{{approach, 1, 20, 30}}
	whenAttacked = []option{{guard, 6, 40, 60}, {evade, 2, 30, 40}, {leap, 1, leapTicks, leapTicks}, {wait, 2, 12, 24}}
)

// Think returns the buttons that the AI holds for seat on this tick. It changes
// only m and r.
func (m *Mind) Think(s *State, seat sim.Seat, r *rng.Source) Input {
	me := &s.Fighters[seat]
	if s.Phase != PhaseFight || me.Stance == Out || s.foes(seat) == 0 {
		*m = Mind{}
		return 0
	}
	if s.threatened(seat) {
		countUp(&m.Alert)
	} else {
		m.Alert = 0
	}
	if m.Alert == reactionTicks {
		m.adopt(whenAttacked, r)
	} else if !countDown(&m.Left) {
		foe := s.nearestFoe(seat)
		m.Target = foe.Pos
		m.adopt(situation(me, foe), r)
	}
	return m.buttons(me)
}

func situation(me, foe *Fighter) []option {
	gap := foe.Pos.Sub(me.Pos)
	switch {
	case gap.Y < -storey:
		return whenAbove
	case gap.X.Abs() > midRange:
		return whenFar
	case gap.Y > storey && foe.Grounded:
		return whenBelow
	case gap.X.Abs() > closeRange:
		return whenMid
	case foe.Stance == Blocking && foe.Age >= reactionTicks:
		return whenGuarded
	}
	return whenClose
}

func (m *Mind) adopt(options []option, r *rng.Source) {
	total := 0
	for _, o := range options {
		total += o.weight
	}
	pick := r.IntN(total)
	for _, o := range options {
		if pick -= o.weight; pick < 0 {
			m.Plan, m.Left = o.plan, uint8(r.Between(o.min, o.max))
			return
		}
	}
}

// buttons carries out the plan. Presses are timed from the plan, not from the
// fighter's response, so they work under input delay too.
func (m *Mind) buttons(me *Fighter) Input {
	gap := m.Target.Sub(me.Pos)
	toward, away := Right, Left
	if gap.X < 0 || gap.X == 0 && me.Facing < 0 {
		toward, away = Left, Right
	}
	near, level := gap.X.Abs() < closeRange*3/4, gap.Y.Abs() < storey
	when := func(condition bool, in Input) Input {
		if condition {
			return in
		}
		return 0
	}
	tap := m.Left/tapTicks%2 == 1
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
		return when(!near, toward) | when(first || second, Jump) | when(near && level && tap && !first, Light)
	case guard:
		return Block
	case evade:
		return toward | when(m.Left > 4*tapTicks, Dodge)
	case chain:
		return when(tap, Light)
	case smash:
		return when(m.Left > tapTicks, Heavy)
	case shoot:
		if me.Cooldowns[SlotShot] > 0 {
			return toward
		}
		return when(tap, Shoot)
	}
	return 0
}

// nearestFoe needs a foe to be standing.
func (s *State) nearestFoe(seat sim.Seat) (nearest *Fighter) {
	best := fixed.Max
	for i := range s.foes(seat).All() {
		foe := &s.Fighters[i]
		gap := foe.Pos.Sub(s.Fighters[seat].Pos)
		if distance := gap.X.Abs() + gap.Y.Abs(); distance < best {
			best, nearest = distance, foe
		}
	}
	return nearest
}

// threatened reports whether a foe nearby is winding up, or a shot is coming.
func (s *State) threatened(seat sim.Seat) bool {
	me := &s.Fighters[seat]
	body := me.Body()
	for i := range s.foes(seat).All() {
		foe := &s.Fighters[i]
		gap := me.Pos.Sub(foe.Pos)
		windingUp := foe.Stance == Attacking && foe.Age < foe.Move().Startup
		if windingUp && gap.X.Abs() < midRange && gap.Y.Abs() < 2*storey {
			return true
		}
		for _, shot := range s.Shots[i] {
			ahead := shot.Facing.of(me.Pos.X - shot.Pos.X)
			if shot.Life > 0 && ahead > 0 && ahead < shotAlarm && shot.Pos.Y > body.Min.Y && shot.Pos.Y < body.Max.Y {
				return true
			}
		}
	}
	return false
}
