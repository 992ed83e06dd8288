package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// Limits of a horde. More monsters wait for a place, and a further bolt is not fired.
const (
	MaxMobs  = 128
	MaxBolts = 16
)

// Ticks for which a monster rises before it can act or be hit, flashes after a blow,
// and lies dead.
const (
	RiseTicks   = 72
	HurtTicks   = 24
	corpseTicks = 60
)

const (
	thinkTicks = 12 // a monster changes course only so often
	hover      = 84 * fixed.One

	// So many may attack one hero at once. The rest wait their turn at a distance.
	dayAttackers, nightAttackers = 3, 4

	// What each wave after the first adds to its monsters, what night does, and being elite.
	waveHealth, waveDamage   Percent = 9, 8
	nightSpeed, nightDamage  Percent = 35, 30
	eliteHealth, eliteDamage Percent = 150, 40
	nightElites                      = 12 // out of 100 that come by night
)

var mouth = fixed.V(30, 58)

// Horde is the monsters of one wave.
type Horde struct {
	Size, Sent uint16 // the wave's monsters, and how many have set out
	Used       uint8  // no place in Mobs from here on has been taken
	Mobs       [MaxMobs]Mob
	Bolts      [MaxBolts]MobBolt
	// Struck has the monsters that each hero's present attacks have hit, by source.
	Struck [MaxParty][Sources]mobSet
}

// mobSet has a bit for each place in Horde.Mobs.
type mobSet [MaxMobs / 32]uint32

// Mob is one monster in a match. The zero value is an empty place.
type Mob struct {
	Pos, Vel fixed.Vec
	Aim      fixed.Vec // where its prey was as its attack began

	Health, Full int16
	Age          uint16 // ticks in the stance
	Rest, Chill  uint16 // ticks until it may attack, and until it thaws

	Kind             MonsterID
	Stance           Stance // Free, Attacking, Stunned or Out
	Facing           Side
	Elite, Grounded  bool
	Prey             sim.Seat
	Struck           sim.SeatSet // by its attack
	Rise, Stun, Hurt uint8       // ticks left of each
}

// Present reports whether there is a monster in the place, if only a dead one.
func (m *Mob) Present() bool { return m.Facing != 0 }

// open reports whether the monster can be hit.
func (m *Mob) open() bool { return m.Present() && m.Health > 0 && m.Rise == 0 }

func (m *Mob) enter(stance Stance) { m.Stance, m.Age, m.Vel = stance, 0, fixed.Vec{} }

// MobBolt is a monster's missile. It flies on through those it hits.
type MobBolt struct {
	Pos, Vel fixed.Vec
	Left     uint16 // ticks, with those for which it is only announced
	Kind     MonsterID
	Facing   Side
	Elite    bool
	Struck   sim.SeatSet
}

// Shot describes the bolt as a shot.
func (b *MobBolt) Shot() Shot {
	row := &b.Kind.Table().Bolt
	life := min(b.Left, uint16(row.Life))
	return Shot{Pos: b.Pos, Vel: b.Vel, Facing: b.Facing, Wait: uint8(b.Left - life), Life: life}
}

// Alive returns how many monsters are on the stage.
func (h *Horde) Alive() (n int) {
	for i := range h.Mobs[:h.Used] {
		if m := &h.Mobs[i]; m.Present() && m.Health > 0 {
			n++
		}
	}
	return n
}

// Remaining also counts those that have yet to come.
func (h *Horde) Remaining() int { return h.Alive() + max(int(h.Size)-int(h.Sent), 0) }

// nearestMob returns the monster that a seat could hit and that is nearest to a place, or nil.
func (s *State) nearestMob(seat sim.Seat, pos fixed.Vec) (nearest *Mob) {
	if seat == bossSeat {
		return nil
	}
	best := fixed.Max
	for i := range s.Horde.Mobs[:s.Horde.Used] {
		if m := &s.Horde.Mobs[i]; m.open() && distance(m.Pos, pos) < best {
			best, nearest = distance(m.Pos, pos), m
		}
	}
	return nearest
}

// sendMob brings a monster in at either end of the floor, and reports whether there was room.
func (s *State) sendMob() bool {
	h, place := &s.Horde, 0
	for place < int(h.Used) && h.Mobs[place].Present() {
		place++
	}
	if place == MaxMobs {
		return false
	}
	h.Used = max(h.Used, uint8(place+1))
	kind, side, field := s.drawMonster(), Side(2*s.RNG.IntN(2)-1), s.Map.Table().field()
	row, depth := kind.Table(), int32(140)
	if row.Hides > 0 { // it burrows, and so may come up anywhere
		depth = field.Max.X.Floor()
	}
	m := &h.Mobs[place]
	*m = Mob{
		Kind: kind, Facing: -side, Pos: fixed.Vec{X: side.Of(field.Max.X - fixed.Int(s.RNG.Between(0, depth)))},
		Rise: RiseTicks, Rest: uint16(s.RNG.IntN(TickRate)), Elite: s.Night() && s.RNG.Chance(nightElites, 100),
	}
	if row.Flies {
		m.Pos.Y = fixed.Int(s.RNG.Between(160, 360))
	}
	more := waveHealth * (Percent(s.Round) - 1)
	if m.Elite {
		more += eliteHealth
	}
	m.Full = int16(row.Health + more.Of(row.Health))
	m.Health, m.Pos = m.Full, field.Clamp(m.Pos)
	return true
}

