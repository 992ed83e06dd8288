package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/sim/fixed"
)

// species is how a kind of monster looks. It is drawn facing right, with its feet at
// the origin and Y up, at the size of its Body.
type species struct {
	palette [dyes]uint32
	draw    func(f *figure, m *monsterPose)
	strike  look // as its wind-up ends
}

// monsterPose is what a monster is doing, as shares from 0 to 1.
type monsterPose struct {
	wind   float32 // grows through the wind-up, and is gone as the blow falls
	blow   float32 // is 1 while it strikes, and fades as it recovers
	reel   float32 // from a hit
	pace   float32
	stride float32 // an angle
	dive   float32 // the angle of its flight, upward from straight ahead
	buried bool
}

// step returns where a foot is from its place at rest, so many half strides on.
func (m *monsterPose) step(phase float32) vec {
	round := paint.Polar(-m.stride-pi*phase, m.pace)
	return xy(9*round.X, max(7*round.Y, 0))
}

// tilted returns a frame that is turned upward by an angle.
func tilted(x, y, angle float32) frame { return frame{xy(x, y), paint.Polar(angle, 1)} }

// joined returns a frame on another, turned upward from it by an angle.
func (fr frame) joined(x, y, angle float32) frame {
	return frame{fr.at(xy(x, y)), fr.ahead.Turn(paint.Polar(angle, 1))}
}

// fallTicks is how long a slain monster takes to go.
const fallTicks = 54

// beast is a monster as it is shown, in a match or in the open world.
type beast struct {
	kind   rules.MonsterID
	stance rules.Stance
	facing rules.Side
	pos    fixed.Vec
	age    int // ticks in the stance
	seed   int

	elite, buried, chilled bool

	climb    float32 // its upward speed
	floor    float32
	stride   float32
	pace     float32 // from 0 at rest to 1 at a walk
	hurt     float32 // 1 on a blow, then fading
	presence float32 // from 0 as it appears to 1
}

func (b *trackedEntity) beast() beast {
	l := &b.Look
	return beast{
		kind: rules.MonsterID(l.Row), stance: l.Stance, facing: l.Facing, pos: b.Pos, age: b.age, seed: int(b.ID),
		elite: l.Has(wilds.Elite), buried: l.Has(wilds.Hidden), chilled: l.Has(wilds.Chilled),
		climb: length(b.Vel.Y), floor: b.floor, stride: b.stride, pace: b.pace, hurt: b.hurt, presence: b.presence,
	}
}

func (b *trackedEntity) drawUnderfoot(c *paint.Canvas, now float64) {
	shown := b.beast()
	shown.drawUnderfoot(c, now)
}

func (b *trackedEntity) drawMonster(c *paint.Canvas, f *figure, m *monsterPose, now float64) {
	shown := b.beast()
	shown.draw(c, f, m, now)
}

func (b *beast) body() rect { return rectOf(b.kind.Table().Body.At(b.pos, b.facing)) }

// windingUp returns how far the monster is through its wind-up, if it is in one.
func (b *beast) windingUp() (share float32, is bool) {
	windup := b.kind.Table().Windup
	return progress(float32(b.age), 0, float32(windup)), b.stance == rules.Attacking && b.age < windup
}

func (b *beast) monsterPose() monsterPose {
	row, age := b.kind.Table(), float32(b.age)
	m := monsterPose{pace: b.pace, stride: b.stride, buried: b.buried}
	switch b.stance {
	case rules.Attacking:
		start, end := float32(row.Windup), float32(row.Windup+row.Active)
		// The blow falls in the last ticks of the wind-up, so that it has landed when it hits.
		fallen := progress(age, start-7, start)
		m.wind = easeOut(progress(age, 0, start*0.8)) * (1 - fallen)
		m.blow = fallen * progress(age, end+float32(row.Recovery), end+float32(row.Recovery)/2)
		m.dive = 1.1 * min(max(b.climb/5, -1), 1)
	case rules.Stunned, rules.Out:
		m.reel, m.pace = 1, 0
	}
	return m
}

// drawUnderfoot draws a monster's shadow, and marks what it is about to sweep.
func (b *beast) drawUnderfoot(c *paint.Canvas, now float64) {
	if b.stance == rules.Out || b.buried {
		return
	}
	row, feet := b.kind.Table(), place(b.pos)
	near := (1 - 0.6*progress(b.floor-feet.Y, 0, 300)) * b.presence
	c.Ellipse(xy(feet.X, b.floor+3), xy(length(row.Body.Max.X)+8, 4.5).Mul(near), paint.Ink.Fade(0.6*near))
	if readiness, is := b.windingUp(); is {
		if area, sweeps := row.Threat(b.pos, b.facing); sweeps {
			drawDanger(c, rectOf(area), readiness, paint.Red, now)
		}
		// Over the area, the sign would be behind the very hero that it warns.
		drawCaution(c, b.body().at(0.5, 1).Sub(xy(0, 44)), readiness, paint.Red)
	}
}

