package inputs

import (
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// codec moves packed inputs in and out of a timeline. It keeps the game's types out of the
// protocol, which must not be generic: generic code is compiled in the game's package, where
// Go does not inline the helpers of packages that the game does not import, and each loop
// over a set of machines would then allocate.
type codec interface {
	// read asks the game for the inputs of some seats, and adds each for count frames. It
	// reports whether any differs from the last one read.
	read(seats []sim.Seat, count int) (changed bool)
	// appendRead appends the inputs that were last read.
	appendRead(b []byte, seats []sim.Seat) []byte
	// appendRun appends a seat's input at a frame, as [rollback.Timeline.Run] gives it.
	appendRun(b []byte, seat sim.Seat, from, limit sim.Frame) (_ []byte, absent bool, end sim.Frame)
	// valid reports whether some bytes are an input.
	valid(input []byte) bool
	// add gives a seat a valid input for its next count frames.
	add(seat sim.Seat, input []byte, count int)
}

type typedCodec[S any, I, E comparable] struct {
	timeline *rollback.Timeline[S, I, E]
	layout   *sim.Layout[I]
	input    func(sim.Seat, *S) I

	last    [sim.MaxSeats]I
	scratch I // on the heap already, so that packing it allocates nothing
}

func (c *typedCodec[S, I, E]) read(seats []sim.Seat, count int) (changed bool) {
	for _, seat := range seats {
		input := c.input(seat, c.timeline.Newest())
		if last := &c.last[seat%sim.MaxSeats]; input != *last {
			*last, changed = input, true
		}
		c.timeline.Add(seat, input, count)
	}
	return changed
}

func (c *typedCodec[S, I, E]) appendRead(b []byte, seats []sim.Seat) []byte {
	for _, seat := range seats {
		b = c.layout.Append(b, &c.last[seat])
	}
	return b
}

func (c *typedCodec[S, I, E]) appendRun(b []byte, seat sim.Seat, from, limit sim.Frame) (_ []byte, absent bool, end sim.Frame) {
	c.scratch, absent, end = c.timeline.Run(seat, from, limit)
	return c.layout.Append(b, &c.scratch), absent, end
}

func (c *typedCodec[S, I, E]) valid(input []byte) bool {
	return c.layout.Unpack(&c.scratch, input) == nil
}

func (c *typedCodec[S, I, E]) add(seat sim.Seat, input []byte, count int) {
	_ = c.layout.Unpack(&c.scratch, input)
	c.timeline.Add(seat, c.scratch, count)
}