// drawMonster draws one of the kinds that the wave has.
func (s *State) drawMonster() (drawn MonsterID) {
	total := 0
	for kind, muster := range musters {
		if muster.from <= s.Round {
			total += muster.weight
			if s.RNG.IntN(total) < muster.weight {
				drawn = MonsterID(kind)
			}
		}
	}
	return drawn
}

// rout fells what is left of a wave.
func (s *State) rout() {
	h := &s.Horde
	h.Sent, h.Bolts = h.Size, [MaxBolts]MobBolt{}
	for i := range h.Mobs[:h.Used] {
		if m := &h.Mobs[i]; m.Present() && m.Health > 0 {
			m.enter(Out)
			m.Health = 0
		}
	}
}

// hunt is what the monsters know on one tick.
type hunt struct {
	*State
	t     *tick
	stage *Map
	field Box
	prey  sim.SeatSet   // the heroes that can be attacked
	turns [MaxParty]int // how many more may attack each
	pace  Percent
}

// moveHorde advances every monster and bolt. It hits no one: see clash.fightHorde.
func (s *State) moveHorde(stage *Map, t *tick) {
	h, attackers := hunt{State: s, t: t, stage: stage, field: stage.field()}, dayAttackers
	if s.Phase == PhaseFight {
		h.prey = s.standing(0)
	}
	if s.Night() {
		h.pace, attackers = nightSpeed, nightAttackers
	}
	for seat := range h.turns {
		h.turns[seat] = attackers
	}
	mobs := s.Horde.Mobs[:s.Horde.Used]
	for i := range mobs {
		if m := &mobs[i]; m.Present() && m.Stance == Attacking {
			h.turns[m.Prey]--
		}
	}
	for i := range mobs {
		if mobs[i].Present() {
			h.step(&mobs[i], i)
		}
	}
	for i := range s.Horde.Bolts {
		if b := &s.Horde.Bolts[i]; countDown(&b.Left) {
			b.Pos = b.Pos.Add(b.Vel)
			if !stage.Bounds.holds(b.Pos) {
				*b = MobBolt{}
			}
		}
	}
}

func (h *hunt) step(m *Mob, place int) {
	if countDown(&m.Rise) {
		return
	}
	row := m.Kind.Table()
	countUp(&m.Age)
	countDown(&m.Rest)
	countDown(&m.Chill)
	countDown(&m.Hurt)
	switch m.Stance {
	case Free:
		if (h.Time+uint32(place))%thinkTicks == 0 && (m.Grounded || row.Flies) {
			h.think(m, place)
		}
	case Attacking:
		h.swing(m, place)
	case Out:
		if m.Age >= corpseTicks {
			*m = Mob{}
			return
		}
		fallthrough
	default:
		if m.Grounded || row.Flies {
			m.Vel.X = m.Vel.X.Toward(0, slideDrag)
		}
		if row.Flies && m.Stance != Out {
			m.Vel.Y = m.Vel.Y.Toward(0, slideDrag)
		}
		if m.Stance != Out && !countDown(&m.Stun) {
			m.Stance, m.Age = Free, 0
		}
	}
	h.move(m, row.Flies && m.Stance != Out)
}

// move applies a monster's velocity, and gravity unless it flies. None leaves the floor's span.
func (h *hunt) move(m *Mob, flies bool) {
	if !flies {
		m.Vel.Y = m.Vel.Y.Toward(-fallSpeed, gravity)
	}
	from := m.Pos
	m.Pos = h.field.Clamp(from.Add(m.Vel))
	m.Grounded = !flies && m.Pos.Y == 0
	if !flies && m.Pos.Y > 0 && m.Vel.Y <= 0 {
		dropping := m.Stance == Free && h.Fighters[m.Prey].Pos.Y < m.Pos.Y-storey
		if top, _, landed := h.stage.landing(h.Time, from, m.Pos, dropping); landed {
			m.Pos.Y, m.Grounded = top, true
		}
	}
	if m.Grounded {
		m.Vel.Y = 0
	}
}

