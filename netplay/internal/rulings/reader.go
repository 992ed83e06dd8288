package rulings

import (
	"slices"

	"github.com/retick/retick/sim"
)

// Reader turns runs into a game's inputs and commands. A referee passes on any bytes, so every
// machine must make the same of those that are none: the zero input, and no command.
type Reader[I comparable] struct {
	layout *sim.Layout[I]
	names  []string
	input  I // on the heap already, so that unpacking it allocates nothing
}

// NewReader returns the reader for a game.
func NewReader[S any, I, E comparable](game sim.Game[S, I, E]) (_ *Reader[I], err error) {
	r := new(Reader[I])
	for _, kind := range game.CommandKinds() {
		r.names = append(r.names, kind.Name())
	}
	r.layout, err = game.InputLayout()
	return r, err
}

// Input returns that of one of a machine's seats.
func (r *Reader[I]) Input(run *Run, seats sim.SeatSet, seat sim.Seat) (zero I) {
	size, before := r.layout.Size(), seats&(1<<seat-1)
	if !run.Kind.Present() || len(run.Input) != size*seats.Len() || r.layout.Unpack(&r.input, run.Input[size*before.Len():][:size]) != nil {
		return zero
	}
	return r.input
}

// Command returns a seat's in a run's first frame. It has no Name if there is none.
func (r *Reader[I]) Command(run *Run, seat sim.Seat) sim.Command {
	for c, rest, ok := sim.CutCommand(run.Commands); ok; c, rest, ok = sim.CutCommand(rest) {
		if c.Seat == seat && slices.Contains(r.names, c.Name) {
			return c
		}
	}
	return sim.Command{}
}

// Append packs an input.
func (r *Reader[I]) Append(b []byte, input I) []byte {
	r.input = input
	return r.layout.Append(b, &r.input)
}
