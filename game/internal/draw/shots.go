package draw

import (
	"cmp"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// missile is a shot as it is shown.
type missile struct {
	rules.Shot
	owner *actor
	move  *rules.Move
	seed  int
	now   float64

	pos, heading vec
	area         rect
	floor        float32 // the platform that it would fall on
	overFloor    bool
	flown        float32 // ticks since it began to act
	readiness    float32 // from 0, as it is announced, to 1
	left         float32 // from 1, as it bursts, to 0
	team, magic  paint.Color
}

// newMissile returns a shot of a move, shown at pos, with no floor below it.
func newMissile(shot rules.Shot, move *rules.Move, owner *actor, pos vec, seed int, now float64) missile {
	m := missile{
		Shot: shot, owner: owner, move: move, seed: seed, now: now,
		pos: pos, heading: place(shot.Vel).Unit(), flown: max(float32(move.Shot.Life)-float32(shot.Life), 0), left: 1,
		area:      rectOf(move.Reach.At(shot.Pos, shot.Facing)).moved(pos.Sub(place(shot.Pos))),
		readiness: 1 - progress(float32(shot.Wait), 0, float32(move.Shot.Wait)+1),
		team:      TeamColor(owner.team), magic: owner.outfit().magic(),
	}
	if m.heading == (vec{}) {
		m.heading = xy(float32(shot.Facing), 0)
	}
	if shot.Life == 0 {
		m.left = float32(shot.Fade) / rules.FadeTicks
	}
	return m
}

// missiles appends the shots that show.
func (s *Scene) missiles(shown []missile, prev, cur *rules.State, fraction float32) []missile {
	for seat := range cur.InPlay() {
		owner := &s.actors[seat]
		for i, shot := range cur.Shots[seat] {
			move := shot.Move(&owner.Fighter)
			if shot.Life == 0 && shot.Fade == 0 || move.Shot.Form == rules.NoShot {
				continue
			}
			pos := place(shot.Pos)
			// Neither a new shot in an old one's place nor a swapped clone has flown there.
			if was := &prev.Shots[seat][i]; was.Life == shot.Life+1 && !teleported(&prev.Fighters[seat], &cur.Fighters[seat]) {
				pos = between(was.Pos, shot.Pos, fraction)
			}
			m := newMissile(shot, move, owner, pos, seat*rules.MaxShots+i, s.now)
			// What falls passes through ledges, down to the solid ground.
			below := shot.Pos
			below.Y = min(below.Y, 0)
			floor, found := cur.Ground(below)
			m.floor, m.overFloor = -length(floor), found
			shown = append(shown, m)
		}
	}
	return shown
}

// warning returns what an announced shot is about to hit, and whether to mark
// it. The mark of one that falls reaches the ground, and lasts until it lands.
func (m *missile) warning() (rect, bool) {
	area, falls := m.area, m.Vel.X == 0 && m.Vel.Y < 0 && !m.move.Shot.Rests
	if falls && m.overFloor {
		area.bottom = max(area.bottom, m.floor)
	}
	return area, m.Life > 0 && (m.Wait > 0 || falls)
}

func (m *missile) drawWarning(c *paint.Canvas) {
	area, ok := m.warning()
	if !ok {
		return
	}
	color := m.team
	if m.owner.Hero.Boss() {
		color = paint.Red
	}
	drawWarning(c, area, m.readiness, color, m.now)
	if m.Vel.X != 0 {
		for i := range 3 {
			t := cycle(m.now, 2, float32(i)/3)
			drawChevron(c, area.at(0.5, 0.4).Add(m.heading.Mul(area.size().X/2+20+90*t)), m.heading.Mul(14), color.Fade(2-2*t))
		}
	}
}

// draw draws the missile if it belongs on this side of the fighters.
func (m *missile) draw(c *paint.Canvas, behind bool) {
	form := &forms[m.move.Shot.Form]
	if form.behind != behind {
		return
	}
	if m.Life > 0 || form.lingers {
		form.draw(c, m)
	}
	if m.Life == 0 && form.debris > 0 {
		centre, out, color := m.area.at(0.5, 0.5), easeOut(1-m.left), cmp.Or(form.color, m.magic)
		radius := 18 + min(m.area.size().X, m.area.size().Y)*0.8
		c.Glow(centre, radius*1.3, color.Fade(0.7*m.left).Light())
		for i := range form.debris {
			ray := paint.Polar(2*pi*(float32(i)+scatter(m.seed, i))/float32(form.debris), radius)
			at, size := centre.Add(ray.Mul(0.3+out)), ray.Mul(0.2*m.left)
			c.Polygon(color.Fade(2*m.left), at.Add(size), at.Add(size.Across().Mul(0.6)), at.Sub(size), at.Sub(size.Across().Mul(0.6)))
		}
	}
}
