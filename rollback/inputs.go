package rollback

import (
	"fmt"
	"math/bits"

	"github.com/retick/retick/sim"
)

// logSeconds is the least history that the input log keeps. It bounds how long
// a state may be on its way before it is too old to re-simulate from.
const logSeconds = 56

// stream is one seat's inputs: a ring of real ones before held, and from held
// to the head, the guesses that the simulation used.
type stream[I comparable] struct {
	log    []entry[I] // its length is a power of two
	held   sim.Frame
	absent bool // from held on
}

type entry[I comparable] struct {
	input  I
	absent bool
}

func newStreams[I comparable](seats, rate int) []stream[I] {
	streams := make([]stream[I], seats)
	for i := range streams {
		streams[i].log = make([]entry[I], 1<<bits.Len(uint(logSeconds*rate+MaxAhead)))
	}
	return streams
}

func (s *stream[I]) at(frame sim.Frame) *entry[I] { return &s.log[int(frame)&(len(s.log)-1)] }

// guess writes the entry of a frame that is not held.
func (s *stream[I]) guess(frame sim.Frame, predict func(I, int) I) {
	switch {
	case frame < s.held:
	case s.absent:
		*s.at(frame) = entry[I]{absent: true}
	case predict == nil:
		*s.at(frame) = entry[I]{input: s.at(s.held - 1).input}
	default:
		*s.at(frame) = entry[I]{input: predict(s.at(s.held-1).input, int(frame-s.held)+1)}
	}
}

// Held returns the first frame for which a seat's input has not been added.
func (t *Timeline[S, I, E]) Held(seat sim.Seat) sim.Frame { return t.streams[seat].held }

// Oldest returns the first frame that the input log still covers: about a
// minute before the head.
func (t *Timeline[S, I, E]) Oldest() sim.Frame {
	return max(t.start, t.head+MaxAhead-sim.Frame(len(t.streams[0].log)))
}

// Dropped returns the seats that are absent from their Held frame on.
func (t *Timeline[S, I, E]) Dropped() sim.SeatSet {
	var set sim.SeatSet
	for i := range t.streams {
		if t.streams[i].absent {
			set |= 1 << i
		}
	}
	return set
}

// Run returns a seat's input at frame from, whether the seat is absent there,
// and the first frame up to limit at which either changes. The frames must be
// held or confirmed, and no older than Oldest.
func (t *Timeline[S, I, E]) Run(seat sim.Seat, from, limit sim.Frame) (input I, absent bool, end sim.Frame) {
	s := &t.streams[seat]
	first := *s.at(from)
	for end = from + 1; end < limit && *s.at(end) == first; end++ {
	}
	return first.input, first.absent, end
}

// Add gives a present seat's real input for its next count frames, which must
// end at most MaxAhead past the head.
func (t *Timeline[S, I, E]) Add(seat sim.Seat, input I, count int) {
	s := &t.streams[seat]
	end := s.held + sim.Frame(count)
	if s.absent || end > t.head+MaxAhead {
		panic(fmt.Sprintf("rollback: Add to seat %d (absent: %t) up to frame %d, with the head at %d", seat, s.absent, end, t.head))
	}
	known := entry[I]{input: input}
	for ; s.held < end; s.held++ {
		if e := s.at(s.held); *e != known {
			*e = known
			t.dirty = min(t.dirty, s.held)
		}
	}
}

// Drop makes a present seat absent from a frame on, which must lie between
// Confirmed and the seat's Held. Its inputs from there on are forgotten.
func (t *Timeline[S, I, E]) Drop(seat sim.Seat, from sim.Frame) {
	s := &t.streams[seat]
	if s.absent || from < t.confirmed || from > s.held {
		panic(fmt.Sprintf("rollback: Drop of seat %d (absent: %t) at frame %d, outside %d to %d", seat, s.absent, from, t.confirmed, s.held))
	}
	s.held, s.absent = from, true
	t.dirty = min(t.dirty, from)
}

// Join makes a dropped seat present from a frame on, which must be no earlier
// than Confirmed or the seat's Held, and at most MaxAhead past the head.
func (t *Timeline[S, I, E]) Join(seat sim.Seat, from sim.Frame) {
	s := &t.streams[seat]
	first := max(s.held, t.confirmed)
	if !s.absent || from < first || from > t.head+MaxAhead {
		panic(fmt.Sprintf("rollback: Join of seat %d (absent: %t) at frame %d, outside %d to %d", seat, s.absent, from, first, t.head+MaxAhead))
	}
	for frame := first; frame < from; frame++ {
		*s.at(frame) = entry[I]{absent: true}
	}
	s.held, s.absent = from, false
	t.dirty = min(t.dirty, from)
}
