package main

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/ByteArena/box2d"
	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/retick/retick/game/examples/siege/rules"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/sim"
)

type view = ebitenrun.View[rules.State]

var (
	sky, sea = color.RGBA{0xa8, 0xd0, 0xe8, 0xff}, color.RGBA{0x20, 0x50, 0x88, 0xd0}
	ink      = color.RGBA{0x28, 0x28, 0x34, 0xff}
	gold     = color.RGBA{0xf8, 0xc8, 0x30, 0xff}
	sides    = [2]color.RGBA{{0xd8, 0x40, 0x38, 0xff}, {0x30, 0x68, 0xd8, 0xff}}
	paints   = map[rules.Kind]color.RGBA{
		rules.Rock: {0x60, 0x70, 0x58, 0xff}, rules.Sail: {0xf4, 0xec, 0xd8, 0xff}, rules.Wood: {0xc0, 0x88, 0x48, 0xff},
		rules.Stone: {0x90, 0x94, 0xa0, 0xff}, rules.King: gold, rules.Ball: ink, rules.Bolas: ink, rules.Bomb: {0xf0, 0x70, 0x10, 0xff},
	}
)

// scene is all that the drawing keeps between frames. None of it points into a state.
type scene struct {
	pen    pen
	help   [2]*ebiten.Image
	debris debris
}

func newScene() *scene {
	s := &scene{pen: newPen()}
	parsed, _ := opentype.Parse(gomedium.TTF) // it is compiled in, so this cannot fail
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 14, DPI: 72})
	for i, text := range help {
		label := image.NewRGBA(image.Rect(0, 0, font.MeasureString(face, text).Ceil(), 20))
		(&font.Drawer{Dst: label, Src: image.White, Face: face, Dot: fixed.P(0, 15)}).DrawString(text)
		s.help[i] = ebiten.NewImageFromImage(label)
	}
	return s
}

func (s *scene) draw(screen *ebiten.Image, v *view) {
	state, pen := v.Current, &s.pen
	pen.screen = screen
	screen.Fill(sky)
	for joint := state.World.GetJointList(); joint != nil; joint = joint.GetNext() {
		a, b := joint.GetBodyA().GetUserData().(*rules.Piece), joint.GetBodyB().GetUserData().(*rules.Piece)
		pen.line(pose(v, a).P, pose(v, b).P, 0.1, ink)
	}
	for _, p := range state.Pieces {
		at := pose(v, p)
		s.drawPiece(p, at)
		s.debris.note(p.ID, at.P)
	}
	for seat := range state.Players {
		s.drawPlayer(&state.Players[seat], v.Status.Local.Has(sim.Seat(seat)))
	}
	s.debris.draw(pen)
	pen.box(vec(rules.Width/2, state.Water/2-1), 0, 2*rules.Width, state.Water+2, sea) // its soft edges lie off the screen

	vane := vec(rules.Width/2, rules.Height-1.2)
	tip := vec(vane.X+2*state.Wind, vane.Y)
	pen.line(vane, tip, 0.25, color.RGBA{0xff, 0xff, 0xff, 0xff})
	pen.box(tip, math.Pi/4, 0.55, 0.55, color.RGBA{0xff, 0xff, 0xff, 0xff})
	// Someone who has the keyboard alone can use either set of keys.
	for person, seat := range slices.Collect(v.Status.Local.All()) {
		var place ebiten.DrawImageOptions
		place.GeoM.Translate(float64(12+int(seat)*(rules.Width*scale-24-s.help[person].Bounds().Dx())), rules.Height*scale-28)
		screen.DrawImage(s.help[person], &place)
	}
}

// pose returns where to draw a piece: between two ticks, and eased after a rollback.
func pose(v *view, p *rules.Piece) (at box2d.B2Transform) {
	smooth := func(jump float64, read func(box2d.B2Transform) (x, y float64)) (x, y float64) {
		return v.Smooth(jump, func(s *rules.State) (x, y float64) {
			i, found := slices.BinarySearchFunc(s.Pieces, p.ID, func(other *rules.Piece, id int) int { return other.ID - id })
			if !found {
				return math.Inf(1), math.Inf(1)
			}
			return read(s.Pieces[i].Body.GetTransform())
		})
	}
	at.P.X, at.P.Y = smooth(3, func(t box2d.B2Transform) (x, y float64) { return t.P.X, t.P.Y })
	at.Q.Set(math.Atan2(smooth(1, func(t box2d.B2Transform) (x, y float64) { return t.Q.S, t.Q.C })))
	return at
}

func (s *scene) drawPiece(p *rules.Piece, at box2d.B2Transform) {
	pen, paint, angle := &s.pen, paints[p.Kind], at.Q.GetAngle()
	within := func(x, y float64) box2d.B2Vec2 { return box2d.B2TransformVec2Mul(at, vec(x, y)) }
	switch p.Kind {
	case rules.Crane:
		pen.box(at.P, 0, 2, 0.6, sides[p.Side])
	case rules.King:
		pen.box(at.P, angle, 1.1, 1.4, sides[p.Side])
		pen.box(within(0, 0.3), angle, 0.8, 0.5, color.RGBA{0xf8, 0xd8, 0xb8, 0xff})
		pen.box(within(0, 0.75), angle, 1.1, 0.35, gold)
		pen.box(within(0, -0.45), angle, 0.9*max(p.Health, 0), 0.2, color.RGBA{0x80, 0xf0, 0x70, 0xff})
		return
	case rules.Wood, rules.Stone:
		paint = shade(paint, 0.5+0.5*p.Health)
	}
	for fixture := p.Body.GetFixtureList(); fixture != nil; fixture = fixture.GetNext() {
		switch shape := fixture.GetShape().(type) {
		case *box2d.B2CircleShape:
			pen.disc(at.P, shape.M_radius, paint)
		case *box2d.B2PolygonShape:
			corner := shape.M_vertices[2]
			pen.box(at.P, angle, 2*corner.X, 2*corner.Y, shade(paint, 0.6))
			pen.box(at.P, angle, 2*corner.X-0.16, 2*corner.Y-0.16, paint)
		}
	}
}

func (s *scene) drawPlayer(p *rules.Player, local bool) {
	pen, paint := &s.pen, sides[p.Side]
	if local {
		for length := 3.0; length < 5+5*p.Charge; length += 0.8 {
			pen.disc(p.Barrel(length), 0.12, paint)
		}
	}
	recoil := 0.8 * math.Pow(float64(p.Reload)/rules.ReloadTicks, 3)
	pen.line(p.Barrel(-0.5), p.Barrel(2.2-recoil), 0.9, ink)
	pen.line(p.Barrel(0), p.Barrel(2*p.Charge), 0.4, gold)
	pen.disc(p.Barrel(0), 1, paint)
	if p.Reload == 0 {
		pen.disc(p.Barrel(0), 0.45, paints[p.Next()])
	}
	for round := range rules.Goal {
		at := vec(1.5+1.6*float64(round), rules.Height-1.2)
		if p.Side == 1 {
			at.X = rules.Width - at.X
		}
		pen.disc(at, 0.6, paint)
		if round < p.Rounds {
			pen.disc(at, 0.42, gold)
		} else {
			pen.disc(at, 0.42, sky)
		}
	}
}
