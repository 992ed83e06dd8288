package rollbacktest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Config describes one run.
type Config[S any, I comparable] struct {
	Setup sim.Setup
	// Ticks is the number of frames to confirm.
	Ticks int
	// Depth is how late the inputs come, and so how deep each rollback goes.
	// 0 means 12.
	Depth int
	// Absent holds the seats that have no player.
	Absent sim.SeatSet
	// Player is shown the straight run's state. Nil means [RandomPlayer].
	Player Player[S, I]
	// Commander sends the commands of a game that has any. Nil means [RandomCommander].
	Commander Commander[S]
	// Progress, if set, is told of each frame that held.
	Progress func(sim.Frame)
}

// Result describes a run as far as it held.
type Result struct {
	Frame sim.Frame
	Hash  uint64
	rollback.Stats
	// Corrections counts the frames at which a wrong prediction gave a wrong
	// state. With none, the inputs did nothing.
	Corrections int
}

// Run plays the game once. Its error names the first frame and field at which the
// re-simulated state differs from the straight one. It also fails on:
//
//   - an Init that is not repeatable, and a state that never changes;
//   - a Step that panics, changes its inputs, or emits other effects when repeated;
//   - a state that Game.Validate refuses, or that holds what cannot be copied or sent;
//   - a Codec that forgets a field, leaves old data or shares memory. Tag a field
//     `retick:"-"` if the codec leaves it out on purpose.
func Run[S any, I, E comparable](game sim.Game[S, I, E], cfg Config[S, I]) (Result, error) {
	r := newRun(game, cfg, func() {})
	result, err := r.play()
	if err == nil && !r.changed {
		err = fmt.Errorf("the state did not change in %d frames, so nothing was tested: see that Step changes *s", cfg.Ticks)
	}
	return result, err
}

const (
	// initRuns is enough for the order of a map of two to show.
	initRuns = 64
	// The straight run goes ahead in batches, which no rollback disturbs. Being
	// first, it also gets what a flag outside the state allows only once.
	batchFrames, batchBytes = 256, 32 << 20
	// packEvery is how often a state that may come to hold anything is packed while exploring.
	packEvery = 16
)

// step is one step of the straight run.
type step[I, E comparable] struct {
	inputs   []I
	commands []sim.Command
	effects  []E
	after    []byte // the packed state
}

type run[S any, I, E comparable] struct {
	Config[S, I]
	game   sim.Game[S, I, E] // its Rules are the guard
	guard  *guard[S, I, E]
	layout *sim.Layout[S]
	leap   func() // lets time pass
	inits  int    // how often Init is repeated

	players    [sim.MaxSeats]func(*S) I
	commanders [sim.MaxSeats]func(*S) sim.Command
	straight   *S // never loaded from bytes
	frame      sim.Frame
	packed     []byte       // straight, packed
	ahead      []step[I, E] // the steps that the timeline has yet to confirm
	stuck      error        // why the straight run cannot go on
	changed    bool

	timeline *rollback.Timeline[S, I, E]
	importer *sim.Exporter[S, I, E] // stands for another machine's
	restored *S
	older    *S // the state of the frame before, for a codec to load over
	scratch  []byte
	result   Result
}

func newRun[S any, I, E comparable](game sim.Game[S, I, E], cfg Config[S, I], leap func()) *run[S, I, E] {
	if cfg.Player == nil {
		cfg.Player = RandomPlayer[S, I]
	}
	if cfg.Commander == nil {
		cfg.Commander = RandomCommander(game)
	}
	cfg.Depth = cmp.Or(cfg.Depth, 12)
	cfg.Absent &= cfg.Setup.AllSeats()
	return &run[S, I, E]{
		Config: cfg, game: game, guard: &guard[S, I, E]{rules: game.Rules}, leap: leap, inits: initRuns,
		straight: new(S), restored: new(S), older: new(S),
	}
}

func (r *run[S, I, E]) play() (Result, error) {
	err := r.guard.catch(r.start)
	for err == nil && int(r.result.Frame) < r.Ticks {
		err = r.guard.catch(r.confirm)
	}
	return r.result, err
}

