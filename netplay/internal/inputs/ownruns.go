package inputs

import (
	"math"
	"slices"

	"github.com/retick/retick/sim"
)

// keptRuns is how many of its latest runs a machine keeps ready to send. A calm packet
// has two, and a stick makes one on each tick.
const keptRuns = 64

// ownRuns is this machine's latest inputs as the wire has them, so that they are packed
// once, and not again for every packet to every member.
type ownRuns struct {
	runs  []byte
	width int       // of a run
	room  int       // the frames that the last run can still take
	end   sim.Frame // where the last run ends, or -1 if none is of this incarnation

	// moves is nil in a game with no axes. Otherwise older has the records of every run but the
	// last, and written has for each run how many bytes of records there were before its own.
	moves   *moves
	older   []byte
	written []int
	scratch []byte
}

func newOwnRuns(m *moves) ownRuns {
	if len(m.axes) == 0 {
		return ownRuns{width: 1 + m.size}
	}
	room := 4 * keptRuns * (1 + m.size)
	return ownRuns{width: 1 + m.size, moves: m, older: make([]byte, 0, room), scratch: make([]byte, 0, room)}
}

// lengthen adds count frames from start to the last run, and reports whether it could.
func (o *ownRuns) lengthen(start sim.Frame, count int) bool {
	if start != o.end || count > o.room {
		return false
	}
	o.room -= count
	o.end += sim.Frame(count)
	o.runs[len(o.runs)-o.width] += byte(count)
	return true
}

// add appends a run of count frames, which begins at start.
func (o *ownRuns) add(start sim.Frame, count int, inputs []byte) {
	switch {
	case start != o.end || count > math.MaxUint8:
		o.keep(0)
	case len(o.runs) == 2*keptRuns*o.width:
		o.keep(keptRuns)
	}
	o.end, o.room = start+sim.Frame(count), math.MaxUint8-count
	if count > math.MaxUint8 {
		return
	}
	if o.moves != nil {
		o.addRecords(inputs)
	}
	o.runs = append(append(o.runs, byte(count)), inputs...)
}

// addRecords writes those of the last run, now that the input after it is known.
func (o *ownRuns) addRecords(after []byte) {
	written := 0
	if len(o.runs) > 0 {
		o.scratch = o.moves.appendRun(o.scratch[:0], o.runs[len(o.runs)-o.width:], after)
		o.older = slices.Insert(o.older, 0, o.scratch...)
		written = o.written[len(o.written)-1] + len(o.scratch)
	}
	o.written = append(o.written, written)
}

// keep forgets all but the newest runs.
func (o *ownRuns) keep(runs int) {
	o.runs = slices.Delete(o.runs, 0, len(o.runs)-runs*o.width)
	if o.moves != nil {
		o.older, o.written = o.records(max(runs, 1)), slices.Delete(o.written, 0, len(o.written)-runs)
	}
}

// records returns those of so many of the newest runs, but for the last.
func (o *ownRuns) records(runs int) []byte {
	if runs == 1 {
		return o.older[:0]
	}
	return o.older[:o.written[len(o.written)-1]-o.written[len(o.written)-runs]]
}

// asMoves returns the newest runs as moves, which are valid until the next call.
func (o *ownRuns) asMoves(runs []byte) []byte {
	o.scratch = o.moves.appendRun(o.scratch[:0], runs[len(runs)-o.width:], nil)
	o.scratch = append(o.scratch, o.records(len(runs)/o.width)...)
	return o.scratch
}

// since returns the fewest runs that cover the frames from one on, and where they start, if
// it has kept them. A receiver skips what it holds of the first.
func (o *ownRuns) since(from sim.Frame) (start sim.Frame, runs []byte, kept bool) {
	at := len(o.runs)
	for start = o.end; start > from && at > 0; start -= sim.Frame(o.runs[at]) {
		at -= o.width
	}
	return start, o.runs[at:], start <= from
}

// onlyMoves reports whether some inputs differ from the last in their axes alone.
func (o *ownRuns) onlyMoves(inputs []byte) bool {
	return o.moves != nil && len(o.runs) > 0 && o.moves.axesOnly(inputs, o.runs[len(o.runs)-len(inputs):])
}
