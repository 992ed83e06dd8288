package rules

import (
	"math"

	"github.com/ByteArena/box2d"
)

// Player is one side's cannon, crane and king.
type Player struct {
	Side   uint8
	Rounds int
	King   *Piece // nil once he has fallen

	Aim    float64 // radians above the horizon
	Charge float64 // from 0 to 1
	Reload int
	Shots  int

	Crane  *Piece
	Load   *Piece // the stone that hangs from it, or nil
	Cable  box2d.B2JointInterface
	Quarry int // ticks until the next stone
}

const (
	// ReloadTicks pass between two shots.
	ReloadTicks = Rate
	quarryTicks = 6 * Rate
	craneSpeed  = 5
)

// magazine is the order of the shots.
var magazine = [...]Kind{Ball, Ball, Bolas, Ball, Bomb}

// Next returns the kind of the next shot.
func (p *Player) Next() Kind { return magazine[p.Shots%len(magazine)] }

// mirror turns an x of the left side into this player's.
func (p *Player) mirror(x float64) float64 {
	if p.Side == 1 {
		return Width - x
	}
	return x
}

// Barrel returns the point that lies so far along the cannon's line.
func (p *Player) Barrel(length float64) box2d.B2Vec2 {
	sin, cos := math.Sincos(p.Aim)
	return vec(p.mirror(2.5+length*cos), 13+length*sin)
}

// axis returns -1, 0 or 1.
func (in Input) axis(less, more Input) float64 {
	return float64(min(in&more, 1)) - float64(min(in&less, 1))
}

func (s *State) control(p *Player, in Input) {
	p.Aim = min(max(p.Aim+in.axis(Down, Up)*0.012, -0.1), 1.35)
	p.Reload, p.Quarry = max(p.Reload-1, 0), max(p.Quarry-1, 0)
	room := len(s.Pieces)+2 <= maxPieces
	switch {
	case in&Fire != 0 && p.Reload == 0:
		p.Charge = min(p.Charge+1.0/Rate, 1)
	case p.Charge > 0 && room:
		s.fire(p)
	}

	at, speed := p.Crane.Body.GetPosition(), in.axis(Left, Right)*craneSpeed
	if next := p.mirror(at.X + speed/Rate); next < 6 || next > 17.2 {
		speed = 0
	}
	p.Crane.Body.SetLinearVelocity(vec(speed, 0))
	switch {
	case p.Load != nil && in&Drop != 0:
		s.World.DestroyJoint(p.Cable)
		p.release()
	case p.Load == nil && p.Quarry == 0 && len(s.Pieces) < maxPieces:
		p.Load = s.add(Stone, p.Side, at.X, at.Y-7).box(1.5, 1.5)
		p.Load.Body.SetLinearDamping(2.5) // so that it lands gently
		p.Cable = s.tie(p.Crane, p.Load)
	}
}

func (p *Player) release() { p.Load, p.Cable, p.Quarry = nil, nil, quarryTicks }

func (s *State) fire(p *Player) {
	kind, from := p.Next(), p.Barrel(2.5)
	along := box2d.B2Vec2Sub(p.Barrel(1), p.Barrel(0))
	launch := func(radius, aside float64) *Piece {
		shot := s.add(kind, p.Side, from.X-along.Y*aside, from.Y+along.X*aside).disc(radius)
		shot.Body.SetLinearVelocity(box2d.B2Vec2MulScalar(11+14*p.Charge+3*aside, along))
		return shot
	}
	if kind == Bolas {
		s.tie(launch(0.4, 0.9), launch(0.4, -0.9))
	} else {
		launch(0.5, 0)
	}
	p.Charge, p.Reload, p.Shots = 0, ReloadTicks, p.Shots+1
}
