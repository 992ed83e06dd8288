package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// gesture is how a rules.Motion looks.
type gesture struct {
	windUp, strike pose
	again          *pose // a pose that the strike alternates with
	trail          trail
	turns          float32 // somersaults while the move is active
	legs           bool    // it keeps its own legs in the air
	runs           bool    // the legs run while it is active
	nocks          bool    // a bow's string follows the free hand
}

var gestures = [rules.Motions]gesture{
	rules.Slash: {
		windUp: pose{xy(-8, 46), -0.15, xy(18, 0), xy(-22, 0), hold{2.1, 28, 2.4}, xy(18, -10), 1, 0},
		strike: pose{xy(6, 40), 0.42, xy(32, 0), xy(-28, 0), hold{-0.35, 36, -0.3}, xy(-26, -6), 1, 0},
		trail:  trail{draw: drawCrescent, from: 1.8, to: -1.1, pivot: 0.45},
	},
	rules.Backhand: {
		windUp: pose{xy(0, 37), 0.5, xy(26, 0), xy(-24, 0), hold{-2, 28, -2.7}, xy(-20, -10), 1, 0},
		strike: pose{xy(10, 46), 0.1, xy(30, 0), xy(-20, 2), hold{0.3, 37, 0.55}, xy(-24, -18), 1, 0},
		trail:  trail{draw: drawCrescent, from: -1.7, to: 1.2, pivot: 0.5},
	},
	rules.Thrust: {
		windUp: pose{xy(-14, 40), -0.2, xy(22, 0), xy(-28, 0), hold{-2.6, 24, 0.05}, xy(28, 0), 0, 0},
		strike: pose{xy(8, 38), 0.5, xy(40, 0), xy(-36, 0), hold{0, 37, 0}, xy(-30, 2), 0, 0},
		trail:  trail{draw: drawStreak},
	},
	rules.Whirl: {
		windUp: pose{xy(0, 48), -0.2, xy(14, 22), xy(-10, 12), hold{2.1, 28, 2.4}, xy(18, -8), 1, 0},
		strike: pose{xy(0, 48), 0.5, xy(14, 26), xy(-6, 20), hold{-0.1, 36, -0.1}, xy(-30, -6), 1, 0},
		trail:  trail{draw: drawWheel}, turns: 1, legs: true,
	},
	rules.Cleave: {
		windUp: pose{xy(-12, 41), -0.35, xy(26, 0), xy(-30, 0), hold{2, 35, 2.7}, xy(-10, 32), 1, 0},
		strike: pose{xy(12, 31), 0.75, xy(40, 0), xy(-34, 0), hold{-0.6, 37, -0.5}, xy(24, -26), 1, 0},
		trail:  trail{draw: drawCrescent, from: 1.9, to: -0.3, pivot: 0.15},
	},
	rules.Cast: {
		windUp: pose{xy(-10, 44), -0.25, xy(20, 0), xy(-24, 0), hold{-0.8, 28, 0.7}, xy(-28, 4), 0, 0},
		strike: pose{xy(12, 42), 0.16, xy(34, 0), xy(-26, 0), hold{-2.4, 30, 2.2}, xy(38, -1), 0, 0},
		trail:  trail{draw: drawBlast},
	},
	rules.Kick: {
		windUp: pose{xy(-8, 49), -0.1, xy(8, 32), xy(-10, 0), hold{-0.7, 20, 0.6}, xy(18, 4), 0, 0},
		strike: pose{xy(20, 49), -0.75, xy(70, 66), xy(8, 0), hold{-2.4, 30, -2}, xy(22, -2), 0, 0},
		trail:  trail{draw: drawCrescent, from: -1.4, to: 0.9, pivot: 0.5}, legs: true,
	},
	rules.Uppercut: {
		windUp: pose{xy(-4, 27), 0.65, xy(22, 0), xy(-24, 0), hold{-2.1, 26, -2.6}, xy(16, -6), 1, 0},
		strike: pose{xy(6, 54), -0.1, xy(20, 30), xy(-2, 2), hold{0.95, 38, 1.3}, xy(-16, -24), 1, 0},
		trail:  trail{draw: drawCrescent, from: -1.3, to: 1.5, pivot: 0.4}, legs: true,
	},
	rules.Rush: {
		windUp: pose{xy(-16, 34), 0.6, xy(14, 0), xy(-38, 0), hold{-2.5, 30, -3.3}, xy(12, -30), 0, 0},
		strike: pose{xy(2, 40), 0.95, xy(24, 0), xy(-30, 0), hold{-2.6, 30, -3.4}, xy(10, -14), 0, 0},
		trail:  trail{draw: drawBowWave}, runs: true,
	},
	rules.Aim: {
		windUp: pose{xy(-12, 43), -0.35, xy(26, 0), xy(-26, 0), hold{2.6, 32, 0.12}, xy(33, 6), 0, 0},
		strike: pose{xy(10, 41), 0.55, xy(34, 0), xy(-30, 4), hold{0.1, 37, 0}, xy(-26, -10), 0, 0},
		trail:  trail{draw: drawStreak},
	},
	rules.Summon: {
		windUp: pose{xy(-3, 33), 0.5, xy(20, 0), xy(-22, 0), hold{-0.9, 18, 1.2}, xy(16, -4), 0, 0},
		strike: pose{xy(0, 52), -0.2, xy(17, 0), xy(-17, 0), hold{2.2, 38, 1.75}, xy(24, 29), 0, 0},
		trail:  trail{draw: drawShockwave},
	},
	rules.Plant: {
		windUp: pose{xy(-4, 50), -0.15, xy(16, 6), xy(-16, 0), hold{-2, 28, 1.7}, xy(18, 32), 0, 0},
		strike: pose{xy(-4, 22), 1, xy(20, 0), xy(-32, 0), hold{-3.3, 26, 1.9}, xy(12, -35), 0, 0},
		trail:  trail{draw: drawShockwave}, legs: true,
	},
	rules.Poise: {
		windUp: pose{xy(-4, 44), 0, xy(14, 0), xy(-16, 0), hold{-0.6, 16, 1.5}, xy(14, -8), 0, 0},
		strike: pose{xy(-4, 49), -0.05, xy(8, 28), xy(-4, 0), hold{2.5, 33, 1.5}, xy(32, -4), 0, 0},
		trail:  trail{draw: drawShockwave}, legs: true,
	},
	rules.Flurry: {
		windUp: pose{xy(-12, 33), 0.55, xy(24, 0), xy(-34, 0), hold{-2.6, 30, -3}, xy(22, -4), 0, 0},
		strike: pose{xy(8, 38), 0.6, xy(36, 2), xy(-36, 6), hold{-0.5, 36, -0.5}, xy(-26, -4), 0, 0},
		again:  &pose{xy(8, 41), 0.35, xy(36, 2), xy(-36, 6), hold{0.6, 36, 0.9}, xy(-22, -16), 0, 0},
		trail:  trail{draw: drawFlurry}, legs: true,
	},
	rules.Plunge: {
		windUp: pose{xy(0, 52), -0.45, xy(16, 24), xy(-18, 16), hold{2, 35, 2.8}, xy(-10, 32), 1, 0},
		strike: pose{xy(0, 30), 0.85, xy(24, 0), xy(-28, 0), hold{-0.8, 36, -0.9}, xy(20, -28), 1, 0},
		trail:  trail{draw: drawShockwave}, legs: true,
	},
}

