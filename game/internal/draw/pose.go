package draw

import "github.com/retick/retick/game/internal/paint"

// pose places a body that faces right, with its feet at the origin and Y up.
// Angles are in radians from straight ahead, and turn upward. Knees and elbows
// follow from the rest.
type pose struct {
	hip         vec
	lean        float32 // of the spine, forward
	front, back vec     // the feet
	hold
	free vec     // the other hand, from the shoulder
	both float32 // 1 puts that hand on the weapon instead, if it has a grip
	tilt float32 // of the whole body, backward
}

// hold places the weapon.
type hold struct {
	arm, extent float32 // the hand's direction and distance from the shoulder
	blade       float32
}

func (p pose) mix(q pose, t float32) pose {
	return pose{
		p.hip.Mix(q.hip, t), mix(p.lean, q.lean, t), p.front.Mix(q.front, t), p.back.Mix(q.back, t),
		hold{mix(p.arm, q.arm, t), mix(p.extent, q.extent, t), mix(p.blade, q.blade, t)},
		p.free.Mix(q.free, t), mix(p.both, q.both, t), mix(p.tilt, q.tilt, t),
	}
}

func (p pose) holding(h hold) pose {
	p.hold = h
	return p
}

// Those with an empty hold take the outfit's.
var (
	standing = pose{xy(-2, 47), 0.14, xy(17, 0), xy(-19, 0), hold{-0.85, 28, 0.6}, xy(-10, -26), 0, 0}
	running  = pose{xy(2, 46), 0.42, xy(0, 0), xy(0, 0), hold{}, xy(12, -18), 0, 0}
	rising   = pose{xy(0, 52), 0.12, xy(14, 26), xy(-12, 2), hold{}, xy(22, 4), 0, 0}
	falling  = pose{xy(0, 52), 0.02, xy(14, 4), xy(-16, 15), hold{}, xy(-28, 8), 0, 0}
	crouched = pose{xy(-4, 31), 0.45, xy(20, 0), xy(-22, 0), hold{}, xy(-18, -18), 0, 0}
	dashing  = pose{xy(0, 30), 0.95, xy(24, 4), xy(-44, 6), hold{}, xy(-28, 0), 0, 0}
	evading  = pose{xy(-6, 38), -0.25, xy(36, 4), xy(-22, 2), hold{}, xy(-24, -10), 0, 0}
	guarding = pose{xy(-7, 40), 0.16, xy(20, 0), xy(-26, 0), hold{-0.3, 27, 1.5}, xy(23, 6), 1, 0}
	reeling  = pose{xy(-4, 47), -0.5, xy(22, 5), xy(-16, 0), hold{-0.5, 33, -0.4}, xy(24, 10), 0, 0}
	dazed    = pose{xy(-5, 39), 0.55, xy(14, 0), xy(-16, 0), hold{-1.5, 34, -0.6}, xy(-2, -34), 0, 0}
	lying    = pose{xy(-40, 48), 0.05, xy(-41, 2), xy(-43, -4), hold{-1.5, 34, -1.57}, xy(-2, 30), 0, pi / 2}
	cheering = pose{xy(0, 51), -0.06, xy(14, 0), xy(-15, 0), hold{0.75, 37, 1.3}, xy(-12, -27), 0, 0}
)

// breathing returns an outfit's pose at rest.
func (o *outfit) breathing(now float64, phase float32) pose {
	p := o.stand
	p.hip.Y += 1.4 * wave(now, 0.8, phase)
	p.blade += 0.04 * wave(now, 0.8, phase+1)
	return p
}

// striding puts a pose's feet round their cycle.
func (p pose) striding(stride float32) pose {
	foot := func(phase float32) vec {
		round := paint.Polar(-phase, 1)
		return xy(round.X*30-2, max(round.Y*20+4, 0))
	}
	p.front, p.back = foot(stride), foot(stride+pi)
	p.hip.Y += 2.5 * paint.Polar(2*stride, 1).X
	swing := paint.Polar(stride, 1).X
	p.free.X += 14 * swing
	p.arm -= 0.2 * swing
	return p
}
