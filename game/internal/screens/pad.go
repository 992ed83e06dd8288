package screens

import (
	"sync/atomic"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/ebitenrun"
)

// pad carries one seat's buttons, and its choice in a draft, to the match.
//
// A latch takes each newly held bit for a press, and shows it even if it has
// been let go. A choice is a number, so just after a change a tick may see the
// bits of two numbers mixed. Invariant: Confirm is in the latch only while the
// latch holds one number and no trace of another.
type pad struct {
	latch ebitenrun.Pad[rules.Input]
	takes atomic.Uint32 // that have begun

	choice     rules.Input
	confirming bool
	drainedAt  uint32 // in takes
}

// take is for the Input hook, which may run on another goroutine.
func (p *pad) take() rules.Input {
	p.takes.Add(1)
	return p.latch.Take()
}

// hold records one frame's buttons, with no choice.
func (p *pad) hold(held, pressed rules.Input) {
	p.choice = 0
	p.latch.Observe(held, pressed)
}

// point holds a choice and, if asked to, confirms it as soon as that is safe. It
// reports whether it has. Call it in every frame of a draft.
func (p *pad) point(choice rules.Input, confirm bool) bool {
	drained := p.takes.Load() >= p.drainedAt
	switch {
	case p.confirming && !drained:
		return false
	case choice != p.choice:
		p.choice, p.confirming = choice, false
		p.latch.Observe(choice, 0)
	case confirm && drained:
		p.confirming = true
		p.latch.Observe(choice, rules.Confirm)
	default:
		return false
	}
	// Two takes empty a latch, and they have ended once a third has begun.
	p.drainedAt = p.takes.Load() + 3
	return p.confirming
}

// reset forgets the last match, whose final presses no tick has taken.
func (p *pad) reset() {
	p.hold(0, 0)
	p.take()
	p.take()
	p.confirming, p.drainedAt = false, 0
}
