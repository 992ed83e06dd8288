package inputs

import (
	"math"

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
	end   sim.Frame // where the last run ends, or -1 if none is of this incarnation
}

// add appends count frames of the same inputs, which begin at start.
func (o *ownRuns) add(start sim.Frame, count int, inputs []byte, changed bool) {
	if start != o.end {
		o.runs = o.runs[:0]
	}
	o.end, o.width = start+sim.Frame(count), 1+len(inputs)
	last := len(o.runs) - o.width
	switch {
	case count > math.MaxUint8:
		o.runs = o.runs[:0]
	case !changed && last >= 0 && int(o.runs[last])+count <= math.MaxUint8:
		o.runs[last] += byte(count)
	default:
		if len(o.runs) == 2*keptRuns*o.width {
			o.runs = append(o.runs[:0], o.runs[keptRuns*o.width:]...)
		}
		o.runs = append(append(o.runs, byte(count)), inputs...)
	}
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

// last returns the inputs of the last run, or nil if there is none.
func (o *ownRuns) last() []byte {
	if len(o.runs) == 0 {
		return nil
	}
	return o.runs[len(o.runs)-o.width+1:]
}