// think sends a free monster after the nearest hero.
func (h *hunt) think(m *Mob, place int) {
	seat, far := h.nearestOf(h.prey, m.Pos)
	m.Vel = fixed.Vec{}
	if far == fixed.Max {
		return
	}
	row, prey := m.Kind.Table(), &h.Fighters[seat]
	gap := prey.Pos.Sub(m.Pos)
	m.Prey, m.Facing = seat, m.Facing.Toward(gap.X)
	if row.Flies {
		gap.Y += hover
	}
	eager := m.Rest == 0 && h.turns[seat] > 0
	if eager && gap.X.Abs() < row.Range && (gap.Y.Abs() < storey || row.Bolt.Speed > 0) {
		m.enter(Attacking)
		m.Aim, m.Struck = prey.Pos, 0
		h.turns[seat]--
		return
	}

	// Each keeps a gap of its own, which grows with the crowd, so that a pack does not stand in one spot.
	own := int32(place * 37 % 101)
	keep, pace := row.Range.Scale(60+own/3, 100), h.pace+Percent(own/4)
	if !eager {
		keep += fixed.Int(own * int32(h.Horde.Used) / 32)
	}
	if m.Chill > 0 {
		pace += chillSpeed
	}
	speed := pace.raise(row.Run)
	switch across := gap.X.Abs(); {
	case across > keep:
		m.Vel.X = m.Facing.Of(speed)
	case across < row.Shy || across < keep-closeRange:
		m.Vel.X = -m.Facing.Of(speed / 2)
	}
	switch {
	case row.Flies && gap.Y.Abs() > elbowRoom:
		m.Vel.Y = Side(gap.Y.Sign()).Of(speed)
	case !row.Flies && gap.Y >= storey && prey.Grounded && eager && gap.X.Abs() < max(row.Range, closeRange):
		m.Vel.Y = (2 * gravity).Mul(gap.Y + elbowRoom).Sqrt() // a leap that just clears the ledge
	}
}

// swing advances an attack by one tick.
func (h *hunt) swing(m *Mob, place int) {
	row := m.Kind.Table()
	switch age := int(m.Age); {
	case age == row.Windup:
		h.t.Emit(Effect{Kind: MonsterAttacked, Seat: m.Prey, Mob: uint8(place), Monster: m.Kind})
		switch {
		case row.Bolt.Form != NoShot:
			h.fireBolt(m)
		case row.Flies:
			m.Vel = m.Aim.Sub(m.Pos).Unit().Mul(row.Dash)
		default:
			m.Vel.X = m.Facing.Of(row.Dash)
		}
	case age == row.Windup+row.Active:
		m.Vel = fixed.Vec{}
	case age >= row.Windup+row.Active+row.Recovery:
		m.enter(Free)
		m.Rest = uint16(row.Rest + h.RNG.IntN(row.Rest/2))
	}
}

func (h *hunt) fireBolt(m *Mob) {
	row, pos := &m.Kind.Table().Bolt, m.Pos.Add(m.Facing.mirror(mouth))
	vel := m.Aim.Add(chest).Sub(pos).Unit().Mul(row.Speed)
	if row.Speed == 0 {
		pos = h.Fighters[m.Prey].Pos
		pos.Y, _ = h.Ground(pos)
	}
	for i := range h.Horde.Bolts {
		if b := &h.Horde.Bolts[i]; b.Left == 0 {
			*b = MobBolt{Pos: h.stage.Bounds.Clamp(pos), Vel: vel, Left: uint16(row.Wait + row.Life), Kind: m.Kind, Facing: m.Facing, Elite: m.Elite}
			return
		}
	}
}

// hunted reports whether a monster is about to strike at a seat, or a bolt is coming.
func (s *State) hunted(seat sim.Seat) bool {
	const notice, boltAlarm = 60, 240 * fixed.One
	h, me := &s.Horde, s.Fighters[seat].Pos
	for i := range h.Mobs[:h.Used] {
		if m := &h.Mobs[i]; m.Present() && m.Stance == Attacking && m.Prey == seat {
			row := m.Kind.Table()
			if left := row.Windup - int(m.Age); left > 0 && left < notice && row.Bolt.Form == NoShot {
				return true
			}
		}
	}
	for i := range h.Bolts {
		if b := &h.Bolts[i]; b.Left > 0 && b.Kind.Table().Bolt.Speed > 0 && b.Facing.Of(me.X-b.Pos.X) > 0 && distance(me, b.Pos) < boltAlarm {
			return true
		}
	}
	return false
}

// marked returns the area of a bolt that is announced over a body.
func (h *Horde) marked(body Box) (Box, bool) {
	for i := range h.Bolts {
		if b := &h.Bolts[i]; b.Left > 0 && b.Kind.Table().Bolt.Speed == 0 {
			if area := b.Kind.Table().Reach.At(b.Pos, b.Facing); area.Overlaps(body) {
				return area, true
			}
		}
	}
	return Box{}, false
}
