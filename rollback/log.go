package rollback

import (
	"math/bits"

	"github.com/retick/retick/sim"
)

// logSeconds is the least history that the input log keeps. It bounds how long
// a state may be on its way before it is too old to re-simulate from.
const logSeconds = 56

// inputLog has every seat's input at each frame. The frames from its end on are like the last before
// it, so an input that stays the same need not be written.
type inputLog[I comparable] struct {
	ring []row[I] // its length is a power of two
	end  sim.Frame
	last *row[I]
}

// row is the inputs of one frame. It has room for every seat, so that one move copies it.
type row[I comparable] struct {
	inputs [sim.MaxSeats]I
	absent sim.SeatSet
}

// entry is one seat's part of a row. An absent seat's input is zero.
type entry[I comparable] struct {
	input  I
	absent bool
}

func (r *row[I]) of(seat sim.Seat) entry[I] {
	seat %= sim.MaxSeats
	return entry[I]{r.inputs[seat], r.absent.Has(seat)}
}

func logLength(rate int) sim.Frame { return 1 << bits.Len(uint(logSeconds*rate+MaxAhead)) }

// restart makes every seat present with a zero input, from the frame before one.
func (l *inputLog[I]) restart(frame sim.Frame) {
	l.end, l.last = frame, l.slot(frame-1)
	*l.last = row[I]{}
}

func (l *inputLog[I]) slot(frame sim.Frame) *row[I] { return &l.ring[int(frame)&(len(l.ring)-1)] }

// at returns a frame's row, which is read-only.
func (l *inputLog[I]) at(frame sim.Frame) *row[I] {
	if frame >= l.end {
		return l.last
	}
	return l.slot(frame)
}

// extend gives the frames before one their own rows.
func (l *inputLog[I]) extend(end sim.Frame) {
	if end <= l.end {
		return
	}
	ring, last := l.ring, *l.last
	for frame := max(int(l.end), int(end)-len(ring)); frame < int(end); frame++ {
		ring[frame&(len(ring)-1)] = last
	}
	l.end, l.last = end, l.slot(end-1)
}

// set changes a seat's entry from a frame on.
func (l *inputLog[I]) set(seat sim.Seat, from sim.Frame, e entry[I]) {
	l.extend(from + 1)
	l.fill(seat, from, l.end, e)
}

// write changes a seat's entry from one frame up to another, and returns the first that was different.
func (l *inputLog[I]) write(seat sim.Seat, from, to sim.Frame, e entry[I]) (first sim.Frame, changed bool) {
	for from < to && l.at(from).of(seat) == e {
		from++
	}
	if from >= to {
		return to, false
	}
	l.extend(to + 1)
	l.fill(seat, from, to, e)
	return from, true
}

func (l *inputLog[I]) fill(seat sim.Seat, from, to sim.Frame, e entry[I]) {
	seat %= sim.MaxSeats
	var absent sim.SeatSet
	if e.absent {
		absent = 1 << seat
	}
	for ring := l.ring; from < to; from++ {
		r := &ring[int(from)&(len(ring)-1)]
		r.inputs[seat], r.absent = e.input, r.absent&^(1<<seat)|absent
	}
}
