// Package wilds is Arena's open world: its map, its monsters and its story.
//
// Heroes move by the code of package rules, and a client predicts all of that. What
// they hit and what hits them is the server's to say, and both are judged by what the
// player's screen showed. Content is data, and all arithmetic is on integers.
package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim/fixed"
)

const (
	safeTicks = 2 * second // after a hero comes or wakes, unless it attacks

	aimStep   = 8 * fixed.One
	aimReach  = 100 // steps
	aimAhead  = 300 * fixed.One
	allowed   = rules.Dodge<<1 - 1
	attacking = rules.Light | rules.Heavy | rules.Skill1 | rules.Skill2 | rules.Ultimate
)

// Input is what a player holds, and where its screen shows the nearest foe. Since the
// aim is an input, the moves that turn to a foe or fall on one are predicted exactly.
// Make one with [Steer].
type Input struct {
	Buttons    rules.Input
	AimX, AimY int8 // from the hero, in steps of 8 pixels; both are 0 with no foe
	Order      Order
}

func clamp(in Input) Input {
	return Input{in.Buttons & allowed, min(max(in.AimX, -aimReach), aimReach), min(max(in.AimY, -aimReach), aimReach), in.Order}
}

// physics is the predicted part of the rules.
type physics struct{ stage *rules.Stage }

func (physics) Place(h *Hero) fixed.Vec { return h.Pos }

func (p physics) Move(h *Hero, in Input) {
	h.Order = in.Order
	if h.Ghost() {
		h.drift(in.Buttons)
	}
	p.fight(h, in)
	p.recover(h)
}

func (p physics) fight(h *Hero, in Input) {
	foe := h.Pos.Add(fixed.Vec{X: fixed.Num(in.AimX) * aimStep, Y: fixed.Num(in.AimY) * aimStep})
	switch {
	case foe != h.Pos:
		p.stage.Step(&h.Solo, in.Buttons, &foe)
	case h.WindingUp() && h.Move().Shot.Aimed:
		foe.X += h.Facing.Of(aimAhead)
		p.stage.Step(&h.Solo, in.Buttons, &foe)
	default:
		p.stage.Step(&h.Solo, in.Buttons, nil)
	}

	// Attacking ends the protection, or a player who kept reconnecting could fight and never be hit.
	if h.Stance == rules.Attacking {
		h.Safe = 0
	}
}

// recover wakes a fallen hero in time, and heals one in the camp.
func (physics) recover(h *Hero) {
	switch {
	case h.Stance == rules.Out && h.Respawn > 1:
		h.Respawn, h.Fallen = h.Respawn-1, h.Fallen+1
	case h.Stance == rules.Out:
		h.rise(fixed.Vec{X: CampX})
	case InCamp(h.Pos):
		h.Health = min(h.Health+2, h.Hero.Table().Health)
		if price := h.TemperPrice(); h.Coins >= price && h.Temper < MaxTemper {
			h.Coins -= price
			h.Temper++
		}
	}
}
