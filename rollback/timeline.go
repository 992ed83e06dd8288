// Package rollback is one machine's timeline. It steps a game on predicted
// inputs, and rewinds and re-simulates when a real input turns out otherwise.
// It knows nothing of networks: a game that goes online uses package netplay,
// which drives a [Timeline] for it.
package rollback

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/retick/retick/sim"
)

// Limits of a timeline, in ticks.
const (
	MaxWindow   = 240  // the longest prediction window
	MaxAhead    = 1024 // how far past the head inputs may be added
	MaxRunAhead = 12   // how far past it states may be simulated
)

const (
	defaultWindow = 48
	// readyBytes bounds the states that are made before they are needed.
	readyBytes = 4 << 20
)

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

// Stats count a timeline's work. A depth is the ticks from the first wrong prediction on.
type Stats struct {
	Rollbacks, TotalDepth, LastDepth, MaxDepth int
	// Step is the cost of the game's Step, Snapshot of copying its state, and Checksum of hashing it.
	Step, Snapshot, Checksum Cost
	// AddedDelay is how many ticks the timeline stays behind, to afford its rollbacks.
	AddedDelay int
}

// Timeline holds a game's recent states and inputs. Once it runs it allocates only
// when it needs more states than ever before: those of 48 ticks, or of 4 MiB, are there from the start.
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
	// inPlace is set if a step gives the same without a copy before it. See [sim.Layout.Next].
	inPlace bool

	states   snapshots[S]
	log      inputLog[I]
	commands commandLog // nil until the first, and never again
	effects  effectLog[E]
	budget   budget

	tick, spareTick *tick[I, E]
	stats           Stats
	blame           blame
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
	t := &Timeline[S, I, E]{
		game: game, layout: layout, export: export, hooks: hooks,
		eachStep: hooks.Confirm != nil || export.Tracks(), inPlace: layout.Next(first) == first && !export.Tracks(),
		Progress: Progress{seats: setup.Seats, window: sim.Frame(window), logged: logLength(game.Rate())},
		effects:  newEffectLog(game.Rate(), hooks.Effect), budget: newBudget(game.Rate()), blame: newBlame(),
		log: inputLog[I]{ring: make([]row[I], logLength(game.Rate()))}, tick: newTick[I, E](setup.Seats), spareTick: newTick[I, E](setup.Seats),
	}
	t.states.setDensity(everyFrame)
	if game.FewSnapshots && t.inPlace {
		t.states.setDensity(oldestFrame)
	}
	t.states.free = make([]*S, 0, ringSize)
	for range min(min(window, defaultWindow)+3, readyBytes/int(1+reflect.TypeFor[S]().Size())) {
		t.states.free = append(t.states.free, new(S))
	}
	t.log.restart(0)
	t.states.newest = t.states.spare()
	t.Repair(first)
	return t, nil
}

// Exporter returns what turns this timeline's confirmed states into bytes for another process.
func (t *Timeline[S, I, E]) Exporter() *sim.Exporter[S, I, E] { return t.export }

// SetStopwatch has the timeline time its work, with time.Now or a virtual clock. It then takes
// fewer snapshots if they cost more than steps, and stays behind the head if it cannot afford its
// rollbacks. Neither changes a confirmed state.
func (t *Timeline[S, I, E]) SetStopwatch(now func() time.Time) { t.budget.setStopwatch(now) }

// Stats returns the work so far.
func (t *Timeline[S, I, E]) Stats() Stats {
	s, b := t.stats, &t.budget
	s.Step, s.Snapshot, s.Checksum, s.AddedDelay = b.steps.cost(), b.copies.cost(), b.hashes.cost(), b.trade.delay
	return s
}

// Heavy reports whether rollbacks take so long that a driver should send its inputs first.
func (t *Timeline[S, I, E]) Heavy() bool { return t.budget.trade.heavy }

// Step moves the head on by a frame and simulates it, predicting the inputs that are not held. It
// does nothing and reports false when the window is full.
func (t *Timeline[S, I, E]) Step() bool {
	if t.Full() {
		return false
	}
	if t.budget.due() {
		t.budget.review(&t.stats)
		if t.inPlace {
			t.states.setDensity(t.budget.density(t.states.density))
		}
	}
	t.head++
	t.goal = t.head + t.runAhead - sim.Frame(t.budget.trade.delay)
	t.waiting = t.goal <= t.simulated
	t.simulate(t.goal)
	return true
}

// Attempted returns the frame that the timeline was stepping to when a panic of the game's
// cut it short. With no step under way, it is a frame that has been simulated.
func (t *Timeline[S, I, E]) Attempted() sim.Frame { return max(t.simulated, t.tick.Frame+1) }

// Confirm re-simulates from the first wrong prediction, if any, and confirms
// the frames whose inputs are all held, up to frame limit.
func (t *Timeline[S, I, E]) Confirm(limit sim.Frame) {
	if furthest := t.head + t.runAhead; t.simulated > furthest {
		t.goal, t.dirty = min(t.goal, furthest), min(t.dirty, furthest)
		t.states.release(t.rewind(furthest))
		t.blame.forget(furthest)
	}
	limit = t.allHeld(min(limit, t.head))
	if goal := max(t.goal, limit); t.dirty < max(goal, t.simulated) || t.owed {
		t.simulate(goal)
	}
	limit = min(limit, t.dirty)
	if limit <= t.confirmed {
		return
	}
	for t.eachStep && t.confirmed < limit {
		t.confirmNext()
	}
	t.confirmed = limit
	t.states.raiseFloor(min(limit, t.simulated-1))
	if t.states.floor-t.states.oldest > maxTrail {
		t.State(t.states.floor)
	}
	if len(t.effects.open) > 0 {
		t.effects.resolve(limit)
	}
}

// allHeld returns the frame before which every present seat's inputs are held, up to a limit.
func (t *Timeline[S, I, E]) allHeld(limit sim.Frame) sim.Frame {
	for seat, held := range t.held[:t.seats] {
		if held < limit && !t.dropped.Has(sim.Seat(seat)) {
			limit = held
		}
	}
	return limit
}

// confirmNext moves the confirmed frame on by one.
func (t *Timeline[S, I, E]) confirmNext() {
	t.tick.load(t.confirmed, t.log.at(t.confirmed))
	t.tick.Commands = t.commands.load(t.tick.Commands, t.confirmed)
	// Every state but the newest has been copied.
	if t.export.Tracks() && (t.layout.MetAssets() || t.confirmed+1 == t.simulated) {
		t.export.Note(t.State(t.confirmed), t.State(t.confirmed+1), &t.tick.Tick)
	}
	t.confirmed++
	if t.hooks.Confirm != nil {
		t.hooks.Confirm(Confirmation[S, I]{t.confirmed, t.State(t.confirmed), t.tick.Inputs, t.tick.Absent, t.tick.Commands})
	}
}

// Reset starts the timeline anew from a copy of s at a confirmed frame, with
// every seat present and no inputs. Unconfirmed effects are cancelled.
func (t *Timeline[S, I, E]) Reset(frame sim.Frame, s *S) {
	t.effects.rewind(0)
	t.effects.resolve(math.MaxInt32)
	t.states.restart(t.simulated, frame)
	t.layout.Copy(t.states.newest, s)
	t.start, t.confirmed, t.dirty, t.simulated, t.head, t.goal = frame, frame, frame, frame, frame, frame
	t.tick.Frame, t.owed, t.dropped, t.commands = frame-1, false, 0, t.commands[:0]
	t.log.restart(frame)
	t.blame.forget(0)
	for seat := range t.seats {
		t.held[seat] = frame
	}
}
