package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// FadeTicks is how long a spent shot bursts for.
const FadeTicks = 24

// Shot is anything that a move leaves in the world. It is announced while Wait
// is above 0, acts while Life is, and then bursts harmlessly for Fade ticks.
//
// Its fields leave no padding, which would split a checksum into a copy for each shot.
type Shot struct {
	Pos, Vel   fixed.Vec
	Life       uint16
	Facing     Side
	Slot       Slot  // of the move that fired it
	Charge     uint8 // of that move
	Wait, Fade uint8
	Struck     sim.SeatSet
}

// Move returns the move that fired the shot, given its owner.
func (shot *Shot) Move(owner *Fighter) *Move { return &owner.Hero.Table().Moves[shot.Slot] }

// Area returns what the shot hits, or is about to. For a clone it is the body.
func (shot *Shot) Area(owner *Fighter) Box { return shot.Move(owner).Reach.At(shot.Pos, shot.Facing) }

func (shot *Shot) isClone(owner *Fighter) bool {
	return shot.Life > 0 && shot.Move(owner).Shot.Form == Clone
}

// Dangerous reports whether the shot would hurt a foe in its Area on this tick.
func (shot *Shot) Dangerous(owner *Fighter) bool {
	return shot.Life > 0 && shot.Wait == 0 && shot.Move(owner).Hit.Damage > 0
}

func (shot *Shot) burst() { shot.Life, shot.Wait, shot.Fade = 0, 0, FadeTicks }

func (s *State) newestClone(seat sim.Seat) (newest *Shot) {
	for i := range s.Shots[seat] {
		if shot := &s.Shots[seat][i]; shot.isClone(&s.Fighters[seat]) && (newest == nil || shot.Life > newest.Life) {
			newest = shot
		}
	}
	return newest
}

// fire launches the current move's shots.
func (s *State) fire(seat sim.Seat, stage *Map) {
	f := &s.Fighters[seat]
	launch, origin := &f.Move().Shot, f.Pos
	if foe, ok := s.nearestFoe(seat); launch.Aimed && ok {
		origin = foe.pos
		origin.Y, _ = stage.Ground(s.Time, foe.pos)
	}
	sides := [...]Side{f.Facing, -f.Facing}
	ways := sides[:1]
	if launch.BothWays {
		ways = sides[:]
	}
	from, vel, wait := launch.From, launch.Vel, launch.Wait
	for range 1 + launch.More {
		for _, side := range ways {
			*s.spareShot(seat) = Shot{
				Pos: stage.Bounds.Clamp(origin.Add(side.mirror(from))), Vel: side.mirror(vel), Facing: side.Toward(side.Of(vel.X)),
				Slot: f.Slot, Charge: f.Charge, Wait: wait, Life: launch.Life,
			}
		}
		from, vel, wait = from.Add(launch.Apart), vel.Add(launch.Fan), wait+launch.Stagger
	}
}

// spareShot returns the seat's shot that has least left to do. Each fighter has
// shots of its own, so none can crowd out another's.
func (s *State) spareShot(seat sim.Seat) *Shot {
	left := func(shot *Shot) int { return (int(shot.Life)+int(shot.Wait))<<8 + int(shot.Fade) }
	shots := &s.Shots[seat]
	spare := &shots[0]
	for i := range shots {
		if left(&shots[i]) < left(spare) {
			spare = &shots[i]
		}
	}
	return spare
}

