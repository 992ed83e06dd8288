package bench

import (
	"time"

	"github.com/ByteArena/box2d"

	"github.com/retick/retick/sim"
)

const (
	physicsRate = 60
	bodies      = 200
)

// pile is a box2d world of boxes that never sleep, between two walls. Each seat pushes one.
type pile struct {
	World  *box2d.B2World
	Pushed []*box2d.B2Body
}

type physicsRules struct{ *work }

func (physicsRules) Init(s *pile, setup sim.Setup) {
	s.World = new(box2d.MakeB2World(box2d.MakeB2Vec2(0, -10)))
	s.World.SetAllowSleeping(false)
	box := func(kind uint8, x, y, width, height float64) *box2d.B2Body {
		def, shape := box2d.MakeB2BodyDef(), box2d.MakeB2PolygonShape()
		def.Type, def.Position = kind, box2d.MakeB2Vec2(x, y)
		shape.SetAsBox(width/2, height/2)
		body := s.World.CreateBody(&def)
		body.CreateFixture(&shape, 1)
		return body
	}
	fixed := box2d.B2BodyType.B2_staticBody
	box(fixed, 0, -1, 60, 2)
	box(fixed, -12, 20, 2, 40)
	box(fixed, 12, 20, 2, 40)
	for i := range bodies {
		body := box(box2d.B2BodyType.B2_dynamicBody, float64(i%20)*1.05-10, 0.5+float64(i/20), 1, 1)
		if i >= bodies-2*setup.Seats && i%2 == 0 {
			s.Pushed = append(s.Pushed, body)
		}
	}
}

func (r physicsRules) Step(s *pile, t *sim.Tick[pad, struct{}]) {
	began := time.Now()
	for seat, p := range t.Inputs {
		s.Pushed[seat].ApplyForceToCenter(box2d.MakeB2Vec2(float64(p.X)/16, float64(p.Y)/16), true)
	}
	s.World.Step(1.0/physicsRate, 8, 3)
	r.steps, r.took = r.steps+1, r.took+time.Since(began)
}

// physics has the analog workload's link, delay and players, at half its tick rate.
func physics() workload[pile, pad] {
	const stride = tickRate / physicsRate
	done := new(work)
	w := newWorkload(physicsRules{done}, done, padPlayer[pile](stride), pad.buttons)
	w.game.TickRate, w.game.AllowFloats, w.game.Omit = physicsRate, true, []string{"box2d.B2World.M_profile"}
	w.delay, w.linkTicks, w.warmUp, w.ticks = inputDelay/stride, linkTicks/stride, 2*physicsRate, 20*physicsRate
	return w
}
