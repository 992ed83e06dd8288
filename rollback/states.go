package rollback

import "github.com/retick/retick/sim"

// A timeline holds its states in one of two ways.
//
// By default it has a ring of all from head-window to head. Each step goes into a
// copy, and a rollback starts where the first wrong input is.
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
	switch frame = min(max(frame, t.start, t.head-t.window), t.head); {
	case !t.game.FewSnapshots:
		return t.slot(frame)
	case frame == t.confirmed:
		return &t.states[confirmedState]
	case frame == t.head:
		return t.newest
	}
	s := &t.states[askedState]
	if t.asked > frame || t.asked < t.Oldest() || t.asked < t.confirmed-t.window {
		t.layout.Copy(s, &t.states[confirmedState])
		t.asked = t.confirmed
	}
	for ; t.asked < min(frame, t.dirty); t.asked++ {
		t.load(t.asked)
		t.game.Rules.Step(s, &t.tick)
	}
	return s
}

// Newest returns the state at Head, as State does.
func (t *Timeline[S, I, E]) Newest() *S { return t.newest }

func (t *Timeline[S, I, E]) slot(frame sim.Frame) *S {
	return &t.states[uint32(frame)%uint32(len(t.states))]
}

// put replaces the state at the confirmed frame.
func (t *Timeline[S, I, E]) put(s *S) {
	if !t.game.FewSnapshots {
		t.newest = t.slot(t.head)
		t.layout.Copy(t.slot(t.confirmed), s)
		return
	}
	t.newest, t.asked = &t.states[newestState], -1
	t.layout.Copy(&t.states[confirmedState], s)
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
	t.layout.Copy(t.newest, &t.states[confirmedState])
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

// confirm moves the confirmed frame on by one.
func (t *Timeline[S, I, E]) confirm() {
	t.load(t.confirmed)
	if t.game.FewSnapshots {
		t.game.Rules.Step(&t.states[confirmedState], &t.tick)
	}
	if t.confirmed++; t.hooks.Confirm != nil {
		t.hooks.Confirm(Confirmation[S, I]{t.confirmed, t.State(t.confirmed), t.tick.Inputs, t.tick.Absent})
	}
}
