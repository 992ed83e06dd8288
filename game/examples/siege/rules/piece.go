package rules

import (
	"math"

	"github.com/ByteArena/box2d"
)

// Piece is a body, and what the game knows of it.
type Piece struct {
	ID     int
	Kind   Kind
	Side   uint8
	Health float64 // from 1 down to 0
	Body   *box2d.B2Body
}

// Kind is what a piece is made of.
type Kind uint8

// The kinds.
const (
	Rock Kind = iota
	Sail
	Crane
	Wood
	Stone
	King
	Ball
	Bolas // one of two balls on a cord
	Bomb
	kinds
)

// material is how a kind behaves. One with no strength cannot be harmed.
var material = [kinds]struct{ density, strength float64 }{
	Sail: {density: 3}, Wood: {1.5, 110}, Stone: {2, 260}, King: {1.5, 130}, Ball: {density: 7}, Bolas: {density: 7}, Bomb: {4, 0.01},
}

const (
	// gentle is the impulse that a piece takes without harm, as from bearing a load.
	gentle     = 8
	shotTicks  = 6 * Rate
	blastRange = 5
)

func (k Kind) isShot() bool { return k >= Ball }

// add makes a piece with no shape yet.
func (s *State) add(kind Kind, side uint8, x, y float64) *Piece {
	def := box2d.MakeB2BodyDef()
	def.Position, def.Type = vec(x, y), box2d.B2BodyType.B2_dynamicBody
	switch kind {
	case Rock:
		def.Type = box2d.B2BodyType.B2_staticBody
	case Crane:
		def.Type = box2d.B2BodyType.B2_kinematicBody
	}
	s.lastID++
	p := &Piece{ID: s.lastID, Kind: kind, Side: side, Health: 1}
	def.UserData = p
	p.Body = s.World.CreateBody(&def)
	s.Pieces = append(s.Pieces, p)
	return p
}

func (p *Piece) attach(shape box2d.B2ShapeInterface) *Piece {
	def := box2d.MakeB2FixtureDef()
	def.Shape, def.Density, def.Friction = shape, material[p.Kind].density, 0.6
	p.Body.CreateFixtureFromDef(&def)
	return p
}

func (p *Piece) box(width, height float64) *Piece {
	shape := box2d.MakeB2PolygonShape()
	shape.SetAsBox(width/2, height/2)
	return p.attach(&shape)
}

func (p *Piece) disc(radius float64) *Piece {
	shape := box2d.MakeB2CircleShape()
	shape.M_radius = radius
	return p.attach(&shape)
}

// tie joins two pieces by their centres.
func (s *State) tie(a, b *Piece) box2d.B2JointInterface {
	def := box2d.MakeB2DistanceJointDef()
	def.Initialize(a.Body, b.Body, a.Body.GetPosition(), b.Body.GetPosition())
	return s.World.CreateJoint(&def)
}

// wear ages a piece by a tick, and reports whether it is spent.
func (s *State) wear(p *Piece) bool {
	if p.Kind.isShot() {
		p.Health -= 1.0 / shotTicks
	}
	return p.Kind >= Wood && (p.Health <= 0 || p.Body.GetPosition().Y < s.Water)
}

// destroy takes a piece out of the world, and its joints with it.
func (s *State) destroy(p *Piece) {
	for i := range s.Players {
		switch player := &s.Players[i]; p {
		case player.King:
			player.King = nil
		case player.Load:
			player.release()
		}
	}
	at := p.Body.GetPosition()
	s.World.DestroyBody(p.Body)
	if p.Kind != Bomb || at.Y < s.Water {
		return
	}
	for body := s.World.GetBodyList(); body != nil; body = body.GetNext() {
		away := box2d.B2Vec2Sub(body.GetPosition(), at)
		if distance := math.Hypot(away.X, away.Y); distance > 0 && distance < blastRange {
			force := 30 * math.Exp(-distance/2)
			body.ApplyLinearImpulseToCenter(box2d.B2Vec2MulScalar(force/distance, away), true)
			body.GetUserData().(*Piece).hit(force)
		}
	}
}

func (p *Piece) hit(impulse float64) {
	if strength := material[p.Kind].strength; strength > 0 && (impulse > gentle || p.Kind == Bomb) {
		p.Health -= max(impulse-gentle, 1) / strength
	}
}

// damage hears of box2d's collisions.
type damage struct{}

func (damage) BeginContact(box2d.B2ContactInterface)               {}
func (damage) EndContact(box2d.B2ContactInterface)                 {}
func (damage) PreSolve(box2d.B2ContactInterface, box2d.B2Manifold) {}

func (damage) PostSolve(c box2d.B2ContactInterface, impulse *box2d.B2ContactImpulse) {
	for _, fixture := range [...]*box2d.B2Fixture{c.GetFixtureA(), c.GetFixtureB()} {
		fixture.GetBody().GetUserData().(*Piece).hit(max(impulse.NormalImpulses[0], impulse.NormalImpulses[1]))
	}
}