// Gestures that suit one weapon.
var (
	drawBow = gesture{
		windUp: pose{xy(-4, 46), -0.08, xy(22, 0), xy(-22, 0), hold{0, 38, 0}, xy(-9, 1), 0, 0},
		strike: pose{xy(-7, 46), -0.2, xy(22, 0), xy(-22, 0), hold{0.05, 38, 0.15}, xy(-32, 8), 0, 0},
		trail:  gestures[rules.Aim].trail, nocks: true,
	}
	shootSkyward = gesture{
		windUp: pose{xy(-4, 38), -0.45, xy(24, 0), xy(-24, 0), hold{1, 38, 1}, xy(-4, -7), 0, 0},
		strike: pose{xy(-4, 45), -0.55, xy(24, 0), xy(-24, 0), hold{1.1, 38, 1.2}, xy(-26, -18), 0, 0},
		trail:  gestures[rules.Summon].trail, nocks: true,
	}
	twinStab = gesture{
		windUp: pose{xy(-14, 33), 0.45, xy(20, 0), xy(-30, 0), hold{-2.5, 26, 0}, xy(-26, 0), 0, 0},
		strike: pose{xy(12, 35), 0.8, xy(40, 0), xy(-38, 2), hold{-0.15, 37, 0}, xy(35, 8), 0, 0},
		trail:  gestures[rules.Thrust].trail,
	}
	levelStaff = gesture{
		windUp: pose{xy(-12, 45), -0.28, xy(18, 0), xy(-24, 0), hold{-2.5, 22, 1.9}, xy(28, 2), 0, 0},
		strike: pose{xy(0, 43), 0.25, xy(26, 0), xy(-26, 0), hold{-0.9, 14, 0.2}, xy(-24, -8), 1, 0},
		trail:  gestures[rules.Cast].trail,
	}
	punches = gesture{
		windUp: pose{xy(-6, 34), 0.1, xy(26, 0), xy(-28, 0), hold{-2.3, 20, 0}, xy(-10, -14), 0, 0},
		strike: pose{xy(8, 40), 0.4, xy(32, 0), xy(-30, 0), hold{0.1, 38, 0}, xy(4, -12), 0, 0},
		again:  &pose{xy(8, 40), 0.3, xy(32, 0), xy(-30, 0), hold{-1.5, 12, 0}, xy(38, -2), 0, 0},
		trail:  gestures[rules.Flurry].trail,
	}
)

// swingTicks is how long before a move is active its blade starts to fall.
const swingTicks = 3

// swing returns how far a move's blade is from its wind-up to its strike.
func swing(move *rules.Move, age float32) float32 {
	return progress(age, float32(move.Startup)-swingTicks, float32(move.Startup)+2)
}

// pose reaches the wind-up early and holds it, so that it can be read.
func (g *gesture) pose(move *rules.Move, age, stride float32, rest pose) pose {
	strike, active := g.strike, age-float32(move.Startup)
	switch {
	case active < 0 || active >= float32(move.Active):
	case g.runs:
		strike = strike.striding(stride)
	case g.again != nil:
		strike = strike.mix(*g.again, 0.5-0.5*paint.Polar(pi*active/float32(max(move.Rehit, 1)), 1).X)
	}
	p := g.windUp.mix(strike, swing(move, age))
	if move.Motion == rules.Aim {
		p.tilt = length(move.Shot.Vel.Y) / max(length(move.Shot.Vel.X), 1)
	}
	if move.Flows {
		return p
	}
	return p.mix(rest, progress(age, float32(move.Length()-move.Recovery/2-1), float32(move.Length()+1)))
}
