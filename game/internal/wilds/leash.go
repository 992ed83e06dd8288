package wilds

import (
	"slices"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim/fixed"
)

const (
	// PartyLeash is the Leash of a world that has one: a little more than a screen.
	PartyLeash = 1100 * fixed.One
	// LeashTicks is how long a hero may be beyond it.
	LeashTicks = 3 * second
)

// stepLeash brings each hero that has strayed for too long to the leader. That is the first
// player who is not away, which in a hosted world is the host.
func (r *Rules) stepLeash(t *tick) {
	first := slices.IndexFunc(t.Players, func(p *player) bool { return !p.Away })
	if r.Leash == 0 || first < 0 {
		return
	}
	leader := t.Players[first].Hero.Pos
	for _, p := range t.Players {
		h, gap := &p.Hero, leader.X-p.Hero.Pos.X
		if gap.Abs() <= r.Leash {
			h.Strayed, h.Leader = 0, 0
			continue
		}
		h.Strayed, h.Leader = h.Strayed+1, rules.Side(gap.Sign())
		if h.Strayed >= LeashTicks {
			teleport(&h.Solo, leader)
			h.Strayed, h.Leader, h.Safe = 0, 0, safeTicks
		}
	}
}
