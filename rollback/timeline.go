// Package rollback is one machine's timeline. It steps a game on predicted
// inputs, and rewinds and re-simulates when a real input turns out otherwise.
// It knows nothing of networks: a game that goes online uses package netplay,
// which drives a [Timeline] for it.
package rollback

import (
	"cmp"
	"fmt"
	"math"

	"github.com/retick/retick/sim"
)

// Limits of a timeline, in ticks.
const (
	MaxWindow = 240  // the longest prediction window
	MaxAhead  = 1024 // how far past the head inputs may be added
)

const defaultWindow = 48

// Hooks tell a game what happens on its timeline. Any may be nil. They run
// inside the call that drives the timeline, and must not drive it themselves
// or keep their arguments.
type Hooks[S any, I, E comparable] struct {
	// Effect reports each effect once as Started, and later once as Confirmed
	// or Cancelled.
	Effect func(Effect[E])
	// Confirm reports each step, in order, when no rollback can change it.
	Confirm func(Confirmation[S, I])
	// Correct gives the newest state before and after a rollback, so that the
	// drawing can ease the difference.
	Correct func(before, after *S)
}

// Confirmation is a step that is final.
type Confirmation[S any, I comparable] struct {
	Frame  sim.Frame // the frame that the step led to
	State  *S        // the state at Frame
	Inputs []I       // the inputs of Frame-1
	Absent sim.SeatSet
	// Commands holds those that went with the inputs.
	Commands []sim.Command
}

// Stats count a timeline's rollbacks. A depth is the ticks re-simulated.
type Stats struct {
	Rollbacks, TotalDepth, LastDepth, MaxDepth int
}

// Timeline holds a game's recent states and inputs. Once it runs it allocates only
// when it goes further past the confirmed frame than 48 ticks and than ever before.
// It is not safe for concurrent use. A call that breaks a stated
// bound is the driver's bug, and panics.
type Timeline[S any, I, E comparable] struct {
	Progress
	game   sim.Game[S, I, E]
	layout *sim.Layout[S]
	export *sim.Exporter[S, I, E]
	hooks  Hooks[S, I, E]
	// eachStep is set if something must see each step as it is confirmed.
	eachStep bool

	states  []*S
	ring    [256]*S   // from oldest to head, by the low byte of the frame
	free    [256]*S   // a stack of the rest
	unused  uint8     // its height
	oldest  sim.Frame // the confirmed frame, as of the last Step
	newest  *S        // the one at head
	asked   sim.Frame // of states[askedState], or -1
	before  *S        // scratch for Hooks.Correct
	streams [sim.MaxSeats]stream[I]
	tick    sim.Tick[I, E]
	effects effectLog[E]
	stats   Stats

	commands  commandLog // nil until the first, and never again
	spareTick sim.Tick[I, E]
}

// New returns a timeline at frame 0, with every seat present. It runs at most
// window ticks past the last confirmed frame; 0 means 48.
func New[S any, I, E comparable](game sim.Game[S, I, E], setup sim.Setup, window int, hooks Hooks[S, I, E]) (*Timeline[S, I, E], error) {
	if err := game.Check(setup); err != nil {
		return nil, err
	}
	window = cmp.Or(window, defaultWindow)
	if window < 1 || window > MaxWindow {
		return nil, fmt.Errorf("a prediction window of %d ticks is out of range: use 1 to %d", window, MaxWindow)
	}
	layout, err := game.StateLayout()
	if err != nil {
		return nil, err
	}
	first := new(S)
	game.Rules.Init(first, setup)
	export, err := sim.NewExporter(game, setup, first)
	if err != nil {
		return nil, err
	}
	// Stepping in place gives the same only for a state that Next need not copy.
	game.FewSnapshots = game.FewSnapshots && layout.Next(first) == first
	newTick := func() sim.Tick[I, E] {
		return sim.Tick[I, E]{Frame: -1, Inputs: make([]I, setup.Seats), Effects: make([]E, 0, 32)}
	}
	t := &Timeline[S, I, E]{
		game: game, layout: layout, export: export, hooks: hooks,
		eachStep: hooks.Confirm != nil || game.FewSnapshots || export.Tracks(),
		Progress: Progress{window: sim.Frame(window), logged: logLength(game.Rate())},
		before:   new(S),
		tick:     newTick(), spareTick: newTick(),
		effects: newEffectLog(game.Rate(), hooks.Effect),
	}
	for seat := range setup.Seats {
		t.streams[seat].log = make([]entry[I], t.logged)
	}
	if game.FewSnapshots {
		window = fewStates - 1
	}
	for range min(window, defaultWindow) + 1 {
		t.states = append(t.states, new(S))
	}
	t.restart(first)
	return t, nil
}

