package rollback

import (
	"fmt"

	"github.com/retick/retick/sim"
)

// A timeline's log has a seat's real inputs before its held frame, and predictions from there on.
// Those are the last input again, or absence if the seat is dropped. A game's own Predict instead
// fills in each frame as it is simulated.

// tick is a [sim.Tick], and the memory of its inputs. Step gets a copy, so it cannot harm the log.
type tick[I, E comparable] struct {
	sim.Tick[I, E]
	inputs [sim.MaxSeats]I
}

func newTick[I, E comparable](seats int) *tick[I, E] {
	t := new(tick[I, E])
	t.Tick = sim.Tick[I, E]{Frame: -1, Inputs: t.inputs[:seats:seats], Effects: make([]E, 0, 32)}
	return t
}

func (t *tick[I, E]) load(frame sim.Frame, r *row[I]) {
	t.inputs = r.inputs
	t.Frame, t.Absent = frame, r.absent
	t.Effects = t.Effects[:0]
}

// askPredict writes the game's predictions for a frame.
func (t *Timeline[S, I, E]) askPredict(frame sim.Frame) {
	for seat := range sim.Seat(t.seats) {
		if held := t.held[seat]; held <= frame && !t.dropped.Has(seat) {
			input := t.game.Predict(t.log.at(held - 1).inputs[seat], int(frame-held)+1)
			t.log.write(seat, frame, frame+1, entry[I]{input: input})
		}
	}
}

// hold moves a seat's held frame, and predicts it anew from there.
func (t *Timeline[S, I, E]) hold(seat sim.Seat, held sim.Frame, dropped bool) {
	wasDropped := t.dropped.Has(seat)
	t.held[seat] = held
	t.dropped &^= 1 << seat
	switch {
	case dropped:
		t.dropped |= 1 << seat
		t.log.set(seat, held, entry[I]{absent: true})
	case t.game.Predict == nil || wasDropped:
		t.log.set(seat, held, entry[I]{input: t.log.at(held - 1).inputs[seat]})
	}
}

// write sets a seat's entry for the frames from one up to another.
func (t *Timeline[S, I, E]) write(seat sim.Seat, from, to sim.Frame, e entry[I]) {
	if first, changed := t.log.write(seat, from, to, e); changed {
		t.mispredicted(seat, first)
	}
}

// Run returns a seat's input at frame from, whether the seat is absent there,
// and the first frame up to limit at which either changes. The frames must be
// no older than Oldest. One that is simulated but not held gives the prediction.
func (t *Timeline[S, I, E]) Run(seat sim.Seat, from, limit sim.Frame) (input I, absent bool, end sim.Frame) {
	first := t.log.at(from).of(seat)
	for end = from + 1; end < limit && t.log.at(end).of(seat) == first; end++ {
	}
	return first.input, first.absent, end
}

// Add gives a present seat's real input for its next count frames, which must
// end at most MaxAhead past the head.
func (t *Timeline[S, I, E]) Add(seat sim.Seat, input I, count int) {
	from := t.held[seat]
	end := from + sim.Frame(count)
	t.held[seat] = end
	switch {
	case t.dropped.Has(seat) || end > t.head+MaxAhead:
		t.misuse("Add", seat, end)
	case t.game.Predict != nil:
		t.write(seat, from, end, entry[I]{input: input})
	case input != t.log.last.inputs[seat] && count > 0:
		t.mispredicted(seat, from)
		t.log.set(seat, from, entry[I]{input: input})
	}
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
	t.hold(seat, from, true)
	t.commands.forget(seat, from)
	t.mispredicted(seat, from)
}

// Join makes a dropped seat present from a frame on, which must be no earlier
// than Confirmed or the seat's Held, and at most MaxAhead past the head.
func (t *Timeline[S, I, E]) Join(seat sim.Seat, from sim.Frame) {
	if !t.dropped.Has(seat) || from < max(t.held[seat], t.confirmed) || from > t.head+MaxAhead {
		t.misuse("Join", seat, from)
	}
	t.hold(seat, from, false)
	t.mispredicted(seat, from)
}