// flyShots moves every shot, then bursts those that meet an opposing one.
func (s *State) flyShots(stage *Map, t *tick) {
	type missile struct {
		shot    *Shot
		area    Box
		owner   sim.Seat
		clashed bool
	}
	var all [MaxFighters * MaxShots]missile
	flying := all[:0]
	for seat := range s.Seats().All() {
		owner := &s.Fighters[seat]
		for i := range s.Shots[seat] {
			shot := &s.Shots[seat][i]
			if shot.Life == 0 {
				countDown(&shot.Fade)
				continue
			}
			s.fly(seat, shot, stage, t)
			if launch := &shot.Move(owner).Shot; shot.Dangerous(owner) && !launch.Pierces && !launch.Rests {
				flying = flying[:len(flying)+1]
				flying[len(flying)-1] = missile{shot: shot, area: shot.Area(owner), owner: seat}
			}
		}
	}
	for i := range flying {
		for j := range i {
			if a, b := &flying[i], &flying[j]; s.Team(a.owner) != s.Team(b.owner) && a.area.Overlaps(b.area) {
				a.clashed, b.clashed = true, true
				t.Emit(Effect{Kind: Clashed, Seat: b.owner, By: a.owner})
			}
		}
	}
	for i := range flying {
		if flying[i].clashed {
			flying[i].shot.burst()
		}
	}
}

func (s *State) fly(seat sim.Seat, shot *Shot, stage *Map, t *tick) {
	move := shot.Move(&s.Fighters[seat])
	launch := &move.Shot
	if countDown(&shot.Wait) {
		if shot.Wait == 0 {
			t.Emit(Effect{Kind: Erupted, Seat: seat, Slot: shot.Slot})
		}
		return
	}
	shot.Life--
	if move.Rehit > 0 && shot.Life%move.Rehit == 0 {
		shot.Struck = 0
	}
	shot.Vel = speedLimit.Clamp(shot.Vel.Add(shot.Facing.mirror(launch.Accel)))
	next := shot.Pos.Add(shot.Vel)
	if shot.Vel.X != 0 {
		next.X += s.Wind()
	}
	bounds := stage.Bounds
	top, _, landed := stage.landing(s.Time, shot.Pos, next, !launch.Rests)
	landed = landed && shot.Vel.Y < 0
	if landed {
		next.Y, shot.Vel = top, fixed.Vec{}
	}
	spent := landed || !bounds.holds(next)
	if launch.Rests {
		spent = next.Y < bounds.Min.Y
	}
	shot.Pos = bounds.Clamp(next)
	if launch.Form == Clone {
		shot.Facing = s.faceFoe(seat, shot.Pos, shot.Facing)
	}
	if spent || shot.Life == 0 {
		shot.burst()
	}
}

// target is what can be seen of a foe, be it a fighter or a monster.
type target struct {
	pos      fixed.Vec
	girth    fixed.Num // half its width
	grounded bool
	open     bool   // it cannot act
	guarded  uint16 // ticks for which it has blocked
}

func (f *Fighter) target() target {
	foe := target{
		pos: f.Pos, girth: f.Hero.Table().Body.Max.X, grounded: f.Grounded,
		open: f.Stance == Dazed || f.Stance == Attacking && !f.WindingUp() && !f.Active(),
	}
	if f.Stance == Blocking {
		foe.guarded = f.Age
	}
	return foe
}

// nearestOf returns the seat of a set that is nearest to a place, and how far it is. With
// none that is fixed.Max.
func (s *State) nearestOf(seats sim.SeatSet, pos fixed.Vec) (nearest sim.Seat, best fixed.Num) {
	best = fixed.Max
	for seat := range seats.All() {
		if far := distance(s.Fighters[seat].Pos, pos); far < best {
			best, nearest = far, seat
		}
	}
	return nearest, best
}

// nearestFoe reports false if no foe is standing.
func (s *State) nearestFoe(seat sim.Seat) (target, bool) {
	pos := s.Fighters[seat].Pos
	foe, far := s.nearestOf(s.foes(seat), pos)
	if m := s.nearestMob(seat, pos); m != nil && distance(m.Pos, pos) < far {
		return target{pos: m.Pos, girth: m.Kind.Table().Body.Max.X, grounded: m.Grounded, open: m.Stance == Stunned}, true
	}
	return s.Fighters[foe].target(), far < fixed.Max
}
