package refereed

import (
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Timeline is a [rollback.Timeline] that takes runs, and names no game type.
type Timeline struct {
	*rollback.Progress
	typed
}

type typed interface {
	Step() bool
	// revise sets the inputs of some seats for the frames of a run.
	revise(seats sim.SeatSet, run rulings.Run)
	// retract forgets their inputs from a frame on.
	retract(seats sim.SeatSet, from sim.Frame)
	// read asks the game for their inputs, and appends them packed.
	read(b []byte, seats sim.SeatSet) []byte
}

// NewTimeline wraps a timeline at frame 0, in which only some seats are expected to play. input gives
// what a local seat is holding.
func NewTimeline[S any, I, E comparable](t *rollback.Timeline[S, I, E], reader *rulings.Reader[I], input func(sim.Seat, *S) I, absent sim.SeatSet) *Timeline {
	for seat := range absent.All() {
		t.Drop(seat, 0)
	}
	return &Timeline{&t.Progress, &typedTimeline[S, I, E]{Timeline: t, reader: reader, input: input}}
}

type typedTimeline[S any, I, E comparable] struct {
	*rollback.Timeline[S, I, E]
	reader *rulings.Reader[I]
	input  func(sim.Seat, *S) I
}

func (t *typedTimeline[S, I, E]) revise(seats sim.SeatSet, run rulings.Run) {
	for rest := seats; rest != 0; rest &= rest - 1 {
		seat := rest.First()
		t.Revise(seat, run.Start, run.End, t.reader.Input(&run, seats, seat), !run.Kind.Present(), t.reader.Command(&run, seat))
	}
}

func (t *typedTimeline[S, I, E]) retract(seats sim.SeatSet, from sim.Frame) {
	for rest := seats; rest != 0; rest &= rest - 1 {
		t.Retract(rest.First(), from)
	}
}

func (t *typedTimeline[S, I, E]) read(b []byte, seats sim.SeatSet) []byte {
	for rest := seats; rest != 0; rest &= rest - 1 {
		b = t.reader.Append(b, t.input(rest.First(), t.Newest()))
	}
	return b
}
