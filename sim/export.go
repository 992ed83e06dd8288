package sim

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/retick/retick/sim/internal/plan"
)

// Limits on the origins that go with a state.
const (
	maxOrigins     = 256
	maxOriginBytes = MaxExportSize - plan.MaxExactSize - binary.MaxVarintLen16
)

// Exporter turns one match's states into bytes that another process can go on from, and back.
// For a plain state or a codec those are the packed form. Any other state also takes along the
// capacity of its slices, and its assets: the images and other things that it refers to but
// leaves out.
//
// An asset cannot be sent, and has no name. But every process puts its own in the same place
// when it runs the same step. So the exporter keeps the origin of each: the step that first
// brought it into the state, with the state before that step. The importer repeats those
// steps, and so finds its own assets. Those from Init and from Game.Shared need no origin.
//
// An Exporter is not safe for concurrent use.
type Exporter[S any, I, E comparable] struct {
	game   Game[S, I, E]
	setup  Setup
	states *Layout[S]
	inputs *Layout[I]
	from   source[S, I]

	assets  *plan.Assets // nil if the packed form is all there is
	origins []byte
	count   int
	full    error
}

// NewExporter returns an exporter for a match, given a state that Init has just set up. It
// refuses a state that cannot work, with the path and the fix.
func NewExporter[S any, I, E comparable](game Game[S, I, E], setup Setup, first *S) (_ *Exporter[S, I, E], err error) {
	states, badState := game.StateLayout()
	inputs, badInput := game.InputLayout()
	if err := cmp.Or(badState, badInput); err != nil {
		return nil, err
	}
	x := &Exporter[S, I, E]{game: game, setup: setup, states: states, inputs: inputs}
	if states.varies() {
		x.assets, err = plan.NewAssets(states.worker, unsafe.Pointer(first))
	}
	if err := cmp.Or(err, x.ImportFrom(states, inputs, first)); err != nil {
		return nil, err
	}
	return x, nil
}

// Tracks reports whether the state can hold assets, so that [Exporter.Note] has work to do.
func (x *Exporter[S, I, E]) Tracks() bool { return x.assets != nil && x.states.plan.Tracks }

// Overflow returns an error once there has been no room for an origin. Exports then go on,
// with stand-ins for the later assets.
func (x *Exporter[S, I, E]) Overflow() error { return x.full }

// Note must be shown each confirmed step, if the exporter Tracks.
func (x *Exporter[S, I, E]) Note(before, after *S, t *Tick[I, E]) {
	if !x.Tracks() || x.full != nil {
		return
	}
	path, err := x.assets.FirstNew(unsafe.Pointer(after))
	must(err)
	if path == "" {
		return
	}
	twin := x.states.Clone(before)
	x.step(twin, t)
	assets, places, err := x.assets.BroughtIn(unsafe.Pointer(before), unsafe.Pointer(after), unsafe.Pointer(twin))
	must(err)
	if places == nil {
		return
	}
	step, err := x.assets.Append(x.appendTick(nil, t), unsafe.Pointer(before))
	must(err)
	origin := slices.Concat(appendNumbers(nil, len(places)), appendNumbers(nil, places...), appendNumbers(nil, len(step)), step)
	if x.count == maxOrigins || len(x.origins)+len(origin) > maxOriginBytes {
		x.full = fmt.Errorf("%s is left out, and Step has brought in more such things than can be found again on another machine: "+
			"list the variable that holds them in Game.Shared", path)
		return
	}
	x.assets.Add(assets)
	x.origins, x.count = append(x.origins, origin...), x.count+1
}

// step runs the rules on a tick of their own, whose effects no one hears of.
func (x *Exporter[S, I, E]) step(s *S, t *Tick[I, E]) {
	x.game.Rules.Step(s, &Tick[I, E]{Frame: t.Frame, Inputs: slices.Clone(t.Inputs), Absent: t.Absent, Commands: slices.Clone(t.Commands)})
}

// Export returns the bytes of a confirmed state.
func (x *Exporter[S, I, E]) Export(s *S) []byte {
	if x.assets == nil {
		return x.states.Append([]byte{}, s)
	}
	state, err := x.assets.Append(nil, unsafe.Pointer(s))
	must(err)
	return slices.Concat(appendNumbers(nil, x.count), x.origins, state)
}

func (x *Exporter[S, I, E]) appendTick(dst []byte, t *Tick[I, E]) []byte {
	dst = appendNumbers(dst, int(t.Frame), int(t.Absent), len(t.Commands))
	for _, c := range t.Commands {
		dst = c.Append(dst)
	}
	for seat := range t.Inputs {
		dst = x.inputs.Append(dst, &t.Inputs[seat])
	}
	return dst
}

func appendNumbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	return dst
}
