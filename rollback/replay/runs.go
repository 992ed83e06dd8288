package replay

import (
	"iter"

	"github.com/retick/retick/sim"
)

// cursor reads a segment's runs. A copy goes on by itself.
type cursor struct {
	scanner
	seats  sim.SeatSet
	size   int
	left   int // steps of this run
	absent sim.SeatSet
	inputs [sim.MaxSeats][sim.MaxInputSize]byte

	kinds    commandFields
	commands [sim.MaxSeats]sim.Command // of the run's first step
	issued   int                       // how many of those there are
}

func (r *Replay) cursor(runs []byte) cursor {
	return cursor{scanner: scanner{rest: runs}, seats: r.Setup.AllSeats(), size: r.input.Size(), kinds: r.commands}
}

// nextRun reads a count with a bit for new absences, any such set, the set of seats
// whose inputs have changed, and those. Before that may come commands, each after a zero.
func (c *cursor) nextRun() {
	c.issued = 0
	head := c.number()
	for ; head == 0 && !c.bad; head = c.number() {
		c.nextCommand()
	}
	c.left = head >> 1
	if head&1 != 0 {
		c.absent = sim.SeatSet(c.bytes(1)[0])
	}
	changed := sim.SeatSet(c.bytes(1)[0])
	for seat := range changed.All() {
		copy(c.inputs[seat][:], c.bytes(c.size))
	}
	c.bad = c.bad || c.left == 0 || (changed|c.absent)&^c.seats != 0
}

// Run is a stretch of steps in which no input changes.
type Run struct {
	// Frame is the one that its first step starts from.
	Frame  sim.Frame
	Steps  int
	Absent sim.SeatSet
	// Inputs holds each seat's, packed, until the next run is yielded.
	Inputs [][]byte
	// Commands holds those of its first step, for as long.
	Commands []sim.Command
}

// Runs yields the inputs. Two runs in a row may be alike.
func (r *Replay) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for _, seg := range r.segments {
			c, inputs := r.cursor(seg.runs), make([][]byte, r.Setup.Seats)
			for seat := range inputs {
				inputs[seat] = c.inputs[seat][:c.size]
			}
			for frame := seg.First; frame < seg.Last; frame += sim.Frame(c.left) {
				c.nextRun()
				if !yield(Run{frame, min(c.left, int(seg.Last-frame)), c.absent, inputs, c.commands[:c.issued]}) {
					return
				}
			}
		}
	}
}
