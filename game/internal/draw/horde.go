package draw

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim/fixed"
)

// hordeView is the least width that the camera shows in waves, since monsters come from afar.
const hordeView = 1180

// horde shows the monsters of a match. All that it draws follows from the two states, so a
// rollback or a seek leaves nothing behind.
type horde struct {
	shown []shownMob
	all   [rules.MaxMobs]shownMob
	crowd crowd

	// Scratch for drawing a monster, which would otherwise escape to the heap.
	pose   monsterPose
	figure figure
}

type shownMob struct {
	beast
	health float32 // as a share
	unseen bool    // in the dark
}

func (h *horde) observe(prev, cur *rules.State, fraction float32, dark *night) {
	const longestStep = 40 * fixed.One
	h.shown = h.all[:0]
	for i := range cur.Horde.Mobs[:cur.Horde.Used] {
		m, was := &cur.Horde.Mobs[i], &prev.Horde.Mobs[i]
		if !m.Present() {
			continue
		}
		b := beast{
			kind: m.Kind, stance: m.Stance, facing: m.Facing, pos: m.Pos, age: int(m.Age), seed: i,
			elite: m.Elite, buried: m.Rise > 0 && m.Kind.Table().Hides > 0, chilled: m.Chill > 0,
			climb: length(m.Vel.Y), pace: progress(abs(length(m.Vel.X)), 0, 0.25),
			hurt: float32(m.Hurt) / rules.HurtTicks, presence: 1 - float32(m.Rise)/rules.RiseTicks,
		}
		if step := m.Pos.Sub(was.Pos); was.Present() && step.X.Abs()+step.Y.Abs() < longestStep {
			b.pos = was.Pos.Add(step.Mul(fixed.Num(fraction * float32(fixed.One))))
		}
		b.stride, b.floor = 2*pi*fract(float32(m.Facing)*length(b.pos.X)/(22*pi)), -length(b.pos.Y)
		if !m.Grounded {
			floor, _ := cur.Ground(m.Pos)
			b.floor = -length(floor)
		}
		h.shown = append(h.shown, shownMob{b, progress(float32(m.Health), 0, float32(max(m.Full, 1))), dark.hides(place(b.pos))})
	}
}

// bolts appends the monsters' missiles.
func (h *horde) bolts(shots []missile, s *rules.State, now float64) []missile {
	for i := range s.Horde.Bolts {
		if b := &s.Horde.Bolts[i]; b.Left > 0 && b.Kind.Table().Bolt.Form != rules.NoShot {
			m := newMissile(b.Shot(), &boltMoves[b.Kind], &hostile, place(b.Pos), i, now)
			m.team, m.magic, m.left = paint.Red, paint.RGB(bestiary[b.Kind].palette[magic]), progress(float32(b.Left), 0, 8)
			shots = append(shots, m)
		}
	}
	return shots
}

// draw puts those that attack in front of the crowd.
func (h *horde) draw(c *paint.Canvas, dst *ebiten.Image, cam *camera, now float64) {
	crowded := len(h.shown) > crowdSize
	if len(h.shown) > 0 { // early, so that it does not hold up a busy frame
		h.crowd.prepare(c, &h.figure, &h.pose)
	}
	if crowded {
		c.End()
		origin, scale := cam.view(1)
		for i := range h.shown {
			if m := &h.shown[i]; !m.unseen && m.plain() {
				h.crowd.draw(dst, origin, scale, &m.beast, now)
			}
		}
	}
	for _, attacking := range [...]bool{false, true} {
		for i := range h.shown {
			if m := &h.shown[i]; !m.unseen && !(crowded && m.plain()) && (m.stance == rules.Attacking) == attacking {
				m.drawUnderfoot(c, now)
				m.draw(c, &h.figure, &h.pose, now)
			}
		}
	}
	for i := range h.shown {
		if m := &h.shown[i]; !m.unseen && m.health > 0 && m.health < 1 {
			drawGauge(c, m.body().at(0.5, 1).Sub(xy(0, 8)), 38, m.health, m.health, paint.Red)
		}
	}
}

// drawEyes shows no more of the monsters in the dark than their eyes, which blink.
func (h *horde) drawEyes(c *paint.Canvas, dark *night, now float64) {
	for i := range h.shown {
		m := &h.shown[i]
		if !m.unseen || m.health == 0 || m.buried || cycle(now, 0.3, scatter(m.seed, 1)) < 0.06 {
			continue
		}
		at, color := m.body().at(0.5+0.2*float32(m.facing), 0.55+0.2*scatter(m.seed, 2)), paint.RGB(0xffd24d)
		if m.stance == rules.Attacking {
			color = paint.Red
		}
		for _, x := range [...]float32{-8, 3} {
			c.Rect(at.Add(xy(x, 0)), xy(5, 3), color.Fade(0.85*dark.depth*m.presence))
		}
	}
}
