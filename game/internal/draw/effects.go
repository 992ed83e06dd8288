package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
)

// maxBursts bounds the effects on show. A new one replaces the oldest.
const maxBursts = 48

// look is how an effect shows and sounds.
type look struct {
	cue     sound.Cue
	seconds float32
	height  float32 // above the fighter's feet
	color   paint.Color
	sparks  int
	puffs   int
	reach   float32 // of the sparks and puffs
	ring    float32 // its last radius
	flash   float32 // the radius of a star at the start
	shake   float32
}

var dust = paint.RGB(0xd9bfd6)

var looks = [rules.EffectKinds]look{
	rules.Jumped:       {cue: sound.Jump, seconds: 0.3, color: dust, puffs: 4, reach: 30},
	rules.AirJumped:    {cue: sound.AirJump, seconds: 0.28, height: 10, color: dust, ring: 34},
	rules.Landed:       {cue: sound.Land, seconds: 0.35, color: dust, puffs: 6, reach: 46},
	rules.Dodged:       {cue: sound.Dodge, seconds: 0.3, color: dust, puffs: 4, reach: 36},
	rules.Swung:        {cue: sound.Swing},
	rules.Charged:      {cue: sound.Charge, seconds: 0.3, height: 60, color: paint.Gold, ring: 90},
	rules.Fired:        {cue: sound.Fire},
	rules.Struck:       {cue: sound.Hit, seconds: 0.3, height: 66, color: paint.Gold, sparks: 10, reach: 95, flash: 42, shake: 2.5},
	rules.Blocked:      {cue: sound.Block, seconds: 0.22, height: 62, color: paint.RGB(0xcdeeff), sparks: 6, reach: 56, flash: 24, shake: 1},
	rules.GuardBroken:  {cue: sound.GuardBreak, seconds: 0.55, height: 54, color: paint.RGB(0xcdeeff), sparks: 22, reach: 170, ring: 130, shake: 7},
	rules.KnockedOut:   {cue: sound.KnockOut, seconds: 0.8, height: 60, color: paint.Red, sparks: 22, reach: 330, ring: 280, flash: 70, shake: 13},
	rules.Clashed:      {cue: sound.Block},
	rules.RoundBegan:   {cue: sound.Round},
	rules.FightBegan:   {cue: sound.Fight},
	rules.RoundEnded:   {cue: sound.RoundEnd},
	rules.MatchEnded:   {cue: sound.Fanfare},
	rules.RematchAsked: {cue: sound.MenuSelect},
}

// heavyLooks take the place of looks for a move that does heavyDamage or more.
var heavyLooks = map[rules.EffectKind]*look{
	rules.Swung:  {cue: sound.HeavySwing},
	rules.Struck: {cue: sound.HeavyHit, seconds: 0.42, height: 66, color: paint.Gold, sparks: 18, reach: 165, ring: 90, flash: 58, shake: 7},
}

const heavyDamage = 80

// burst is one effect on show. Its particles are a function of its id and age,
// so it has no more to store or to cancel.
type burst struct {
	id     uint64
	effect rules.Effect
	look   *look // nil for an unused burst
	voice  sound.Voice
	placed bool
	pos    vec
	age    float32
}

// Started shows and plays an effect. Call it once for each id.
func (s *Scene) Started(id uint64, effect rules.Effect) {
	l, mover := &looks[effect.Kind], effect.Seat
	if effect.Kind == rules.Struck {
		mover = effect.By
	}
	if heavy := heavyLooks[effect.Kind]; heavy != nil && s.actors[mover].Hero.Table().Moves[effect.Slot].Hit.Damage >= heavyDamage {
		l = heavy
	}
	var pan float32
	if s.drawn && effect.Kind < rules.RoundBegan {
		pan = 0.6 * (2*progress(s.camera.pixel(s.actors[effect.Seat].pos).X, 0, s.camera.size.X) - 1)
	}
	s.latest = (s.latest + 1) % maxBursts
	s.bursts[s.latest] = burst{id: id, effect: effect, look: l, voice: s.speaker.Play(l.cue, pan)}
}

// Cancelled takes back an effect that a rollback has shown did not happen.
func (s *Scene) Cancelled(id uint64) {
	for i := range s.bursts {
		if b := &s.bursts[i]; b.look != nil && b.id == id {
			s.speaker.Stop(b.voice)
			*b = burst{}
		}
	}
}

// ageBursts places new bursts, ages the rest and returns how hard they shake.
func (s *Scene) ageBursts(dt float32) (shake float32) {
	for i := range s.bursts {
		b := &s.bursts[i]
		if b.look == nil {
			continue
		}
		if b.placed {
			b.age += dt
		} else {
			b.place(&s.actors)
		}
		if b.age < b.look.seconds {
			left := 1 - b.age/b.look.seconds
			shake = max(shake, b.look.shake*left*left)
		}
	}
	return shake
}

func (b *burst) place(actors *[rules.MaxFighters]actor) {
	b.placed, b.pos = true, actors[b.effect.Seat].pos.Add(xy(0, -b.look.height))
	toward := xy(actors[b.effect.By].pos.X-b.pos.X, 0).Unit()
	switch b.effect.Kind {
	case rules.Struck:
		b.pos = b.pos.Add(toward.Mul(14))
	case rules.Blocked:
		b.pos = b.pos.Add(toward.Mul(50))
	}
}

func (b *burst) draw(c *paint.Canvas) {
	l := b.look
	if l == nil || b.age >= l.seconds {
		return
	}
	t, seed := b.age/l.seconds, int(b.id%4096)*64
	out, left := easeOut(t), 1-t
	for i := range l.puffs {
		side := float32(1 - i%2*2)
		drift := xy(side*(10+l.reach*out*scatter(seed+i, 1)), -4-12*t*scatter(seed+i, 2))
		c.Circle(b.pos.Add(drift), 3+7*out*scatter(seed+i, 3), l.color.Fade(0.5*left))
	}
	if l.ring > 0 {
		c.Ring(b.pos, l.ring*(0.2+0.8*out), 1+5*left, l.color.Fade(0.8*left*left))
	}
	for i := range l.sparks {
		ray := paint.Polar(2*pi*(float32(i)+scatter(seed+i, 1))/float32(l.sparks), l.reach*(0.4+0.6*scatter(seed+i, 2)))
		head := b.pos.Add(ray.Mul(0.15 + 0.85*out)).Add(xy(0, 26*t*t))
		c.Taper(head, head.Sub(ray.Mul(0.26*left)), 0.5+2.2*left, 0.4, l.color.Mix(paint.White, left*left).Fade(2*left))
	}
	if flash := 1 - 2.5*t; l.flash > 0 && flash > 0 {
		c.Glow(b.pos, l.flash*1.4, l.color.Fade(0.5*flash).Light())
		drawStar(c, b.pos, l.flash*(0.4+0.6*flash), scatter(seed, 3)*pi, paint.White.Fade(2*flash))
	}
}
