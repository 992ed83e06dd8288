package netplaytest

import (
	"fmt"
	"slices"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

// shadow is the straight run that one machine is held against: the game stepped
// once for each frame that the machine confirms, with no engine in between.
type shadow[S any, I, E comparable] struct {
	straight *S
	layout   *sim.Layout[S] // holds its copies
	tick     sim.Tick[I, E]

	tainted    bool      // a planted corruption is confirmed, and not yet repaired
	mayReplace bool      // it is new, or has been told that it was dropped
	since      sim.Frame // the first frame that its timeline has
	movedAt    int       // the tick of its last confirmation
	goal       struct {
		hash     uint64
		reached  bool
		benched  bool // it only followed that frame
		doubtful bool // the timeline that reached it has ended since
	}
}

// milestone is a state that some straight run has passed through.
type milestone struct {
	frame sim.Frame
	hash  uint64
}

// keptMilestones is how many frames of milestones are kept.
const keptMilestones = 1 << 14

func (n *node[S, I, E]) begin() {
	r := n.run
	n.shadow.straight, n.shadow.since = new(S), 0
	n.shadow.layout, _ = r.game.StateLayout() // as the run has done before
	r.game.Rules.Init(n.shadow.straight, r.Setup)
	n.peer.Frame, n.peer.Hash = 0, r.layout.Hash(n.shadow.straight)
	r.computed[milestone{0, n.peer.Hash}] = true
	n.shadow.tainted, n.shadow.mayReplace, n.shadow.movedAt = false, n.status.Phase == netplay.Joining, r.tick
}

func (n *node[S, I, E]) onConfirm(c rollback.Confirmation[S, I]) {
	r := n.run
	if c.Frame != n.peer.Frame+1 {
		r.failf(n, "it confirmed frame %d after frame %d", c.Frame, n.peer.Frame)
	}
	n.shadow.tick = sim.Tick[I, E]{Frame: c.Frame - 1, Inputs: c.Inputs, Absent: c.Absent, Commands: c.Commands, Effects: n.shadow.tick.Effects[:0]}
	n.shadow.straight = n.shadow.layout.Next(n.shadow.straight)
	n.step(n.shadow.straight, &n.shadow.tick)
	n.peer.Frame, n.peer.Hash, n.shadow.movedAt = c.Frame, r.layout.Hash(c.State), r.tick

	want := r.layout.Hash(n.shadow.straight)
	r.remember(milestone{c.Frame, want})
	n.checkHistory(c.Frame, want, c.Absent, c.Commands)
	if c.Frame%64 == 1 && r.referee == nil {
		r.fetchSize = max(r.fetchSize, len(r.layout.Append(nil, n.shadow.straight)))
	}
	planted := n.saboteur.disarm(c.Frame) || n.mayAlternate()
	if n.peer.Hash != want && !n.shadow.tainted && !planted {
		field, named := rollbacktest.Diff(r.game, c.State, n.shadow.straight)
		if !named {
			field = sim.Difference{Path: "the state's hash", Got: fmt.Sprintf("%016x", n.peer.Hash), Want: fmt.Sprintf("%016x", want)}
		}
		r.failf(n, "at frame %d %s is %s, but %s in a straight run (if play does not depend on it, as with a timer, name it in Game.Omit)", c.Frame, field.Path, field.Got, field.Want)
	}
	n.shadow.tainted = n.peer.Hash != want
	if int(c.Frame) == r.Ticks {
		n.recording.close()
		n.shadow.goal.hash, n.shadow.goal.reached, n.shadow.goal.doubtful = n.peer.Hash, true, false
		n.shadow.goal.benched = n.status.Benched != 0
		if r.referee != nil {
			n.shadow.goal.benched = c.Absent&n.peer.Seats != 0
		}
		if n.shadow.tainted {
			n.shadow.goal.hash = want // what the repair, which the run waits for, makes of this frame
		}
	}
}

func (n *node[S, I, E]) onEvent(e netplay.Event) {
	r := n.run
	n.peer.Events = append(n.peer.Events, Event{r.tick, e})
	n.sender.note(e)
	switch e.Kind {
	case netplay.Resynced:
		if !n.shadow.tainted && !n.saboteur.strayed && !n.mayAlternate() {
			r.failf(n, "with no fault planted, it %v", e)
		}
		n.saboteur.unrepaired = false
	case netplay.Desynced:
		if !r.split && !slices.ContainsFunc(r.Faults, func(f Fault) bool { return f.Kind == Corrupt }) {
			r.failf(n, "with no fault planted, %v", e)
		}
	case netplay.Rejected:
		r.fail(n, e.Err)
	case netplay.Dropped:
		n.doubt()
		n.shadow.mayReplace = true
		if !n.condition.harmed && !r.split {
			r.failf(n, "it was dropped, though no fault touched it")
		}
	case netplay.Benched:
		r.noteBenching(n)
	case netplay.Joined:
		n.shadow.mayReplace = n.shadow.mayReplace && e.Seats != n.peer.Seats
	case netplay.Replaced:
		n.replaced(e.Frame)
	}
}

// maySkipTo reports whether a spectator has cause to skip ahead: it can reach no machine
// that has been in the match for long enough to have the frames between.
func (n *node[S, I, E]) maySkipTo(frame sim.Frame) bool {
	r := n.run
	hasThem := func(other *node[S, I, E]) bool {
		return other.match != nil && other.status.Phase == netplay.Playing && other.shadow.since <= n.peer.Frame
	}
	// It chose its source up to a second before the state came.
	cutsOff := func(f Fault) bool {
		return (f.Kind == Split || f.Kind == Blackout) && (f.active(r.tick) || f.active(r.tick-r.game.Rate()))
	}
	return n.id >= netplay.FirstSpectator && frame >= n.peer.Frame &&
		(!slices.ContainsFunc(r.nodes, hasThem) || slices.ContainsFunc(r.Faults, cutsOff))
}

func (n *node[S, I, E]) replaced(frame sim.Frame) {
	r, state := n.run, n.match.ConfirmedState()
	if r.referee != nil || !n.shadow.mayReplace && !r.split && !n.maySkipTo(frame) {
		r.failf(n, "it took back its frames up to %d without having been dropped", n.peer.Frame)
	}
	n.shadow.mayReplace = n.shadow.mayReplace && n.id < netplay.FirstSpectator
	n.peer.Frame, n.peer.Hash, n.shadow.tainted, n.shadow.goal.doubtful = frame, r.layout.Hash(state), false, true
	if !r.computed[milestone{frame, n.peer.Hash}] {
		r.failf(n, "it was given a state for frame %d that no straight run has reached", frame)
	}
	n.shadow.since = frame
	n.shadow.straight = r.layout.Clone(state)
	n.saboteur.disarm(frame)
	n.recording.doubt()
}
