package rollback

import "github.com/retick/retick/sim"

// State returns the state at a frame, or the nearest one that the timeline has: those from Confirmed
// to Simulated, and the one before Simulated. It is valid until the timeline is next driven or asked
// for another, and must not be changed. Asking for Confirmed or Simulated spoils no other.
func (t *Timeline[S, I, E]) State(frame sim.Frame) *S {
	t.states.raiseFloor(min(t.confirmed, t.simulated-1))
	frame = max(frame, t.states.floor)
	if frame >= t.simulated {
		return t.states.newest
	}
	if *t.states.at(frame) == nil {
		t.recompute(frame)
	}
	return *t.states.at(frame)
}

// recompute makes the state at a frame from the nearest older one.
func (t *Timeline[S, I, E]) recompute(frame sim.Frame) {
	from := t.states.before(frame)
	// A hook may ask while the inputs and effects of another step are being reported.
	t.tick, t.spareTick = t.spareTick, t.tick
	for from < frame {
		to := t.states.nextKept(from, frame, t.start)
		for s := t.pass(from, to); from < to; from++ {
			t.step(s, from)
		}
	}
	t.tick, t.spareTick = t.spareTick, t.tick
}

// Newest returns the state at Simulated, as State does.
func (t *Timeline[S, I, E]) Newest() *S { return t.states.newest }

// pass hands the state at one frame, or a copy of it, on to a later frame that has none. It returns
// that state, for the caller to step there.
func (t *Timeline[S, I, E]) pass(from, to sim.Frame) *S {
	states := &t.states
	s := *states.at(from)
	if from >= states.floor && states.keeps(from, t.start) {
		next := states.spare()
		t.copy(next, s)
		s = next
	} else {
		*states.at(from) = nil
		if from == states.oldest {
			states.oldest = to
		}
	}
	*states.at(to) = s
	return s
}

// step runs the game's Step with the logged inputs of a frame.
func (t *Timeline[S, I, E]) step(s *S, frame sim.Frame) {
	t.tick.load(frame, t.log.at(frame))
	if t.commands != nil {
		t.tick.Commands = t.commands.load(t.tick.Commands, frame)
	}
	m := &t.budget.steps
	if !m.due() {
		t.game.Rules.Step(s, &t.tick.Tick)
		return
	}
	began := m.start()
	t.game.Rules.Step(s, &t.tick.Tick)
	m.stop(began)
}

func (t *Timeline[S, I, E]) copy(dst, src *S) {
	if m := &t.budget.copies; m.due() {
		defer m.stop(m.start())
	}
	t.layout.Copy(dst, src)
}

// Checkpoint copies a state and returns its checksum. The time counts in [Stats].
func (t *Timeline[S, I, E]) Checkpoint(dst, src *S) uint64 {
	t.copy(dst, src)
	if m := &t.budget.hashes; m.due() {
		defer m.stop(m.start())
	}
	return t.layout.Hash(src)
}

// Replay steps s, a state of the caller's at frame from, to frame to on the
// confirmed inputs. It reports no effects. The frames must lie between Oldest
// and Confirmed.
func (t *Timeline[S, I, E]) Replay(s *S, from, to sim.Frame) {
	if from < t.Oldest() || to > t.confirmed {
		t.misuse("Replay", 0, from)
	}
	last := s
	for frame := from; frame < to; frame++ {
		last = t.layout.Next(last)
		t.step(last, frame)
	}
	if last != s {
		t.layout.Copy(s, last)
	}
}

// Repair replaces the state at the confirmed frame with a copy of s. The next
// Step or Confirm re-simulates the frames after it.
func (t *Timeline[S, I, E]) Repair(s *S) {
	t.states.restart(t.confirmed, t.confirmed)
	if t.confirmed < t.simulated {
		*t.states.at(t.confirmed) = t.states.spare()
	}
	t.layout.Copy(t.State(t.confirmed), s)
	t.dirty = t.confirmed
}
