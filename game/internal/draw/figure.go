package draw

import (
	"math"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// The lengths of a body's parts.
const (
	legBone   = 27
	armBone   = 19
	spine     = 29
	bladeSize = 58
	outline   = 1.8
	waist     = 52 // the height that a body turns about
)

// costume is a fighter's colours.
type costume struct{ coat, cloth, trim, mask, steel, edge paint.Color }

func (a *actor) costume() costume {
	team := paint.TeamColor(a.team)
	k := costume{
		coat: team, cloth: team.Mix(paint.Ink, 0.62), trim: paint.Paper,
		mask: paint.Paper, steel: paint.RGB(0xeaf2ff), edge: paint.Ink,
	}
	if a.second {
		k.coat, k.trim = paint.Paper.Mix(team, 0.15), team
	}
	var tint paint.Color
	var share float32
	switch {
	case a.Stop > 0 && (a.Stance == rules.Stunned || a.Stance == rules.Out):
		tint, share = paint.White, 0.75
	case a.Stance == rules.Out:
		tint, share = stone, 0.45
	case a.Intangible():
		tint, share = team.Mix(paint.White, 0.5), 0.6
		k.edge = team
	}
	for _, color := range [...]*paint.Color{&k.coat, &k.cloth, &k.trim, &k.mask, &k.steel} {
		*color = color.Mix(tint, share)
	}
	return k
}

// figure draws in a pose's coordinates.
type figure struct {
	c      *paint.Canvas
	feet   vec
	facing float32
	turn   vec
	edge   paint.Color
}

func (f *figure) at(p vec) vec {
	p = p.Sub(xy(0, waist)).Turn(f.turn)
	return f.feet.Add(xy(p.X*f.facing, -p.Y-waist))
}

func (f *figure) bone(from, to vec, r0, r1 float32, color paint.Color) {
	f.c.Taper(f.at(from), f.at(to), r0, r1, color)
}

func (f *figure) edged(from, to vec, r0, r1 float32, color paint.Color) {
	f.bone(from, to, r0+outline, r1+outline, f.edge)
	f.bone(from, to, r0, r1, color)
}

// shape fills and edges a convex outline of up to five corners.
func (f *figure) shape(color paint.Color, corners ...vec) {
	var placed [5]vec
	for i, corner := range corners {
		placed[i] = f.at(corner)
	}
	f.c.Grown(f.edge, outline, placed[:len(corners)]...)
	f.c.Polygon(color, placed[:len(corners)]...)
}

// joint finds the knee or elbow between two equal bones, on the side that bend
// gives, and draws the end in if it is out of reach.
func joint(root, end vec, bone, bend float32) (middle, reached vec) {
	along := end.Sub(root)
	half := min(along.Len()/2, bone)
	out := float32(math.Sqrt(float64(max(bone*bone-half*half, 0))))
	along = along.Unit()
	return root.Add(along.Mul(half)).Add(along.Across().Mul(out * bend)), root.Add(along.Mul(2 * half))
}

func (f *figure) leg(hip, foot vec, k *costume, shade float32) {
	knee, ankle := joint(hip, foot.Add(xy(0, 4)), legBone-2, 1)
	cloth, wrap := k.cloth.Mix(f.edge, shade), k.trim.Mix(f.edge, 0.15+shade)
	toe := ankle.Add(ankle.Sub(knee).Unit().Across().Mix(xy(1, 0), 1-progress(foot.Y, 0, 10)).Mul(8))
	f.edged(ankle, toe, 3.6, 2.6, cloth)
	f.edged(knee, ankle, 5.2, 3.4, wrap)
	f.edged(hip, knee.Mix(ankle, 0.05), 8, 6.8, cloth)
}

func (f *figure) arm(shoulder, hand vec, k *costume, shade float32) {
	elbow, hand := joint(shoulder, hand, armBone, -1)
	f.edged(elbow, hand, 4, 3.4, k.cloth.Mix(f.edge, shade))
	f.edged(shoulder, elbow, 6, 5, k.coat.Mix(f.edge, shade))
	f.edged(hand, hand, 4, 4, k.mask.Mix(f.edge, shade))
}

// head is a hood with a crest and a beaked mask.
func (f *figure) head(centre, up vec, k *costume, awake bool) {
	at := func(ahead, above float32) vec { return centre.Add(up.Mul(above)).Sub(up.Across().Mul(ahead)) }
	f.shape(k.trim, at(0, 10), at(-24, 19), at(-9, 3))
	f.shape(k.coat, at(-3, 9), at(-25, 7), at(-7, -4))
	f.edged(centre, centre, 11.5, 11.5, k.coat)
	f.shape(k.mask, at(1, 5), at(11, 5.5), at(20, -5), at(6, -8), at(0, -3))
	if awake {
		f.bone(at(4.5, 1.4), at(10.5, -0.2), 1.9, 1.1, f.edge)
	} else {
		f.bone(at(4, -0.5), at(10, -0.5), 0.8, 0.8, f.edge)
	}
}

func (f *figure) sword(hand vec, angle float32, k *costume) {
	along := paint.Polar(angle, 1)
	at := func(out, across float32) vec { return hand.Add(along.Mul(out)).Add(along.Across().Mul(across)) }
	f.shape(k.steel, at(6, -2.4), at(bladeSize-10, -2.4), at(bladeSize, 2.2), at(6, 2.2))
	f.edged(at(-9, 0), at(5, 0), 1.8, 1.8, k.cloth)
	f.edged(at(6, -5.5), at(6, 5.5), 1.6, 1.6, paint.Gold)
}

func (a *actor) draw(c *paint.Canvas, now float64) {
	p, k := &a.pose, a.costume()
	f := figure{c: c, feet: a.pos, facing: float32(a.Facing), turn: paint.Polar(p.tilt-a.spin, 1), edge: k.edge}
	if a.Stop > 0 && a.Stance != rules.Attacking {
		f.feet.X += 2.5 * wave(now, 27, 0)
	}
	up := paint.Polar(pi/2-p.lean, 1)
	ahead := up.Across().Mul(-1)
	shoulder := p.hip.Add(up.Mul(spine - 2))
	neck := p.hip.Add(up.Mul(spine + 4))
	hand := shoulder.Add(paint.Polar(p.arm, p.extent))

	a.drawBehind(&f, shoulder)
	a.drawScarf(c, f.at(neck), &k)
	f.arm(shoulder, shoulder.Add(p.free), &k, 0.3)
	f.leg(p.hip, p.back, &k, 0.3)
	f.leg(p.hip, p.front, &k, 0)
	belt := p.hip.Add(up.Mul(5))
	f.shape(k.coat.Mix(k.edge, 0.2), belt.Add(ahead.Mul(8)), p.hip.Add(xy(11, -9)), p.hip.Add(xy(-16, -14)), belt.Sub(ahead.Mul(9)))
	f.edged(belt.Add(up.Mul(3)), shoulder.Sub(up.Mul(4)), 8, 11, k.coat)
	f.edged(belt.Sub(ahead.Mul(7)), belt.Add(ahead.Mul(7)), 2.4, 2.4, k.trim)
	f.edged(neck.Sub(ahead.Mul(5)), neck.Add(ahead.Mul(5)), 4, 4, k.trim)
	f.head(neck.Add(up.Mul(10)).Add(xy(1, 0)), paint.Polar(pi/2-p.lean*0.45, 1), &k, a.Stance < rules.Stunned)
	f.sword(hand, p.blade, &k)
	f.arm(shoulder, hand, &k, 0)
	a.drawInFront(&f, shoulder, hand, now)
}

func (a *actor) drawScarf(c *paint.Canvas, neck vec, k *costume) {
	var near, far [len(a.scarf)]vec
	for pass, color := range [...]paint.Color{k.edge, k.trim} {
		for i, p := range a.scarf {
			along := a.scarf[min(i+1, len(near)-1)].Sub(a.scarf[max(i-1, 0)]).Unit()
			half := along.Across().Mul(4*min(float32(len(near)-1-i)/2, 1) + outline*float32(1-pass))
			near[i], far[i] = neck.Add(p).Sub(half), neck.Add(p).Add(half)
		}
		c.Band(near[:], far[:], color, color)
	}
}

// drawShadow darkens the platform below, which shows where a jump will land.
func (a *actor) drawShadow(c *paint.Canvas, stage *rules.Map) {
	var below *rules.Platform
	for i := range stage.Platforms {
		p := &stage.Platforms[i]
		if p.Top <= a.Pos.Y && p.Left <= a.Pos.X && a.Pos.X <= p.Right && (below == nil || p.Top > below.Top) {
			below = p
		}
	}
	if below != nil {
		near := 1 - 0.6*progress(length(a.Pos.Y-below.Top), 0, 300)
		c.Ellipse(xy(a.pos.X, 3-length(below.Top)), xy(32*near, 4*near), paint.Ink.Fade(0.55*near))
	}
}
