package refereed

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/inputs"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/sim"
	"golang.org/x/time/rate"
)

const (
	// A machine sends so many bytes of commands, a second and at once: less than a referee takes.
	commandRate, commandBurst = 5 << 10, 10 << 10
	// ownBudget is the bytes of runs in a submission, which has room for the largest.
	ownBudget = 12 << 10
	// hintFrames is how many frames a hint repeats.
	hintFrames = 12
)

// Outbox reads this machine's inputs, and keeps them until they are confirmed, since a new referee
// may need them again.
//
// The commands of one frame are a bundle. A process numbers its bundles, and a referee takes only the next,
// so none is doubled or overtaken. One whose frame is ruled on without it is placed again.
type Outbox struct {
	clock    *clock.Clock
	timeline *Timeline
	seats    sim.SeatSet

	own, hints rulings.Stream // the latter without commands
	run        rulings.Run    // reused, as is its input
	packed     []byte

	queue   []sim.Command
	bundles []bundle // those that are not confirmed
	first   int      // the number of bundles[0]
	next    int      // the index of the next one to place
	rate    *rate.Limiter
}

type bundle struct {
	data     []byte
	commands int
	frame    sim.Frame // where it was last placed
}

// NewOutbox returns the outbox of a machine with some seats.
func NewOutbox(c *clock.Clock, t *Timeline, seats sim.SeatSet) *Outbox {
	return &Outbox{clock: c, timeline: t, seats: seats, rate: rate.NewLimiter(commandRate, commandBurst)}
}

// Add queues a command.
func (o *Outbox) Add(c sim.Command) error {
	size := c.Size()
	for _, other := range o.queue {
		size += other.Size()
	}
	for _, b := range o.bundles {
		size += len(b.data)
	}
	if o.Pending() == inputs.MaxPending || size > inputs.MaxPendingBytes {
		return fmt.Errorf("%w: at most %d, of %d KiB in all, can wait to be confirmed, so try again shortly", inputs.ErrFull, inputs.MaxPending, inputs.MaxPendingBytes>>10)
	}
	o.queue = append(o.queue, c)
	return nil
}

// Pending counts the commands that are not yet confirmed.
func (o *Outbox) Pending() int {
	count := len(o.queue)
	for _, b := range o.bundles {
		count += b.commands
	}
	return count
}

// Ruled takes how far this machine is ruled on, and how many of its bundles are ruled and confirmed.
func (o *Outbox) Ruled(end sim.Frame, taken, confirmed int) {
	if done := min(confirmed-o.first, len(o.bundles)); done > 0 {
		o.bundles, o.first, o.next = slices.Delete(o.bundles, 0, done), o.first+done, max(o.next-done, 0)
	}
	due := min(taken-o.first, len(o.bundles))
	if due >= o.next || o.bundles[due].frame < end {
		o.next = due
	}
	if end > o.own.End() {
		o.own.Reset(end)
		o.hints.Reset(end)
	}
	o.own.Forget(o.timeline.Confirmed())
	o.hints.Forget(o.hints.End() - hintFrames)
}

// End returns the first frame that has no input.
func (o *Outbox) End() sim.Frame { return o.own.End() }

// Awaited reports whether it has come as far as a log's end, and has no input to offer from there.
func (o *Outbox) Awaited(stored sim.Frame) bool {
	return o.End() == stored || o.End() > stored && o.own.Len() == 0
}

// Read gives the present input to all the frames up to and including one that have none. It reports
// whether that is news: another input than the last, or a command.
func (o *Outbox) Read(frame sim.Frame) (news bool) {
	if frame < o.End() {
		return false
	}
	r := &o.run
	*r = rulings.Run{Start: o.End(), End: frame + 1, Input: o.timeline.read(r.Input[:0], o.seats)}
	news = !bytes.Equal(r.Input, o.own.Last().Input)
	o.hints.Append(*r)
	if r.Start < frame { // the earlier frames may be too late already, so they get no commands
		r.End = frame
		o.own.Append(*r)
		o.timeline.revise(o.seats, *r)
		r.Start, r.End = frame, frame+1
	}
	o.place(r)
	o.own.Append(*r)
	o.timeline.revise(o.seats, *r)
	return news || len(r.Commands) > 0
}

// place gives a run the next bundle, if there is one and the rate allows.
func (o *Outbox) place(r *rulings.Run) {
	if o.next == len(o.bundles) && len(o.queue) > 0 {
		o.bundle()
	}
	if o.next < len(o.bundles) && o.rate.AllowN(o.clock.Time(), len(o.bundles[o.next].data)) {
		b := &o.bundles[o.next]
		r.Commands, r.Bundle, b.frame = b.data, o.first+o.next, r.Start
		o.next++
	}
}

// bundle takes each seat's next command off the queue, as far as they fit.
func (o *Outbox) bundle() {
	b, tried := bundle{frame: math.MaxInt32}, sim.SeatSet(0)
	o.queue = slices.DeleteFunc(o.queue, func(c sim.Command) bool {
		fits := !tried.Has(c.Seat) && len(b.data)+c.Size() <= rulings.MaxCommands
		tried |= 1 << c.Seat
		if fits {
			b.data, b.commands = c.Append(b.data), b.commands+1
		}
		return fits
	})
	o.bundles = append(o.bundles, b)
}

// Unruled returns the inputs from a frame on. They are valid until the next call, or that of Recent.
func (o *Outbox) Unruled(from sim.Frame) (batch rulings.Batch) {
	o.packed, batch, _ = o.own.Pack(o.packed[:0], from, math.MaxInt32, ownBudget)
	return batch
}

// Recent returns the last few inputs, for a hint.
func (o *Outbox) Recent() (batch rulings.Batch) {
	o.packed, batch, _ = o.hints.Pack(o.packed[:0], o.hints.End()-hintFrames, math.MaxInt32, ownBudget)
	return batch
}