// Exporter returns what turns this timeline's confirmed states into bytes for another process.
func (t *Timeline[S, I, E]) Exporter() *sim.Exporter[S, I, E] { return t.export }

// Stats returns the count and depths of the rollbacks so far.
func (t *Timeline[S, I, E]) Stats() Stats { return t.stats }

// Step simulates one more frame, predicting the inputs that are not held. It
// does nothing and reports false when the window is full.
func (t *Timeline[S, I, E]) Step() bool {
	if t.Full() {
		return false
	}
	if t.Stale() {
		t.correct()
	}
	t.extend()
	t.simulate(t.head)
	t.head++
	t.dirty = t.head
	return true
}

// Attempted returns the frame that the timeline was stepping to when a panic of the game's
// cut it short. With no step under way, it is a frame that has been simulated.
func (t *Timeline[S, I, E]) Attempted() sim.Frame { return max(t.dirty, min(t.tick.Frame, t.head)+1) }

// Confirm re-simulates from the first wrong prediction, if any, and confirms
// the frames whose inputs are all held, up to frame limit.
func (t *Timeline[S, I, E]) Confirm(limit sim.Frame) {
	if t.Stale() {
		t.correct()
	}
	limit = min(limit, t.head)
	for seat, held := range t.held[:len(t.tick.Inputs)] {
		if held < limit && !t.dropped.Has(sim.Seat(seat)) {
			limit = held
		}
	}
	if limit <= t.confirmed {
		return
	}
	for t.eachStep && t.confirmed < limit {
		t.confirmNext()
	}
	t.confirmed = limit
	if len(t.effects.open) > 0 {
		t.effects.resolve(limit)
	}
}

// correct rolls back, since an input changed after it was used.
func (t *Timeline[S, I, E]) correct() {
	depth := int(t.head - t.dirty)
	t.stats.Rollbacks++
	t.stats.TotalDepth += depth
	t.stats.LastDepth = depth
	t.stats.MaxDepth = max(t.stats.MaxDepth, depth)

	if t.hooks.Correct != nil {
		t.layout.Copy(t.before, t.newest)
	}
	frame := t.rewind()
	for t.effects.rewind(frame); frame < t.head; frame++ {
		t.simulate(frame)
	}
	t.dirty = t.head
	if t.hooks.Correct != nil {
		t.hooks.Correct(t.before, t.newest)
	}
}

// Replay steps s, a state of the caller's at frame from, to frame to on the
// confirmed inputs. It reports no effects. The frames must lie between Oldest
// and Confirmed.
func (t *Timeline[S, I, E]) Replay(s *S, from, to sim.Frame) {
	if from < t.Oldest() || to > t.confirmed {
		panic(fmt.Sprintf("rollback: Replay of frames %d to %d, but the log has %d to %d", from, to, t.Oldest(), t.confirmed))
	}
	t.stepAside(s, from, to)
}

// Repair replaces the state at the confirmed frame with a copy of s. The next
// Step or Confirm re-simulates the frames after it.
func (t *Timeline[S, I, E]) Repair(s *S) {
	t.put(s)
	t.dirty = t.confirmed
}

// Reset starts the timeline anew from a copy of s at a confirmed frame, with
// every seat present and no inputs. Unconfirmed effects are cancelled.
func (t *Timeline[S, I, E]) Reset(frame sim.Frame, s *S) {
	t.effects.rewind(0)
	t.effects.resolve(math.MaxInt32)
	t.start, t.confirmed, t.dirty, t.head = frame, frame, frame, frame
	t.tick.Frame = frame - 1
	t.restart(s)
	t.dropped, t.commands = 0, t.commands[:0]
	for seat := range t.tick.Inputs {
		t.held[seat] = frame
		*t.streams[seat].at(frame - 1) = entry[I]{}
	}
}