var crown = []part{plate(bright, -11, 0, -14, 15, -3, 4), plate(bright, 11, 0, 14, 15, 3, 4), plate(bright, -10, 0, 0, 18, 10, 0)}

// draw uses f and m as scratch.
func (b *beast) draw(c *paint.Canvas, f *figure, m *monsterPose, now float64) {
	kind, body := &bestiary[b.kind], b.body()
	*m = b.monsterPose()
	*f = figure{
		c: c, edge: paint.Ink, line: outline, now: now + float64(b.seed)*0.37, feet: place(b.pos),
		facing: float32(b.facing), size: 0.4 + 0.6*easeOut(b.presence), turn: paint.Polar(0.22*m.reel, 1), asleep: m.reel > 0,
	}
	for d, hex := range kind.palette {
		f.costume[d] = paint.RGB(hex)
	}
	f.costume[lining], f.costume[dark], f.costume[bright] = f.costume[coat].Mix(paint.Ink, 0.3), paint.Ink, paint.Paper
	if b.chilled {
		f.tint(paint.RGB(0x8fd0ff), 0.45)
	}
	if readiness, is := b.windingUp(); is {
		c.Glow(body.at(0.5, 0.5), body.size().Y*(0.7+0.4*readiness), paint.Red.Fade(0.7*readiness).Light())
		f.feet.X += 1.5 * readiness * wave(now, 15, 0)
	}
	f.tint(paint.White, 0.8*b.hurt)
	elite := b.elite && !m.buried
	if b.stance == rules.Out {
		t := progress(float32(b.age), 0, fallTicks)
		if t == 1 {
			return
		}
		f.tint(paint.RGB(0x4a4060), 0.5*t)
		f.turn, f.size = paint.Polar(0.22+1.6*t, 1), 1-t*t*t
	} else if elite {
		c.Glow(body.at(0.5, 0.5), body.size().Y, paint.Gold.Fade(0.55).Light())
	}
	kind.draw(f, m)
	if elite {
		f.costume[bright] = paint.Gold
		f.parts(tilted(0, body.size().Y+4+2*wave(f.now, 0.8, 0), 0), crown)
	}
}

// drawDrop draws loot, which blinks as its time runs out.
func (b *trackedEntity) drawDrop(c *paint.Canvas, now float64) {
	id := wilds.DropID(b.Look.Row)
	if id.Table().Life-b.age < 3*rules.TickRate && cycle(now, 3, 0) < 0.3 {
		return
	}
	drawLoot(c, id, place(b.Pos).Add(xy(0, -20+3*wave(now, 0.9, float32(b.ID)))), easeOut(b.presence), now+float64(b.ID))
}

func drawLoot(c *paint.Canvas, id wilds.DropID, centre vec, size float32, now float64) {
	at := func(x, y float32) vec { return centre.Add(xy(x, -y).Mul(size)) }
	disc := func(p, radii vec, color paint.Color) {
		c.Ellipse(p, radii.Mul(size).Add(xy(outline, outline)), paint.Ink)
		c.Ellipse(p, radii.Mul(size), color)
	}
	switch id {
	case wilds.Coin:
		turn := 0.25 + 0.75*abs(wave(now, 0.6, 0))
		c.Glow(centre, 28*size, paint.Gold.Fade(0.5).Light())
		disc(centre, xy(10*turn, 10), fullMeterColor)
		c.Ellipse(centre, xy(6.5*turn, 6.5).Mul(size), paint.Gold.Mix(paint.White, 0.4))
	case wilds.Purse:
		c.Glow(centre, 38*size, paint.Gold.Fade(0.6).Light())
		outlined(c, 1.4, millWood, at(-9, 18), at(9, 18), at(0, 4))
		disc(at(0, -2), xy(14, 12), millWood.Mix(paint.Gold, 0.2))
		c.Line(at(-5, 10), at(5, 10), 3*size, paint.Red)
		c.Circle(at(0, -3), 5*size, paint.Gold)
	case wilds.Heart:
		c.Glow(centre, 34*size, paint.Red.Fade(0.6).Light())
		for pass, color := range [...]paint.Color{paint.Ink, paint.Red} {
			grown := outline * float32(1-pass)
			c.Taper(at(-6, 4), at(0, -9), 7.5*size+grown, 2*size+grown, color)
			c.Taper(at(6, 4), at(0, -9), 7.5*size+grown, 2*size+grown, color)
		}
		c.Circle(at(-7, 6), 2.4*size, paint.Paper)
	default:
		c.Polygon(experienceColor.Fade(0.35).Light(), at(-13, 0), at(0, 190), at(13, 0), at(0, -20))
		c.Glow(centre, 60*size, experienceColor.Fade(0.8).Light())
		outlined(c, 1.4, experienceColor, at(0, 22), at(14, 4), at(0, -17), at(-14, 4))
		c.Polygon(paint.White.Fade(0.55), at(0, 22), at(14, 4), at(0, 0))
		drawStar(c, at(9, 14), (8+3*wave(now, 1.3, 0))*size, 0, paint.White)
	}
}
