package rollback

import "github.com/retick/retick/sim"

// simulate corrects any wrong prediction, and steps the newest state on to a frame, unless that is deferred.
func (t *Timeline[S, I, E]) simulate(to sim.Frame) {
	t.owed = t.deferred && !t.Full()
	if t.owed {
		return
	}
	if t.dirty < t.simulated {
		t.rollBack()
	}
	for t.simulated < to {
		t.states.raiseFloor(min(t.confirmed, t.simulated-1))
		if t.states.floor-t.states.oldest > maxTrail {
			t.State(t.states.floor)
		}
		t.extend()
	}
}

// extend steps the newest state once, and reports its effects.
func (t *Timeline[S, I, E]) extend() {
	frame := t.simulated
	t.step(t.pass(frame, frame+1), frame)
	t.simulated, t.dirty = frame+1, frame+1
	for _, effect := range t.tick.Effects {
		t.effects.emit(effect, frame)
	}
}

// rollBack simulates the frames from the first wrong prediction again.
func (t *Timeline[S, I, E]) rollBack() {
	end, depth := t.simulated, int(t.simulated-t.dirty)
	t.stats.Rollbacks++
	t.stats.TotalDepth += depth
	t.stats.LastDepth, t.stats.MaxDepth = depth, max(t.stats.MaxDepth, depth)

	before := t.Newest()
	*t.states.at(end) = nil
	t.states.anchor = t.allHeld(end)
	t.rewind(t.dirty)
	for t.simulated < end {
		t.extend()
	}
	if t.hooks.Correct != nil {
		t.hooks.Correct(before, t.Newest())
	}
	t.states.free = append(t.states.free, before)
}

// rewind makes an earlier state the newest.
func (t *Timeline[S, I, E]) rewind(frame sim.Frame) {
	for ; t.simulated > frame; t.simulated-- {
		t.states.discard(t.simulated)
	}
	t.State(frame)
	t.effects.rewind(frame)
}
