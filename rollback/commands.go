package rollback

import (
	"cmp"
	"slices"

	"github.com/retick/retick/sim"
)

// Issued is a command, and the frame whose input it is part of.
type Issued struct {
	Frame sim.Frame
	sim.Command
}

// commandLog holds the commands of the frames that the input log covers. They are kept apart
// from the inputs, which are then of one size and cost a game with no commands nothing.
//
// Invariant: it is in order of frame and then of seat, and has no two alike in both.
type commandLog []Issued

func (l commandLog) search(frame sim.Frame, seat sim.Seat) (at int, found bool) {
	return slices.BinarySearchFunc(l, frame, func(c Issued, frame sim.Frame) int {
		return cmp.Or(cmp.Compare(c.Frame, frame), cmp.Compare(c.Seat, seat))
	})
}

func (l commandLog) between(from, to sim.Frame) []Issued {
	first, _ := l.search(from, 0)
	end, _ := l.search(max(from, to), 0)
	return l[first:end]
}

// load makes dst the commands of a frame.
func (l commandLog) load(dst []sim.Command, frame sim.Frame) []sim.Command {
	dst = dst[:0]
	for _, c := range l.between(frame, frame+1) {
		dst = append(dst, c.Command)
	}
	return dst
}

// forget removes a seat's commands from a frame on.
func (l *commandLog) forget(seat sim.Seat, from sim.Frame) {
	*l = slices.DeleteFunc(*l, func(c Issued) bool { return c.Seat == seat && c.Frame >= from })
}

// AddCommand makes a command part of an input that has just been added for its seat, and has
// none yet. The frame must not be confirmed. A command is never predicted, so one for a frame
// that has been simulated causes a rollback. One for a frame at which its seat is absent is ignored.
func (t *Timeline[S, I, E]) AddCommand(frame sim.Frame, c sim.Command) {
	if frame >= t.held[c.Seat] || t.log.at(frame).absent.Has(c.Seat) {
		return
	}
	expired, _ := t.commands.search(t.Oldest(), 0)
	t.commands = slices.Delete(t.commands, 0, expired)
	at, taken := t.commands.search(frame, c.Seat)
	if taken || frame < t.confirmed {
		t.misuse("AddCommand", c.Seat, frame)
	}
	t.commands = slices.Insert(t.commands, at, Issued{frame, c})
	t.mispredicted(c.Seat, frame)
}

// Commands returns the commands of the frames from one up to another, in order, as far back as
// Oldest. The result is read-only, and valid until the timeline is next driven.
func (t *Timeline[S, I, E]) Commands(from, to sim.Frame) []Issued {
	return t.commands.between(from, to)
}
