package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
)

// maxBursts bounds the effects on show. A new one replaces the oldest.
const maxBursts = 48

// burst is one effect on show. Its particles are a function of its id and age,
// so it has no more to store or to cancel. The zero value shows nothing.
type burst struct {
	id     uint64
	effect rules.Effect
	look   look
	voice  sound.Voice
	placed bool
	places [2]vec // a swap, or a pair of shots, has two
	count  int
	age    float32
}

// Started shows and plays an effect. Call it once for each id.
func (s *Scene) Started(id uint64, effect rules.Effect) {
	mover := effect.Seat
	if effect.Kind == rules.Struck || effect.Kind == rules.Blocked {
		mover = effect.By
	}
	l := lookOf(effect, s.actors[mover].Hero)
	var pan float32
	if s.drawn && effect.Kind.Placed() {
		pan = 0.6 * (2*progress(s.camera.pixel(s.actors[effect.Seat].pos).X, 0, s.camera.size.X) - 1)
	}
	s.latest = (s.latest + 1) % maxBursts
	s.bursts[s.latest] = burst{id: id, effect: effect, look: l, voice: s.speaker.Play(l.cue, pan)}
}

// Cancelled takes back an effect that a rollback has shown did not happen.
func (s *Scene) Cancelled(id uint64) {
	for i := range s.bursts {
		if b := &s.bursts[i]; b.id == id {
			s.speaker.Stop(b.voice)
			*b = burst{}
		}
	}
}

// ageBursts places new bursts, ages the rest and returns how hard they shake.
func (s *Scene) ageBursts(cur *rules.State, dt float32) (shake float32) {
	for i := range s.bursts {
		b := &s.bursts[i]
		if b.placed {
			b.age += dt
		} else {
			b.place(&s.actors, cur)
		}
		shake = max(shake, b.shaking())
	}
	return shake
}

func (b *burst) shaking() float32 {
	if b.age >= b.look.seconds {
		return 0
	}
	left := 1 - b.age/b.look.seconds
	return b.look.shake * left * left
}

func (b *burst) place(actors *[rules.MaxFighters]actor, s *rules.State) {
	b.placed = true
	if b.look.seconds == 0 || !b.effect.Kind.Placed() {
		return
	}
	a := &actors[b.effect.Seat]
	rise := xy(0, -b.look.height*a.body().size().Y)
	own := a.pos.Add(rise)
	switch by := &actors[b.effect.By]; b.look.site {
	case onFighter:
		b.add(own)
	case onSkin, onGuard:
		gap := a.body().size().X / 3
		if b.look.site == onGuard {
			gap = a.body().size().Y / 2
		}
		// A small fighter strikes a tall one low.
		own.Y = max(own.Y, min(by.body().at(0, b.look.height).Y, a.pos.Y-30))
		b.add(own.Add(xy(by.pos.X-own.X, 0).Unit().Mul(gap)))
	case onBothEnds:
		b.add(own)
		b.add(a.leapt.Add(rise))
	case onBrink:
		if a.Safe > 0 {
			own = a.leapt
		}
		b.add(xy(own.X, min(own.Y, 120))) // the bottom of a cliff is out of view
	case onMonster:
		if m := &s.Horde.Mobs[b.effect.Mob]; m.Present() {
			b.add(rectOf(m.Kind.Table().Body.At(m.Pos, m.Facing)).at(0.5, b.look.height))
		}
	case onNewShot, onSpentShot:
		b.addShots(a, &s.Shots[b.effect.Seat])
	}
}

func (b *burst) add(p vec) {
	if b.count < len(b.places) {
		b.places[b.count] = p
		b.count++
	}
}

// addShots places a burst on the shots that most lately began to act, or burst.
func (b *burst) addShots(owner *actor, shots *[rules.MaxShots]rules.Shot) {
	best := uint16(1)
	for i := range shots {
		shot := &shots[i]
		freshness := uint16(shot.Fade)
		if b.look.site == onNewShot {
			freshness = shot.Life
			if shot.Wait > 0 || shot.Slot != b.effect.Slot {
				continue
			}
		}
		if freshness > best {
			best, b.count = freshness, 0
		}
		if freshness == best {
			b.add(rectOf(shot.Area(&owner.Fighter)).at(0.5, b.look.height))
		}
	}
}

func (b *burst) draw(c *paint.Canvas) {
	if b.age < b.look.seconds {
		for _, pos := range b.places[:b.count] {
			b.look.draw(c, pos, b.age/b.look.seconds, int(b.id%4096)*64)
		}
	}
}

// draw draws a look a share t of the way through its time.
func (l *look) draw(c *paint.Canvas, pos vec, t float32, seed int) {
	out, left := easeOut(t), 1-t
	for i := range l.puffs {
		side := float32(1 - i%2*2)
		drift := xy(side*(10+l.reach*out*scatter(seed+i, 1)), -4-12*t*scatter(seed+i, 2))
		c.Circle(pos.Add(drift), 3+7*out*scatter(seed+i, 3), l.color.Fade(0.5*left))
	}
	if l.beam > 0 {
		half := xy(max(34, l.beam/9)*left, 0)
		c.Polygon(l.color.Fade(0.7*left).Light(), pos.Sub(half), pos.Sub(xy(0, l.beam*out)), pos.Add(half), pos.Add(xy(0, l.beam*out/3)))
	}
	if l.ring > 0 {
		c.Ring(pos, l.ring*(0.2+0.8*out), 1+5*left, l.color.Fade(0.8*left*left))
	}
	for i := range l.sparks {
		ray := paint.Polar(2*pi*(float32(i)+scatter(seed+i, 1))/float32(l.sparks), l.reach*(0.4+0.6*scatter(seed+i, 2)))
		head := pos.Add(ray.Mul(0.25 + 0.75*out)).Add(xy(0, (26-l.lift)*t*t))
		c.Taper(head, head.Sub(ray.Mul(0.26*left)), 0.5+2.2*left, 0.4, l.color.Mix(paint.White, 0.6*left*left).Fade(2*left))
	}
	if flash := 1 - 2.5*t; l.flash > 0 && flash > 0 {
		c.Glow(pos, l.flash*1.4, l.color.Fade(0.5*flash).Light())
		drawStar(c, pos, l.flash*(0.4+0.6*flash), scatter(seed, 3)*pi, paint.White.Fade(2*flash))
	}
}
