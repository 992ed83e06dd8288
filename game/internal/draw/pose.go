package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// pose places a body that faces right, with its feet at the origin and Y up.
// Angles are in radians from straight ahead, and turn upward. Knees and elbows
// follow from the rest.
type pose struct {
	hip         vec
	lean        float32 // of the spine, forward
	front, back vec     // the feet
	arm, extent float32 // the sword hand's direction and distance from the shoulder
	blade       float32
	free        vec     // the other hand, from the shoulder
	tilt        float32 // of the whole body, backward
}

func (p pose) mix(q pose, t float32) pose {
	return pose{
		p.hip.Mix(q.hip, t), mix(p.lean, q.lean, t), p.front.Mix(q.front, t), p.back.Mix(q.back, t),
		mix(p.arm, q.arm, t), mix(p.extent, q.extent, t), mix(p.blade, q.blade, t), p.free.Mix(q.free, t), mix(p.tilt, q.tilt, t),
	}
}

var (
	standing = pose{xy(-2, 47), 0.14, xy(17, 0), xy(-19, 0), -0.85, 28, 0.6, xy(-10, -26), 0}
	running  = pose{xy(2, 46), 0.5, xy(0, 0), xy(0, 0), -2.3, 32, -3.2, xy(12, -18), 0}
	rising   = pose{xy(0, 52), 0.12, xy(14, 26), xy(-12, 2), -2, 32, -2.5, xy(22, 4), 0}
	falling  = pose{xy(0, 52), 0.02, xy(14, 4), xy(-16, 15), -0.4, 32, 0.25, xy(-28, 8), 0}
	crouched = pose{xy(-4, 31), 0.45, xy(20, 0), xy(-22, 0), -0.8, 30, 0.2, xy(-18, -18), 0}
	guarding = pose{xy(-7, 40), 0.16, xy(20, 0), xy(-26, 0), -0.65, 27, 1.65, xy(23, 6), 0}
	dashing  = pose{xy(0, 30), 0.95, xy(24, 4), xy(-44, 6), -2.8, 34, -3.1, xy(-28, 0), 0}
	evading  = pose{xy(-6, 38), -0.25, xy(36, 4), xy(-22, 2), -0.4, 26, 1, xy(-24, -10), 0}
	reeling  = pose{xy(-4, 47), -0.5, xy(22, 5), xy(-16, 0), -0.5, 33, -0.6, xy(24, 10), 0}
	dazed    = pose{xy(-5, 39), 0.55, xy(14, 0), xy(-16, 0), -1.5, 34, -0.6, xy(-2, -34), 0}
	lying    = pose{xy(-40, 48), 0.05, xy(-41, 2), xy(-43, -4), -1.5, 34, -1.6, xy(-2, 30), pi / 2}
	cheering = pose{xy(0, 51), -0.06, xy(14, 0), xy(-15, 0), 0.85, 37, 1.3, xy(-12, -27), 0}
)

// gesture is how a rules.Motion looks.
type gesture struct {
	windUp, strike pose
	trail          trail
	turns          float32 // somersaults while the move is active
}

type trail uint8

const (
	noTrail trail = iota
	crescent
	streak
)

var gestures = [rules.Motions]gesture{
	rules.Slash: {
		windUp: pose{xy(-8, 46), -0.15, xy(18, 0), xy(-22, 0), 1.7, 26, 2.4, xy(18, -10), 0},
		strike: pose{xy(6, 40), 0.42, xy(32, 0), xy(-28, 0), -0.5, 36, -0.55, xy(-26, -6), 0},
		trail:  crescent,
	},
	rules.Backhand: {
		windUp: pose{xy(0, 37), 0.5, xy(26, 0), xy(-24, 0), -1.7, 28, -2.2, xy(-20, -10), 0},
		strike: pose{xy(10, 47), 0.05, xy(30, 0), xy(-20, 2), 0.65, 37, 0.85, xy(-24, -18), 0},
		trail:  crescent,
	},
	rules.Thrust: {
		windUp: pose{xy(-14, 40), -0.2, xy(22, 0), xy(-28, 0), -2.6, 24, 0.05, xy(28, 0), 0},
		strike: pose{xy(8, 35), 0.55, xy(40, 0), xy(-36, 0), -0.02, 37, 0, xy(-34, 6), 0},
		trail:  streak,
	},
	rules.Whirl: {
		windUp: pose{xy(0, 52), -0.2, xy(14, 22), xy(-10, 16), 1.9, 28, 2.4, xy(18, -8), 0},
		strike: pose{xy(0, 48), 0.5, xy(14, 26), xy(-6, 20), -0.1, 36, -0.1, xy(-20, -10), 0},
		trail:  crescent, turns: 1,
	},
	rules.Cleave: {
		windUp: pose{xy(-12, 39), -0.35, xy(26, 0), xy(-30, 0), 1.9, 34, 2.8, xy(-6, 28), 0},
		strike: pose{xy(12, 31), 0.75, xy(40, 0), xy(-34, 0), -0.55, 37, -0.5, xy(22, -20), 0},
		trail:  crescent,
	},
	rules.Cast: {
		windUp: pose{xy(-10, 44), -0.25, xy(20, 0), xy(-24, 0), -1.1, 28, -0.5, xy(-28, 6), 0},
		strike: pose{xy(6, 42), 0.35, xy(28, 0), xy(-28, 0), -2.4, 30, -2.8, xy(37, -2), 0},
	},
}

// swingTicks is how long before a move is active its blade starts to fall.
const swingTicks = 3

// swing returns how far a move's blade is from its wind-up to its strike.
func swing(move *rules.Move, age float32) float32 {
	return progress(age, float32(move.Startup)-swingTicks, float32(move.Startup)+2)
}

// attackPose reaches the wind-up early and holds it, so that it can be read.
func attackPose(move *rules.Move, age float32, rest pose) pose {
	g := &gestures[move.Motion]
	settle := progress(age, float32(move.Length()-move.Recovery/2), float32(move.Length()))
	return g.windUp.mix(g.strike, swing(move, age)).mix(rest, settle)
}

// runPose puts the feet round their cycle.
func runPose(stride float32) pose {
	p := running
	foot := func(phase float32) vec {
		round := paint.Polar(-phase, 1)
		return xy(round.X*30-2, max(round.Y*20+4, 0))
	}
	p.front, p.back = foot(stride), foot(stride+pi)
	p.hip.Y += 2.5 * paint.Polar(2*stride, 1).X
	p.free.X -= 14 * paint.Polar(stride+pi, 1).X
	return p
}
