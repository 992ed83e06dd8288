package rollback

import (
	"fmt"
	"math/bits"

	"github.com/retick/retick/sim"
)

// logSeconds is the least history that the input log keeps. It bounds how long
// a state may be on its way before it is too old to re-simulate from.
const logSeconds = 56

// stream is one seat's inputs: a ring of real ones before its held frame, and from
// there to the head, the guesses that the simulation used.
type stream[I comparable] struct {
	log []entry[I] // its length is a power of two
}

type entry[I comparable] struct {
	input  I
	absent bool
}

func logLength(rate int) sim.Frame { return 1 << bits.Len(uint(logSeconds*rate+MaxAhead)) }

func (s *stream[I]) at(frame sim.Frame) *entry[I] { return &s.log[int(frame)&(len(s.log)-1)] }

// load fills the tick from the input log. For a frame that is new or dirty, it first
// guesses what is not held.
func (t *Timeline[S, I, E]) load(frame sim.Frame) {
	t.tick.Frame, t.tick.Effects = frame, t.tick.Effects[:0]
	var absent sim.SeatSet
	inputs := t.tick.Inputs
	for seat := range inputs {
		s := &t.streams[seat]
		e := s.at(frame)
		if held := t.held[seat]; frame >= held && frame >= t.dirty {
			*e = (entry[I]{input: s.at(held - 1).input})
			switch {
			case t.dropped.Has(sim.Seat(seat)):
				*e = entry[I]{absent: true}
			case t.game.Predict != nil:
				e.input = t.game.Predict(e.input, int(frame-held)+1)
			}
		}
		inputs[seat] = e.input
		if e.absent {
			absent |= 1 << seat
		}
	}
	t.tick.Absent = absent
	if t.commands != nil {
		t.tick.Commands = t.commands.load(t.tick.Commands, frame)
	}
}

// Run returns a seat's input at frame from, whether the seat is absent there,
// and the first frame up to limit at which either changes. The frames must be
// no older than Oldest. One that is simulated but not held gives the prediction.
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
	s, from := &t.streams[seat], t.held[seat]
	end := from + sim.Frame(count)
	if t.dropped.Has(seat) || end > t.head+MaxAhead {
		t.misuse("Add", seat, end)
	}
	known := entry[I]{input: input}
	for frame := from; frame < end; frame++ {
		if e := s.at(frame); *e != known {
			*e = known
			t.dirty = min(t.dirty, frame)
		}
	}
	t.held[seat] = end
}

func (p *Progress) misuse(call string, seat sim.Seat, frame sim.Frame) {
	panic(fmt.Sprintf("rollback: %s for seat %d at frame %d, which is out of bounds with %+v", call, seat, frame, *p))
}

// Drop makes a present seat absent from a frame on, which must lie between
// Confirmed and the seat's Held. Its inputs and commands from there on are forgotten.
func (t *Timeline[S, I, E]) Drop(seat sim.Seat, from sim.Frame) {
	if t.dropped.Has(seat) || from < t.confirmed || from > t.held[seat] {
		t.misuse("Drop", seat, from)
	}
	t.held[seat] = from
	t.commands.forget(seat, from)
	t.dropped |= 1 << seat
	t.dirty = min(t.dirty, from)
}

// Join makes a dropped seat present from a frame on, which must be no earlier
// than Confirmed or the seat's Held, and at most MaxAhead past the head.
func (t *Timeline[S, I, E]) Join(seat sim.Seat, from sim.Frame) {
	s, first := &t.streams[seat], max(t.held[seat], t.confirmed)
	if !t.dropped.Has(seat) || from < first || from > t.head+MaxAhead {
		t.misuse("Join", seat, from)
	}
	for frame := first; frame < from; frame++ {
		*s.at(frame) = entry[I]{absent: true}
	}
	t.held[seat] = from
	t.dropped &^= 1 << seat
	t.dirty = min(t.dirty, from)
}