func (r *run[S, I, E]) start() (err error) {
	if err := r.game.Check(r.Setup); err != nil {
		return err
	}
	if r.Ticks < 1 || r.Depth < 1 || r.Depth > rollback.MaxWindow {
		return fmt.Errorf("a run needs Config.Ticks of at least 1, and a Depth of 1 to %d", rollback.MaxWindow)
	}
	r.layout, err = r.game.StateLayout()
	if _, inputErr := r.game.InputLayout(); err != nil || inputErr != nil {
		return errors.Join(err, inputErr)
	}
	r.game.Rules = r.guard
	for seat := range (r.Setup.AllSeats() &^ r.Absent).All() {
		r.players[seat], r.commanders[seat] = r.Player(r.Setup.Seed, seat), r.Commander(r.Setup.Seed, seat)
	}
	r.guard.Init(r.straight, r.Setup)
	r.packed = r.layout.Append(nil, r.straight)
	if err := r.checkState(); err != nil {
		return err
	}
	first := r.packed
	r.runAhead()

	for range r.inits {
		again := new(S)
		r.guard.Init(again, r.Setup)
		if d, differs := r.compare(again, first); differs {
			return fmt.Errorf("at frame 0 %s is %s after one Init, but %s after another: Init depends on something other than its Setup", d.Path, d.Want, d.Got)
		}
	}
	if r.timeline, err = rollback.New(r.game, r.Setup, r.Depth, rollback.Hooks[S, I, E]{}); err != nil {
		return err
	}
	if r.importer, err = sim.NewExporter(r.game, r.Setup, r.timeline.State(0)); err != nil {
		return err
	}
	for seat := range r.Absent.All() {
		r.timeline.Drop(seat, 0)
	}
	r.held(0)
	return nil
}

// runAhead keeps the straight run in front of the timeline's predictions. Its
// failure waits in r.stuck, since an earlier frame may differ.
func (r *run[S, I, E]) runAhead() {
	more := func() bool { return r.stuck == nil && int(r.frame) < r.Ticks }
	if len(r.ahead) > r.Depth || !more() {
		return
	}
	for batch := min(batchFrames, batchBytes/(1+len(r.packed))); len(r.ahead) <= r.Depth+batch && more(); {
		r.stuck = r.guard.catch(r.stepStraight)
	}
	r.leap()
}

func (r *run[S, I, E]) stepStraight() error {
	tick := sim.Tick[I, E]{Inputs: make([]I, r.Setup.Seats), Absent: r.Absent}
	r.advance(&tick)
	before := r.packed
	r.packed = r.layout.Append(make([]byte, 0, len(before)), r.straight)
	r.changed = r.changed || !bytes.Equal(before, r.packed)
	if err := r.checkState(); err != nil {
		return err
	}
	if r.game.Codec != nil {
		if err := r.checkSharing(tick, before); err != nil {
			return err
		}
	}
	r.ahead = append(r.ahead, step[I, E]{tick.Inputs, tick.Commands, tick.Effects, r.packed})
	return nil
}

// checkState sees that another machine would take the straight run's state.
func (r *run[S, I, E]) checkState() error {
	if r.game.Codec != nil {
		if err := r.checkCodec(); err != nil {
			return fmt.Errorf("at frame %d %w", r.frame, err)
		}
	}
	return r.validate()
}

func (r *run[S, I, E]) validate() error {
	if r.game.Validate != nil {
		if err := r.game.Validate(r.straight, r.Setup); err != nil {
			return fmt.Errorf("at frame %d Game.Validate refuses the game's own state: %w", r.frame, err)
		}
	}
	return nil
}

// explore takes the straight run on by itself, with only the checks that need no copy.
func (r *run[S, I, E]) explore(frames int) error {
	tick := sim.Tick[I, E]{Inputs: make([]I, r.Setup.Seats), Absent: r.Absent}
	for range frames {
		r.advance(&tick)
		if err := r.validate(); err != nil {
			return err
		}
		if r.game.Result != nil {
			r.game.Result(r.straight)
		}
		if r.game.Codec == nil && r.layout.Size() == 0 && r.frame%packEvery == 0 {
			r.layout.Hash(r.straight) // it refuses a closure, or a type that the engine does not know
		}
	}
	return nil
}

// advance steps the straight run on the players' next inputs.
func (r *run[S, I, E]) advance(tick *sim.Tick[I, E]) {
	tick.Frame, tick.Effects, tick.Commands = r.frame, tick.Effects[:0], tick.Commands[:0]
	for seat := range (r.Setup.AllSeats() &^ r.Absent).All() {
		tick.Inputs[seat] = r.players[seat](r.straight)
		if command := r.commanders[seat](r.straight); command.Name != "" {
			command.Seat = seat
			tick.Commands = append(tick.Commands, command)
		}
	}
	r.guard.Step(r.straight, tick)
	r.frame++
}

