package rules

import "github.com/ByteArena/box2d"

// Ground is the height of the islands.
const Ground = 4

// castles gives the storeys of three towers, from the back. The king is in the middle one.
var castles = [...][3]int{{1, 3, 2}, {2, 2, 2}, {1, 2, 3}, {2, 3, 1}}

// newRound builds both sides alike in a new world.
func (s *State) newRound() {
	s.World, s.Pieces = new(box2d.MakeB2World(vec(0, -10))), nil
	s.World.SetContactListener(damage{})
	s.Ticks, s.Pause, s.Water = 0, 0, lowTide
	castle := castles[s.RNG.IntN(len(castles))]
	for side := range uint8(2) {
		p := &s.Players[side]
		*p = Player{Side: side, Rounds: p.Rounds, Aim: 0.7}
		s.add(Rock, side, p.mirror(11.5), Ground/2).box(13, Ground)
		s.add(Rock, side, p.mirror(2.5), 6).box(3, 12)
		p.Crane = s.add(Crane, side, p.mirror(16), Height-2.4)
		for tower, storeys := range castle {
			s.buildTower(p, 8+3.7*float64(tower), storeys, tower == 1)
		}
	}
	s.buildMill()
}

func (s *State) buildTower(p *Player, x float64, storeys int, royal bool) {
	const post, beam = 2.2, 0.5
	for storey := range storeys {
		floor := Ground + float64(storey)*(post+beam)
		s.add(Wood, p.Side, p.mirror(x-1.2), floor+post/2).box(0.5, post)
		s.add(Wood, p.Side, p.mirror(x+1.2), floor+post/2).box(0.5, post)
		s.add(Wood, p.Side, p.mirror(x), floor+post+beam/2).box(3.3, beam)
		if royal && storey == 0 {
			p.King = s.add(King, p.Side, p.mirror(x), floor+0.7).box(1.1, 1.4)
		}
	}
}

// buildMill puts turning sails in the way of flat shots.
func (s *State) buildMill() {
	const hub = 12.5
	mill := s.add(Rock, 0, Width/2, hub/2).box(1.2, hub)
	sails := s.add(Sail, 0, Width/2, hub).box(9, 0.5).box(0.5, 9)
	def := box2d.MakeB2RevoluteJointDef()
	def.Initialize(mill.Body, sails.Body, sails.Body.GetPosition())
	def.EnableMotor, def.MaxMotorTorque, def.MotorSpeed = true, 900, float64(2*s.RNG.IntN(2)-1)
	s.World.CreateJoint(&def)
}
