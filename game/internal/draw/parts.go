package draw

import "github.com/retick/retick/game/internal/paint"

// dye is a place in a costume.
type dye uint8

const (
	coat   dye = iota // what tells two of one hero apart
	lining            // the coat, darker
	cloth
	skin
	steel
	trim
	wood
	magic  // also colours the hero's trails and sparks
	livery // the team's colour
	dark
	bright
	dyes
)

type costume [dyes]paint.Color

type partKind uint8

const (
	platePart partKind = iota
	rodPart
	eyePart // a rod that closes
	glowPart
	flamePart
	badgePart // the team's mark
)

const maxCorners = 8

// part is one shape of a head, a trunk or a weapon, with X ahead and Y up.
type part struct {
	kind   partKind
	dye    dye
	points []vec
	r0, r1 float32
	bare   bool  // it has no outline
	rage   uint8 // the boss's phase from which it shows
}

// plate is a convex polygon, given as x, y, x, y and so on.
func plate(d dye, coordinates ...float32) part {
	p := part{kind: platePart, dye: d}
	for i := 0; i < len(coordinates); i += 2 {
		p.points = append(p.points, xy(coordinates[i], coordinates[i+1]))
	}
	return p
}

func rod(d dye, x0, y0, r0, x1, y1, r1 float32) part {
	return part{kind: rodPart, dye: d, points: []vec{xy(x0, y0), xy(x1, y1)}, r0: r0, r1: r1}
}

func disc(d dye, x, y, r float32) part { return rod(d, x, y, r, x, y, r) }

func eye(d dye, x0, y0, r0, x1, y1, r1 float32) part {
	return rod(d, x0, y0, r0, x1, y1, r1).as(eyePart)
}

func glow(x, y, r float32) part  { return disc(magic, x, y, r).as(glowPart) }
func flame(x, y, r float32) part { return disc(magic, x, y, r).as(flamePart) }
func badge(x, y, r float32) part { return disc(livery, x, y, r).as(badgePart) }

// crack is a glowing line that opens in a boss's phase.
func crack(rage uint8, x0, y0, x1, y1 float32) part {
	return rod(magic, x0, y0, 1.2, x1, y1, 0.6).flat().from(rage)
}

func (p part) as(kind partKind) part {
	p.kind = kind
	return p
}

func (p part) flat() part {
	p.bare = true
	return p
}

func (p part) from(rage uint8) part {
	p.rage = rage
	return p
}

// frame places parts on a body.
type frame struct{ origin, ahead vec }

func (fr frame) at(p vec) vec { return fr.origin.Add(p.Turn(fr.ahead)) }

func (f *figure) parts(fr frame, parts []part) {
	for i := range parts {
		p := &parts[i]
		if p.rage > f.rage || (f.wire || f.hollow) && p.kind > rodPart {
			continue
		}
		var corners [maxCorners]vec
		for j, point := range p.points {
			corners[j] = fr.at(point)
		}
		from, to, color := corners[0], corners[1], f.costume[p.dye]
		switch {
		case p.kind == platePart:
			f.shape(color, !p.bare, corners[:len(p.points)]...)
		case p.kind == rodPart && !p.bare:
			f.edged(from, to, p.r0, p.r1, color)
		case p.kind == eyePart && f.asleep:
			middle, half := from.Mix(to, 0.5), fr.ahead.Mul(2)
			f.bone(middle.Sub(half), middle.Add(half), 0.6, 0.6, color)
		case p.kind == rodPart || p.kind == eyePart:
			f.bone(from, to, p.r0, p.r1, color)
		case p.kind == badgePart:
			f.c.TeamMark(f.team, f.at(from), p.r0*f.size+f.line, f.edge)
			f.c.TeamMark(f.team, f.at(from), p.r0*f.size, color)
		case f.asleep:
		case p.kind == glowPart:
			f.c.Glow(f.at(from), p.r0*f.size*(1+0.1*wave(f.now, 1.4, 0)), color.Fade(0.7).Light())
		case p.kind == flamePart:
			drawFlame(f.c, f.at(from), xy(0.25*wave(f.now, 3.1, from.X), -1), p.r0*f.size, 2.4+0.4*wave(f.now, 5.3, 0), color)
		}
	}
}
