package rollback

import "github.com/retick/retick/sim"

// simulate corrects any wrong prediction, and steps the newest state on to a frame, unless that is deferred.
func (t *Timeline[S, I, E]) simulate(to sim.Frame) {
	if t.deferred && !t.Full() {
		t.owed = true
		return
	}
	t.owed = false
	if t.dirty < t.simulated {
		t.rollBack()
	}
	for frame := t.simulated; frame < to; frame++ {
		if t.game.Predict != nil {
			t.askPredict(frame)
		}
		if t.states.keeps(frame, t.start) {
			t.snapshot(frame)
		}
		t.step(t.states.newest, frame)
		t.simulated, t.dirty = frame+1, frame+1
		if len(t.tick.Effects) > 0 {
			t.effects.emitAll(t.tick.Effects, frame)
		}
	}
}

// snapshot keeps the newest state, at its frame, and goes on with a copy.
func (t *Timeline[S, I, E]) snapshot(frame sim.Frame) {
	next := t.states.spare()
	t.copy(next, t.states.newest)
	*t.states.at(frame), t.states.newest = t.states.newest, next
}

// rollBack simulates the frames from the first wrong prediction again.
func (t *Timeline[S, I, E]) rollBack() {
	end, depth := t.simulated, int(t.simulated-t.dirty)
	t.stats.Rollbacks++
	t.stats.TotalDepth += depth
	t.stats.LastDepth, t.stats.MaxDepth = depth, max(t.stats.MaxDepth, depth)
	t.blame.count(end)

	t.states.noteRollback(end, t.allHeld(end))
	before := t.rewind(t.dirty)
	t.simulate(end)
	if t.hooks.Correct != nil {
		t.hooks.Correct(before, t.Newest())
	}
	t.states.release(before)
}

// rewind makes an earlier state the newest, and returns the one that was.
func (t *Timeline[S, I, E]) rewind(frame sim.Frame) (before *S) {
	for later := frame + 1; later < t.simulated; later++ {
		t.states.discard(later)
	}
	before, t.states.newest = t.states.newest, t.State(frame)
	*t.states.at(frame), t.simulated = nil, frame
	t.effects.rewind(frame)
	return before
}
