package inputs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// The most commands, and bytes of them, that a machine has unconfirmed.
const (
	MaxPending      = 256
	MaxPendingBytes = 64 << 10
)

// ErrFull reports a command that there is no room for.
var ErrFull = errors.New("too many commands")

// unplaced is the frame of a command that is not yet part of an input.
const unplaced sim.Frame = -1

// Outbox holds this machine's commands until they are confirmed. A drop cuts a machine's
// inputs off at some frame, and the commands from there on are then sent again.
//
// Invariant: a seat's commands are placed in the order in which they came, one to a frame.
type Outbox struct {
	log     *Log
	pending []rollback.Issued
	waiting int       // how many of them are unplaced
	end     sim.Frame // the frame after the last one that was placed
	// away is set from a drop until the return. The frames that are confirmed meanwhile may
	// be without this machine.
	away bool
}

// Add queues a command for a seat of this machine.
func (o *Outbox) Add(c sim.Command) error {
	o.forgetConfirmed()
	size := weight(c)
	for _, other := range o.pending {
		size += weight(other.Command)
	}
	if len(o.pending) == MaxPending || size > MaxPendingBytes {
		return fmt.Errorf("%w: at most %d, of %d KiB in all, can wait to be confirmed, so try again shortly", ErrFull, MaxPending, MaxPendingBytes>>10)
	}
	o.pending = append(o.pending, rollback.Issued{Frame: unplaced, Command: c})
	o.waiting++
	return nil
}

// Pending counts the commands that are not known to be confirmed.
func (o *Outbox) Pending() int {
	o.forgetConfirmed()
	return len(o.pending)
}

func (o *Outbox) forgetConfirmed() {
	if !o.away && len(o.pending) > 0 {
		o.forget(o.log.Confirmed())
	}
}

func (o *Outbox) forget(before sim.Frame) {
	o.pending = slices.DeleteFunc(o.pending, func(c rollback.Issued) bool { return c.Frame != unplaced && c.Frame < before })
}

// place adds each seat's next command, if the limits allow, to the input that has just been
// read for a frame. It reports whether there was any.
func (o *Outbox) place(frame sim.Frame) (placed bool) {
	var tried sim.SeatSet
	for i, c := range o.pending {
		if c.Frame != unplaced || tried.Has(c.Seat) {
			continue
		}
		tried |= 1 << c.Seat
		c.Frame = frame
		if o.log.fits([]rollback.Issued{c}, sendLimit) {
			o.log.AddCommand(frame, c.Command)
			o.pending[i], o.end, placed = c, frame+1, true
			o.waiting--
		}
	}
	return placed
}

// Dropped notes that the others have gone on without this machine.
func (o *Outbox) Dropped() {
	o.forgetConfirmed()
	o.away = true
}

// Return queues the commands again that the match went on without: those from the frame at
// which it cut this machine's inputs off.
func (o *Outbox) Return(cutOff sim.Frame) {
	o.forget(cutOff)
	for i := range o.pending {
		o.pending[i].Frame = unplaced
	}
	o.waiting, o.end, o.away = len(o.pending), 0, false
}

// ReturnAlone is Return with no one to say where the inputs were cut off. It goes by the
// confirmed frames, and so cannot tell for a command that is older than the state which those
// began from. It gives up on such ones, and returns their seats.
func (o *Outbox) ReturnAlone() (inDoubt sim.SeatSet) {
	o.pending = slices.DeleteFunc(o.pending, func(c rollback.Issued) bool {
		if c.Frame != unplaced && c.Frame < o.log.Oldest() {
			inDoubt |= 1 << c.Seat
			return true
		}
		return c.Frame < o.log.Confirmed() && slices.Contains(o.log.Commands(c.Frame, c.Frame+1), c)
	})
	o.Return(0)
	return inDoubt
}
