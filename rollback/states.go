package rollback

import "github.com/retick/retick/sim"

// A timeline holds its states in one of two ways.
//
// By default it has one for each frame from the confirmed one on. Each step
// goes into a copy, and a rollback starts where the first wrong input is. The copy
// is made over the state that was given up last, which is likeliest to be in a cache.
//
// For a game with FewSnapshots it has these three, each stepped in place. Only a
// rollback copies, from the confirmed state to the newest.
const (
	confirmedState = iota
	newestState
	askedState // the last other one that was asked for, as drawing does
	fewStates
)

// State returns the state at a frame, or the nearest one that is held: the
// timeline keeps those from Confirmed to Head. It is valid until the timeline is next
// driven or asked for another, and must not be changed. Asking for Confirmed or Head
// spoils no other.
func (t *Timeline[S, I, E]) State(frame sim.Frame) *S {
	frame = min(max(frame, t.oldest), t.head)
	switch {
	case !t.game.FewSnapshots:
		return t.slot(frame)
	case frame == t.confirmed:
		return t.states[confirmedState]
	case frame == t.head:
		return t.newest
	}
	s := t.states[askedState]
	if t.asked > frame || t.asked < t.Oldest() || t.asked < t.confirmed-t.window {
		t.layout.Copy(s, t.states[confirmedState])
		t.asked = t.confirmed
	}
	if to := min(frame, t.dirty); t.asked < to {
		t.stepAside(s, t.asked, to)
		t.asked = to
	}
	return s
}

// stepAside repeats steps on a tick of its own, since a hook may ask for them while
// the inputs and effects of another step are being reported.
func (t *Timeline[S, I, E]) stepAside(s *S, from, to sim.Frame) {
	t.tick, t.spareTick = t.spareTick, t.tick
	last := s
	for frame := from; frame < to; frame++ {
		t.load(frame)
		last = t.layout.Next(last)
		t.game.Rules.Step(last, &t.tick)
	}
	if last != s {
		t.layout.Copy(s, last)
	}
	t.tick, t.spareTick = t.spareTick, t.tick
}

// Newest returns the state at Head, as State does.
func (t *Timeline[S, I, E]) Newest() *S { return t.newest }

func (t *Timeline[S, I, E]) slot(frame sim.Frame) *S {
	return t.ring[uint8(frame)]
}

// extend gives the frame after the head a state, and frees those of no more use.
func (t *Timeline[S, I, E]) extend() {
	spent := t.oldest
	t.oldest = t.confirmed
	if t.game.FewSnapshots {
		return
	}
	for ; spent < t.confirmed; spent++ {
		t.free[t.unused] = t.ring[uint8(spent)]
		t.unused++
	}
	if t.unused == 0 {
		t.states = append(t.states, new(S))
		t.free[0], t.unused = t.states[len(t.states)-1], 1
	}
	t.unused--
	t.ring[uint8(t.head+1)] = t.free[t.unused]
}

// restart frees every state, and makes s the one at the confirmed frame.
func (t *Timeline[S, I, E]) restart(s *S) {
	t.oldest = t.confirmed
	if !t.game.FewSnapshots {
		copy(t.free[:], t.states)
		t.unused = uint8(len(t.states) - 1)
		t.ring[uint8(t.confirmed)] = t.free[t.unused]
	}
	t.put(s)
}

// put replaces the state at the confirmed frame.
func (t *Timeline[S, I, E]) put(s *S) {
	if !t.game.FewSnapshots {
		t.newest = t.slot(t.head)
		t.layout.Copy(t.slot(t.confirmed), s)
		return
	}
	t.newest, t.asked = t.states[newestState], -1
	t.layout.Copy(t.states[confirmedState], s)
	if t.head == t.confirmed {
		t.layout.Copy(t.newest, s)
	}
}

// rewind makes the newest state the one that a rollback starts from, and returns its frame.
func (t *Timeline[S, I, E]) rewind() sim.Frame {
	if !t.game.FewSnapshots {
		t.newest = t.slot(t.dirty)
		return t.dirty
	}
	if t.asked > t.dirty {
		t.asked = -1
	}
	t.layout.Copy(t.newest, t.states[confirmedState])
	return t.confirmed
}

// simulate computes the newest state, the one after frame.
func (t *Timeline[S, I, E]) simulate(frame sim.Frame) {
	if last := t.newest; !t.game.FewSnapshots {
		t.newest = t.slot(frame + 1)
		t.layout.Copy(t.newest, last)
	}
	t.load(frame)
	t.game.Rules.Step(t.newest, &t.tick)
	for _, effect := range t.tick.Effects {
		t.effects.emit(effect, frame)
	}
}

// confirmNext moves the confirmed frame on by one.
func (t *Timeline[S, I, E]) confirmNext() {
	t.load(t.confirmed)
	if t.game.FewSnapshots {
		t.game.Rules.Step(t.states[confirmedState], &t.tick)
	} else if t.export.Tracks() {
		t.export.Note(t.slot(t.confirmed), t.slot(t.confirmed+1), &t.tick)
	}
	t.confirmed++
	if t.hooks.Confirm != nil {
		t.hooks.Confirm(Confirmation[S, I]{t.confirmed, t.State(t.confirmed), t.tick.Inputs, t.tick.Absent, t.tick.Commands})
	}
}
