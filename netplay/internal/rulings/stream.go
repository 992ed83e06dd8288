// Package rulings is what a referee and its players have in common: each machine's stream of
// inputs, the packets that carry those, and the segments in which they are stored.
//
// A referee reads no input. It only orders them, so here an input is just bytes.
package rulings

import (
	"bytes"
	"math"
	"slices"

	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// Kind is what a referee has ruled for some of a machine's frames.
type Kind uint8

// The kinds.
const (
	Given      Kind = iota // the input came in time
	Replaced               // it did not, so the last one stands for it
	Absent                 // none has for so long that the seats are empty
	Quit                   // the seats are empty because their player has left
	CatchingUp             // they are empty while their machine is heard re-simulating the log
)

// Present reports whether the machine's seats play.
func (k Kind) Present() bool { return k <= Replaced }

// Limits on a run, in bytes.
const (
	MaxInput    = sim.MaxSeats * sim.MaxInputSize
	MaxCommands = 8 << 10
)

// Run is some frames in a row in which one machine has the same input.
type Run struct {
	Start, End sim.Frame
	Kind       Kind
	// Input is the packed input of each of the machine's seats.
	Input []byte
	// Commands, if there are any, belong to the first frame. Attempt is that of the process
	// that sent them, and Bundle counts its earlier frames that have some.
	Commands []byte
	Bundle   int
	Attempt  uint16
}

// From returns the part of a run from a frame on.
func (r Run) From(frame sim.Frame) Run {
	if frame > r.Start {
		r.Start, r.Commands = frame, nil
	}
	return r
}

// A packed run's first number is its count of frames, above three bits that hold its kind.
const (
	kindMask   = 7
	countShift = 3
	// bundled stands there for a Given run with commands.
	bundled = CatchingUp + 1
)

// maxCount keeps that number within 31 bits.
const maxCount = 1 << 27

func (r *Run) append(b []byte) []byte {
	kind := r.Kind
	if len(r.Commands) > 0 {
		kind = bundled
	}
	b = wire.Number(b, int(r.End-r.Start)<<countShift|int(kind))
	if r.Kind.Present() {
		b = wire.Blob(b, r.Input)
	}
	if len(r.Commands) > 0 {
		b = wire.Blob(wire.Number(wire.Number(b, int(r.Attempt)), r.Bundle), r.Commands)
	}
	return b
}

// Batch is some of one machine's runs, packed, from a frame on.
type Batch struct {
	Start sim.Frame
	Runs  []byte
}

func (b *Batch) append(dst []byte) []byte { return wire.Blob(wire.Number(dst, b.Start), b.Runs) }

func (b *Batch) read(r *wire.Reader) {
	*b = Batch{r.Frame(), r.Blob()}
	_, ok := b.End()
	r.Require(ok)
}

// Next takes the first run off a batch. It reports false if none is left, or that one is malformed.
func (b *Batch) Next() (run Run, ok bool) {
	r := wire.NewReader(b.Runs)
	head := r.Number(maxCount<<countShift | kindMask)
	run = Run{Start: b.Start, End: b.Start + sim.Frame(head>>countShift), Kind: Kind(head & kindMask)}
	if run.Kind.Present() || run.Kind == bundled {
		run.Input = r.Blob()
	}
	if run.Kind == bundled {
		run.Kind = Given
		run.Attempt, run.Bundle, run.Commands = uint16(r.Number(math.MaxUint16)), int(r.Number(wire.MaxFrame)), r.Blob()
		r.Require(len(run.Commands) > 0 && len(run.Commands) <= MaxCommands)
	}
	r.Require(run.Kind <= CatchingUp && run.End > run.Start && run.End <= wire.MaxFrame && len(run.Input) <= MaxInput)
	rest := r.Tail()
	if r.Finish() != nil {
		return Run{}, false
	}
	b.Start, b.Runs = run.End, rest
	return run, true
}

// End returns the frame after a batch's last, and whether it is well formed.
func (b Batch) End() (end sim.Frame, ok bool) {
	for _, more := b.Next(); more; _, more = b.Next() {
	}
	return b.Start, len(b.Runs) == 0
}

// Stream is one machine's runs. The zero value is empty, and at frame 0.
//
// Invariant: the runs follow each other without a gap, from start.
type Stream struct {
	start sim.Frame
	runs  []stored
	data  []byte // each run's input, and then its commands
}

type stored struct {
	end, at, bundle int32
	input, commands uint16 // lengths
	attempt         uint16
	kind            Kind
}

// Start returns the first frame that it has.
func (s *Stream) Start() sim.Frame { return s.start }

// End returns the frame after its last.
func (s *Stream) End() sim.Frame {
	if len(s.runs) == 0 {
		return s.start
	}
	return sim.Frame(s.runs[len(s.runs)-1].end)
}

// Len returns how many runs it has.
func (s *Stream) Len() int { return len(s.runs) }

// Size returns about how many bytes they take.
func (s *Stream) Size() int { return len(s.data) + 20*len(s.runs) }

// At returns a run, which is valid until the stream changes.
func (s *Stream) At(i int) Run {
	r, start := &s.runs[i], s.start
	if i > 0 {
		start = sim.Frame(s.runs[i-1].end)
	}
	data := s.data[r.at:]
	return Run{start, sim.Frame(r.end), r.kind, data[:r.input], data[r.input:][:r.commands], int(r.bundle), r.attempt}
}

// Last returns the last run or, if there is none, an absence.
func (s *Stream) Last() Run {
	if len(s.runs) == 0 {
		return Run{Kind: Absent}
	}
	return s.At(len(s.runs) - 1)
}

// Search returns the index of the first run that ends after a frame.
func (s *Stream) Search(frame sim.Frame) int {
	i, _ := slices.BinarySearchFunc(s.runs, int32(frame)+1, func(r stored, end int32) int { return int(r.end - end) })
	return i
}

// Append adds the part of a run that is past the stream's end. The run must leave no gap.
func (s *Stream) Append(r Run) {
	if r.End <= s.End() {
		return
	}
	r = r.From(s.End())
	last := s.Last()
	if len(s.runs) > 0 && last.Kind == r.Kind && len(r.Commands) == 0 && bytes.Equal(last.Input, r.Input) && r.End-last.Start <= maxCount {
		s.runs[len(s.runs)-1].end = int32(r.End)
		return
	}
	s.runs = append(s.runs, stored{int32(r.End), int32(len(s.data)), int32(r.Bundle), uint16(len(r.Input)), uint16(len(r.Commands)), r.Attempt, r.Kind})
	s.data = append(append(s.data, r.Input...), r.Commands...)
}

// Reset empties the stream, and moves it to a frame.
func (s *Stream) Reset(frame sim.Frame) { s.start, s.runs, s.data = frame, s.runs[:0], s.data[:0] }

// Truncate removes the frames from one on, which must be no earlier than Start.
func (s *Stream) Truncate(end sim.Frame) {
	i := s.Search(end)
	if i == len(s.runs) {
		return
	}
	if s.At(i).Start < end {
		s.runs[i].end = int32(end)
		i++
	}
	if i < len(s.runs) {
		s.runs, s.data = s.runs[:i], s.data[:s.runs[i].at]
	}
}

// Forget lets go of runs that end by a frame, but for the last of those. It waits until they are
// most of the stream, so that each is moved only once or twice.
func (s *Stream) Forget(before sim.Frame) {
	const least = 32
	if len(s.runs) < 2*least {
		return
	}
	i := s.Search(before) - 1
	if 2*i < len(s.runs) {
		return
	}
	at := s.runs[i].at
	s.start, s.runs, s.data = s.At(i).Start, slices.Delete(s.runs, 0, i), slices.Delete(s.data, 0, int(at))
	for i := range s.runs {
		s.runs[i].at -= at
	}
}

// Pack appends the runs from one frame towards another, as far as they fit in so many more bytes.
// It returns the batch that they make within b, and where that ends.
func (s *Stream) Pack(b []byte, from, to sim.Frame, room int) (_ []byte, batch Batch, end sim.Frame) {
	first := len(b)
	batch.Start = max(from, s.start)
	end = batch.Start
	for i := s.Search(end); i < len(s.runs) && end < to; i++ {
		r, before := s.At(i).From(end), len(b)
		r.End = min(r.End, to)
		b = r.append(b)
		if len(b)-first > room {
			b = b[:before]
			break
		}
		end = r.End
	}
	batch.Runs = b[first:]
	return b, batch, end
}
