package rules

import (
	"cmp"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// LevelID is a row of the table of AI levels.
type LevelID uint8

const (
	Easy LevelID = iota
	Normal
	Hard
	Levels // the number of levels
)

// Table returns the level's row, which must not be changed.
func (id LevelID) Table() *Level { return &levels[id] }

// Level is how well the AI plays. The chances are out of 100.
type Level struct {
	Name     string
	Reaction uint8 // ticks for which it must watch a threat before it answers
	Dawdles  int   // the chance that it does nothing for a while between plans
	Defends  int   // that it answers a threat
	Skills   int   // that it uses a skill that is ready and in range
	Punishes int   // that it sees a foe who cannot act
}

var levels = [Levels]Level{
	Easy:   {Name: "Easy", Reaction: 54, Dawdles: 50, Defends: 45, Skills: 25, Punishes: 0},
	Normal: {Name: "Normal", Reaction: 32, Dawdles: 15, Defends: 75, Skills: 50, Punishes: 40},
	Hard:   {Name: "Hard", Reaction: 22, Dawdles: 0, Defends: 92, Skills: 70, Punishes: 95},
}

// Mind is an AI player's memory. It plays with the buttons that a person has,
// and with a person's limits: it looks at its target only between plans, and
// answers a threat only after watching it for its level's Reaction.
type Mind struct {
	Target fixed.Vec // where the foe was when the plan was made, or the place to flee
	Button Input     // what the plan presses
	Plan   plan
	Left   uint8 // ticks until the next plan

	// Ticks for which an attack, and a marked area, have threatened it.
	Alert, Unease uint8
}

// Think returns the buttons that the AI holds for seat on this tick. It changes
// only m and r.
func (m *Mind) Think(s *State, seat sim.Seat, r *rng.Source) Input {
	me := &s.Fighters[seat]
	if turn, _ := s.Turn(); turn.Seats.Has(seat) {
		return m.choose(s.appealing(seat, turn.Kind), r)
	}
	if s.Choosing().Has(seat) {
		return m.browse(r)
	}
	if s.Phase != PhaseFight || me.Stance == Out || s.foes(seat) == 0 && !s.Mode.Table().Waves {
		*m = Mind{}
		return 0
	}
	level := s.Levels[seat].Table()
	if !me.Hero.Boss() {
		m.watch(s, seat, level, r)
	}
	if !countDown(&m.Left) {
		m.plan(s, seat, level, r)
	}
	return s.careful(me, s.outOfFire(me, m.buttons(me)))
}

// appealing returns what is open to a seat, less the heroes that a partner has
// picked or, from an earlier seat, points at. In a free-for-all it avoids everyone's.
func (s *State) appealing(seat sim.Seat, kind TurnKind) uint16 {
	open := s.Open(kind)
	fresh := open
	for partner := range s.Seats().All() {
		switch d := &s.Draft; {
		case partner == seat || kind != Pick || s.Team(partner) != s.Team(seat) && !s.Mode.Table().FreeForAll():
		case d.Picks[partner] > 0:
			fresh &^= 1 << d.Lineups[partner][0]
		case partner < seat:
			fresh &^= 1 << d.Cursors[partner] >> 1
		}
	}
	return cmp.Or(fresh, open)
}

// choose points at something open for a moment, and then takes it.
func (m *Mind) choose(open uint16, r *rng.Source) Input {
	if (!countDown(&m.Left) || open&(1<<m.Button.choice()>>1) == 0) && open != 0 {
		m.Button, m.Left = Choosing(HeroID(AnyOf(open, r))), 110
	}
	// It keeps pressing, in case a rollback takes the first press back.
	return m.Button | when(m.Left < 70 && m.tap(), Confirm)
}

// browse steps through the upgrades on offer, and takes one by chance.
func (m *Mind) browse(r *rng.Source) Input {
	if !countDown(&m.Left) {
		m.Button, m.Left = [...]Input{Left, Right, Right, Light, Light}[r.IntN(5)], 5*tapTicks
	}
	return when(m.Left < tapTicks, m.Button)
}

// watch counts how long each kind of threat has been in sight, and drops the
// plan to answer one.
func (m *Mind) watch(s *State, seat sim.Seat, level *Level, r *rng.Source) {
	me := &s.Fighters[seat]
	area, marked := s.markedArea(seat)
	if count(&m.Unease, marked) >= level.Reaction && m.Unease%16 == level.Reaction%16 && m.Plan != flee && r.Chance(level.Defends, 100) {
		m.Plan, m.Left, m.Target = flee, 60, s.wayOut(me, area)
	}
	if count(&m.Alert, s.attacked(seat)) != level.Reaction || m.Plan == flee || !r.Chance(level.Defends, 100) {
		return
	}
	if me.Hero.Table().Moves[SlotSkill2].Parries && s.Ready(seat, SlotSkill2) {
		m.cast(me, SlotSkill2, r)
	} else {
		m.adopt(whenAttacked, r)
	}
}

// count adds to a counter while a condition holds, and else clears it.
func count(ticks *uint8, holds bool) uint8 {
	countUp(ticks)
	if !holds {
		*ticks = 0
	}
	return *ticks
}

// attacked reports whether a foe nearby is winding up, or a shot is coming.
func (s *State) attacked(seat sim.Seat) bool {
	const shotAlarm, margin = 460 * fixed.One, 70 * fixed.One
	me := &s.Fighters[seat]
	body := me.Body()
	for i := range s.foes(seat).All() {
		foe := &s.Fighters[i]
		gap := me.Pos.Sub(foe.Pos)
		if foe.WindingUp() && !foe.Hero.Boss() && gap.X.Abs() < fixed.Int(foe.Move().Far)+closeRange && gap.Y.Abs() < 2*storey {
			return true
		}
		for j := range s.Shots[i] {
			shot := &s.Shots[i][j]
			if shot.Life == 0 || shot.Vel.X == 0 || !shot.Dangerous(foe) {
				continue
			}
			ahead := shot.Facing.Of(me.Pos.X - shot.Pos.X)
			if ahead > 0 && ahead < shotAlarm && shot.Pos.Y > body.Min.Y-margin && shot.Pos.Y < body.Max.Y+margin {
				return true
			}
		}
	}
	return s.Mode.Table().Waves && s.hunted(seat)
}

// markedArea returns a place that a seat stands in and that is shown to be
// struck soon: by lightning, a boss, or a shot that waits or lingers.
func (s *State) markedArea(seat sim.Seat) (Box, bool) {
	body := s.Fighters[seat].Body()
	body.Min.X, body.Max.X = body.Min.X-elbowRoom, body.Max.X+elbowRoom
	if s.Warned() && s.Map.Table().Hazard.Radius > 0 && s.Bolt().Overlaps(body) {
		return s.Bolt(), true
	}
	for i := range s.foes(seat).All() {
		foe := &s.Fighters[i]
		if area, ok := foe.Threat(); ok && foe.Hero.Boss() && area.Overlaps(body) {
			return area, true
		}
		for j := range s.Shots[i] {
			shot := &s.Shots[i][j]
			if shot.Life == 0 || shot.Move(foe).Hit.Damage == 0 || shot.Vel.X != 0 && shot.Move(foe).Rehit == 0 {
				continue
			}
			area := shot.Area(foe)
			if shot.Vel.Y < 0 {
				area.Min.Y = fixed.Min
			}
			if area.Overlaps(body) {
				return area, true
			}
		}
	}
	if s.Mode.Table().Waves {
		return s.Horde.marked(body)
	}
	return Box{}, false
}

// wayOut returns the nearest place beside an area that has ground under it.
func (s *State) wayOut(me *Fighter, area Box) fixed.Vec {
	const clear = 90 * fixed.One
	near, far := fixed.Vec{X: area.Min.X - clear, Y: me.Pos.Y}, fixed.Vec{X: area.Max.X + clear, Y: me.Pos.Y}
	if far.X-me.Pos.X < me.Pos.X-near.X {
		near, far = far, near
	}
	bounds := s.Map.Table().Bounds
	if _, ok := s.Ground(near); !ok || !bounds.holds(near) {
		return bounds.Clamp(far)
	}
	return near
}

// outOfFire changes buttons that would keep a fighter in the closing fire, or take it there.
func (s *State) outOfFire(me *Fighter, in Input) Input {
	const margin = 40 * fixed.One
	if !s.Mode.Table().Closes {
		return in
	}
	left, right := s.Unburnt()
	switch x := me.Pos.X; {
	case right-left < 3*margin: // there is nowhere to go
	case x < left+margin/2:
		return Right
	case x > right-margin/2:
		return Left
	case x < left+margin:
		return in &^ (Left | Dodge)
	case x > right-margin:
		return in &^ (Right | Dodge)
	}
	return in
}

// careful changes buttons that would take a fighter over a cliff, and brings one
// back that has gone over.
func (s *State) careful(me *Fighter, in Input) Input {
	const lookAhead, dodgeAhead = 70 * fixed.One, 220 * fixed.One
	if !s.Map.Table().Cliff() {
		return in
	}
	solid := func(ahead fixed.Num) bool {
		_, ok := s.Ground(fixed.Vec{X: me.Pos.X + ahead, Y: me.Pos.Y})
		return ok
	}
	inward := when(me.Pos.X > 0, Left) | when(me.Pos.X < 0, Right)
	switch steer := in.steer(); {
	case !solid(0):
		// It holds a jump while it rises, and presses again once it falls.
		return inward | when(me.Vel.Y > 0 || me.Pos.Y < storey && s.Time%8 < 4, Jump)
	case steer != 0 && !solid(steer.Of(lookAhead)):
		return in &^ (Left | Right | Dodge)
	case me.Stance == Attacking && !solid(me.Facing.Of(lookAhead)):
		return in &^ Light // the next blow of a chain would lunge over
	case in.Has(Dodge) && !solid(steer.Of(dodgeAhead)):
		return in &^ Dodge
	}
	return in
}

func when(condition bool, in Input) Input {
	if condition {
		return in
	}
	return 0
}
