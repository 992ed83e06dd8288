package inputs

import (
	"slices"

	"github.com/retick/retick/sim"
)

// A stick changes on most ticks, but by little. So a machine's own runs may be sent as moves: records
// that lead from the newest frame backwards, each giving an input by its difference from the one after.
// A receiver reads only as far back as it needs. A record's first byte says what it is:
//
//	0        one frame, whose whole input follows. The first record is such
//	1 to 15  so many more frames of the same input
//	more     one frame that differs in its axes alone. Each axis has a half byte, the high one first
const (
	wholeRecord = 0
	maxRepeat   = 15

	// A half byte is the difference plus bias, or else escape: the axis's byte follows the half bytes.
	bias   = 9
	escape = 1
)

// moves converts one machine's runs.
type moves struct {
	size   int   // of the machine's packed inputs
	axes   []int // which of those bytes are of signed numbers, and so likely to be of sticks
	others []int
	buffer []byte
}

// newMoves returns those of a machine with so many seats, given a seat's axes and size.
func newMoves(axes []int, size, seats int) moves {
	m := moves{size: size * seats, buffer: make([]byte, 0, keptRuns*(1+size*seats))}
	for at := range m.size {
		if slices.Contains(axes, at%size) {
			m.axes = append(m.axes, at)
		} else {
			m.others = append(m.others, at)
		}
	}
	return m
}

// areMoves tells moves from runs, which never begin with a count of 0.
func areMoves(b []byte) bool { return len(b) > 0 && b[0] == wholeRecord }

// axesOnly reports whether two inputs are the same but for their axes.
func (m *moves) axesOnly(a, b []byte) bool {
	for _, at := range m.others {
		if a[at] != b[at] {
			return false
		}
	}
	return true
}

// appendRun appends the records of a run. after is the input that follows it, or nil for the newest.
func (m *moves) appendRun(b, run, after []byte) []byte {
	if input := run[1:]; after != nil && m.axesOnly(input, after) {
		b = m.appendMove(b, input, after)
	} else {
		b = append(append(b, wholeRecord), input...)
	}
	for left := int(run[0]) - 1; left > 0; left -= maxRepeat {
		b = append(b, byte(min(left, maxRepeat)))
	}
	return b
}

func (m *moves) appendMove(b, input, after []byte) []byte {
	halves := len(b)
	for range (len(m.axes) + 1) / 2 {
		b = append(b, 0)
	}
	for i, at := range m.axes {
		half := input[at] - after[at] + bias
		if half <= escape || half > 0xf {
			half, b = escape, append(b, input[at])
		}
		b[halves+i/2] |= half << (4 - i%2*4)
	}
	return b
}

// decode returns the runs of the newest frames of some moves, which are valid until the next call. It
// returns none if the moves cover fewer frames, and reports whether they were well formed.
func (m *moves) decode(b []byte, frames sim.Frame) (runs []byte, ok bool) {
	// Each run takes a frame or more, and a byte or more of b. They are written from the last to the first.
	width := 1 + m.size
	m.buffer = slices.Grow(m.buffer[:0], min(int(frames), len(b))*width)
	runs, start := m.buffer[:cap(m.buffer)], cap(m.buffer)
	for frames > 0 {
		if len(b) == 0 {
			return nil, true
		}
		start -= width
		count, input := sim.Frame(1), runs[start+1:start+width]
		switch {
		case b[0] == wholeRecord && len(b) < width:
			return nil, false
		case b[0] == wholeRecord:
			b = b[1+copy(input, b[1:]):]
		case b[0] <= maxRepeat:
			copy(input, runs[start+width+1:])
			count, b = min(sim.Frame(b[0]), frames), b[1:]
		default:
			copy(input, runs[start+width+1:])
			b, ok = m.readMove(b, input)
			if !ok {
				return nil, false
			}
		}
		runs[start], frames = byte(count), frames-count
	}
	return runs[start:], true
}

// readMove applies the move at the start of b to an input, and returns the rest.
func (m *moves) readMove(b, input []byte) (rest []byte, ok bool) {
	halves := (len(m.axes) + 1) / 2
	if halves == 0 || len(b) < halves {
		return nil, false
	}
	rest = b[halves:]
	for i, at := range m.axes {
		half := b[i/2] >> (4 - i%2*4) & 0xf
		switch {
		case half != escape:
			input[at] += half - bias
		case len(rest) == 0:
			return nil, false
		default:
			input[at], rest = rest[0], rest[1:]
		}
	}
	return rest, true
}