// confirm predicts a full window, rolls it back, and checks the next frame.
func (r *run[S, I, E]) confirm() error {
	r.runAhead()
	if len(r.ahead) == 0 {
		return r.stuck
	}
	frame, want := r.result.Frame, r.ahead[0]
	r.ahead = r.ahead[1:]
	for r.timeline.Step() {
	}
	if !r.packsTo(r.timeline.State(frame+1), want.after) {
		r.result.Corrections++
	}
	// Predictions repeat the last input, which would leave a copy of it that is
	// kept outside the state just right. A real match has newer, local inputs.
	if len(r.ahead) >= r.Depth {
		r.layout.Copy(r.restored, r.timeline.State(r.timeline.Head()))
		r.guard.Step(r.restored, &sim.Tick[I, E]{Frame: r.timeline.Head(), Inputs: r.ahead[r.Depth-1].inputs, Absent: r.Absent})
	}

	// Going through bytes, as a resync does, forces a rollback even when the
	// prediction was right.
	export := r.timeline.Exporter()
	if err := cmp.Or(export.Overflow(), r.importer.Import(r.restored, export.Export(r.timeline.State(frame)))); err != nil {
		return fmt.Errorf("the state at frame %d does not reach another machine: %w", frame, err)
	}
	r.timeline.Repair(r.restored)
	for seat := range (r.Setup.AllSeats() &^ r.Absent).All() {
		r.timeline.Add(seat, want.inputs[seat], 1)
	}
	for _, command := range want.commands {
		r.timeline.AddCommand(frame, command)
	}
	r.guard.watched = frame
	r.timeline.Confirm(frame + 1)

	const outside = "Step depends on something outside the state, such as a global, a field of the rules, a map's order, the clock or an unseeded generator"
	if d, differs := r.compare(r.timeline.State(frame+1), want.after); differs {
		cause := outside
		if r.game.Codec != nil {
			cause += `; or on a field tagged retick:"-", or on two pointers to one thing that Codec.Load parts`
		} else if r.layout.Size() == 0 {
			cause += "; or on a field that is left out; or the state points to a package variable, and Step compares the pointer (list the variable in Game.Shared) or writes through it (point to a copy)"
		}
		return fmt.Errorf("at frame %d %s is %s after rollbacks, but %s in a straight run: %s", frame+1, d.Path, d.Got, d.Want, cause)
	}
	if !slices.Equal(r.guard.effects, want.effects) {
		return fmt.Errorf("at frame %d Step emits %+v after rollbacks, but %+v in a straight run: an effect holds a new pointer, or %s",
			frame, r.guard.effects, want.effects, outside)
	}
	r.held(frame + 1)
	return nil
}

func (r *run[S, I, E]) held(frame sim.Frame) {
	r.result.Frame, r.result.Hash, r.result.Stats = frame, r.layout.Hash(r.timeline.State(frame)), r.timeline.Stats()
	if r.Progress != nil {
		r.Progress(frame)
	}
}

func (r *run[S, I, E]) packsTo(s *S, want []byte) bool {
	r.scratch = r.layout.Append(r.scratch[:0], s)
	return bytes.Equal(r.scratch, want)
}

// compare returns the first field in which a state differs from a packed one.
func (r *run[S, I, E]) compare(got *S, packed []byte) (d sim.Difference, differs bool) {
	if r.packsTo(got, packed) {
		return d, false
	}
	if r.game.Codec == nil {
		return r.compareValues(r.scratch, packed)
	}
	want := new(S)
	if err := r.layout.Unpack(want, packed); err != nil {
		panic(offence{fmt.Errorf("near frame %d Codec.Load refuses what it took before: %w", r.guard.frame, err)})
	}
	d, differs = Diff(r.game, got, want)
	if !differs {
		panic(offence{fmt.Errorf("near frame %d %w", r.guard.frame, errUnsteady)})
	}
	return d, true
}

// compareValues is compare for two packed states that differ. The straight run is never copied,
// so two of its pointers to a package variable stay one, where the timeline's have each got
// their own. That is no fault as long as they lead to the same values.
func (r *run[S, I, E]) compareValues(got, want []byte) (d sim.Difference, differs bool) {
	for _, d = range r.layout.Schema().Diff(got, want) {
		if !strings.HasPrefix(d.Got, "&") && !strings.HasPrefix(d.Want, "&") {
			return d, true
		}
	}
	a, b := new(S), new(S)
	if errors.Join(r.layout.Unpack(a, got), r.layout.Unpack(b, want)) != nil {
		return d, true
	}
	return deepDiff(a, b)
}
