package inputs

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

const (
	// The bytes of runs that a packet may reach with its own inputs, and then with relayed
	// ones. A calm packet has about six.
	ownBudget   = 4 << 10
	relayBudget = 12 << 10

	// With more than briefRuns unacknowledged runs, every second packet has only the newest.
	briefRuns = 4

	// Commands of up to lightCommands bytes are repeated in every packet, as inputs are. More than
	// that are repeated at resendRate bytes a second.
	lightCommands = 256
	resendRate    = 64 << 10
)

// Exchange reads this machine's inputs, decides when and what to send to each member, and
// takes in what they send.
//
// Invariant: an input that is held is never overwritten, and a machine's inputs are held
// without a gap.
type Exchange struct {
	Outbox Outbox

	clock   *clock.Clock
	log     *Log
	self    agree.Machine
	seats   []sim.Seat // its own
	window  sim.Frame
	own     ownRuns
	moves   [agree.MaxMachines]moves
	cadence cadence

	// delivered is how far each member holds this machine's inputs. For those in guessed it
	// is a lower bound, until they say.
	delivered agree.Frames
	guessed   agree.Set

	// ends is where this machine's inputs ended in its last three packets, the oldest first.
	// While brief is set, a packet may begin at the first of those.
	ends  [3]sim.Frame
	brief bool

	runs     []byte    // what the outgoing packet points into
	furthest sim.Frame // the end of any input that has come

	heavy [agree.MaxMachines][agree.MaxMachines]heavySend // by receiver, and by whose inputs they are
}

// heavySend is the last packet that had many bytes of a machine's commands. Until it is time to
// repeat those, packets begin where it ended: a receiver that has lost it ignores them.
type heavySend struct {
	end      sim.Frame
	repeatAt time.Duration
}

// NewExchange returns the exchange of a machine that predicts up to window ticks.
func NewExchange(c *clock.Clock, log *Log, self agree.Machine, window sim.Frame) *Exchange {
	x := &Exchange{
		Outbox: Outbox{log: log}, clock: c, log: log, self: self, window: window,
		cadence: newCadence(c, window, log.guesses), runs: make([]byte, 0, relayBudget),
	}
	for m := range log.machines.All() {
		x.moves[m] = newMoves(log.axes, log.size, log.formats[m].seats.Len())
	}
	if log.machines.Has(self) {
		x.own, x.seats = newOwnRuns(&x.moves[self]), slices.Collect(log.formats[self].seats.All())
	}
	return x
}

// ReadInput reads the local input that goes with the next step. When the delay has grown
// the input fills the gap, and when it has shrunk none is read until the frames already
// sent are used up, so no input is ever lost or changed.
func (x *Exchange) ReadInput(delay int) {
	start := x.log.HeldFrom(x.self)
	count := int(x.log.Head()-start) + delay + 1
	if count <= 0 {
		return
	}
	if changed := x.log.codec.read(x.seats, count); changed || !x.own.lengthen(start, count) {
		x.startRun(start, count, changed)
	}
	if x.Outbox.waiting > 0 && x.Outbox.place(start) {
		x.cadence.changed(false)
	}
}

func (x *Exchange) startRun(start sim.Frame, count int, changed bool) {
	x.runs = x.log.codec.appendRead(x.runs[:0], x.seats)
	if changed {
		x.cadence.changed(x.own.onlyMoves(x.runs))
	}
	x.own.add(start, count, x.runs)
}

// Resume starts a new incarnation. Any frames that it has simulated without its own input
// get the present one.
func (x *Exchange) Resume() {
	if start := x.log.HeldFrom(x.self); start < x.log.Head() {
		x.log.codec.read(x.seats, int(x.log.Head()-start))
		x.Outbox.place(start)
	}
	x.own.end = -1
}

// InControl reports whether local input has been read in this incarnation.
func (x *Exchange) InControl() bool { return x.own.end >= 0 }

// Reset starts a new member off. Until it says what it holds, it is sent all that it can
// be missing.
func (x *Exchange) Reset(m agree.Machine) {
	x.delivered[m] = max(x.log.Confirmed()-sim.Frame(x.log.Window()), 0)
	x.guessed |= agree.Only(m)
	clear(x.heavy[m][:])
}

// NoteDelivered takes a member's word on how far it holds this machine's inputs.
func (x *Exchange) NoteDelivered(m agree.Machine, frame sim.Frame) {
	if frame > x.delivered[m] || x.guessed.Has(m) {
		x.delivered[m] = frame
		x.guessed &^= agree.Only(m)
	}
}

// Undelivered returns the members that lack some of this machine's inputs.
func (x *Exchange) Undelivered(members agree.Set) (set agree.Set) {
	for m := range members.All() {
		if x.delivered[m] < x.log.HeldFrom(x.self) {
			set |= agree.Only(m)
		}
	}
	return set
}

// SendDue reports whether an update with so many ticks sends packets. It does if there is news that
// others wait for, and more often while there is trouble.
func (x *Exchange) SendDue(ticks int, news, troubled bool) bool {
	tight := troubled || x.log.Unconfirmed() > x.window
	if !x.cadence.due(ticks, tight) && !news && !(troubled && x.cadence.overdue()) {
		return false
	}
	x.cadence.sent(ticks, tight)
	x.ends, x.brief = [...]sim.Frame{x.ends[1], x.ends[2], x.own.end}, !x.brief && !x.cadence.pressed
	return true
}

// Write puts the inputs that a member lacks into its packet.
func (x *Exchange) Write(p *Packet, to agree.Machine) {
	p.Relayed, x.runs = 0, x.runs[:0]
	start, runs, kept := x.own.since(x.delivered[to])
	if !kept || !x.InControl() || x.Outbox.end > start {
		p.Own = x.pack(to, x.self, max(x.delivered[to], x.log.Oldest()), ownBudget)
		return
	}
	if x.brief && len(runs) > briefRuns*x.own.width {
		start, runs, _ = x.own.since(max(x.ends[0], start))
	}
	p.Own = Batch{wire.Short(start), runs}
	if x.own.moves != nil && len(runs) > x.own.width {
		p.Own = Batch{wire.Short(x.own.end), x.own.asMoves(runs)}
	}
}

// Relay adds the inputs of some third machines to a packet whose receiver holds them so far.
func (x *Exchange) Relay(p *Packet, to agree.Machine, thirds agree.Set, held *agree.Frames) {
	for m := range thirds.All() {
		if held[m] >= x.log.Oldest() && held[m] < x.log.HeldFrom(m) {
			p.Relayed |= agree.Only(m)
			p.Relays[m] = x.pack(to, m, held[m], relayBudget)
		}
	}
}

func (x *Exchange) pack(to, of agree.Machine, from sim.Frame, budget int) Batch {
	at, format := len(x.runs), x.log.formatOf(of)
	if x.log.limits == nil {
		x.runs = x.log.Pack(x.runs, format, from, x.log.HeldFrom(of), budget)
		return Batch{wire.Short(from), x.runs[at:]}
	}
	last, now := &x.heavy[to][of], x.clock.Now()
	if now < last.repeatAt {
		from = max(from, last.end)
	}
	runs, end, commands := x.log.packWithCommands(x.runs, format, from, x.log.HeldFrom(of), budget)
	if commands > lightCommands {
		last.end = end
		if now >= last.repeatAt { // newer commands must not put off the repeat of those before them
			last.repeatAt = now + time.Duration(commands)*time.Second/resendRate
		}
	}
	x.runs = runs
	return Batch{wire.Short(from), runs[at:]}
}

// Take checks a member's packet, its heartbeats aside, and if it fits the match adds its
// inputs to the log. Only the relays that this machine wants count: a member cannot push
// another's inputs on it. It returns the frame that the sender acknowledges.
func (x *Exchange) Take(p *Packet, from agree.Machine, wanted agree.Set) (ack sim.Frame, ok bool) {
	// No one acknowledges or confirms a frame without this machine's input for it, or runs
	// more than a window and a delay past that.
	own := x.log.HeldFrom(x.self)
	ack, limit := p.Ack.Near(own), min(own+rollback.MaxWindow+wire.MaxDelay+1, x.log.Horizon())
	if ack < 0 || ack > own {
		return 0, false
	}
	if p.HasReport {
		frame := p.Checkpoint.Near(x.log.Confirmed())
		if frame > own || !x.log.IsCheckpoint(frame) || p.Report.Delay > wire.MaxDelay {
			return 0, false
		}
	}
	if areMoves(p.Own.Runs) && !x.toRuns(from, &p.Own, limit) {
		return 0, false
	}
	start, end, ok := x.span(from, &p.Own, limit)
	if !ok || p.Relayed != 0 && !x.takeRelays(p, from, wanted, limit) {
		return 0, false
	}
	x.add(from, p.Own.Runs, start, end)
	x.NoteDelivered(from, ack)
	return ack, true
}

// toRuns turns a batch of moves into the runs of it that continue what is held, and reports whether
// it could.
func (x *Exchange) toRuns(of agree.Machine, batch *Batch, limit sim.Frame) (ok bool) {
	held := x.log.HeldFrom(of)
	end := batch.Start.Near(held)
	if end > limit {
		return false
	}
	batch.Start = wire.Short(held)
	batch.Runs, ok = x.moves[of].decode(batch.Runs, max(end-held, 0))
	return ok
}

// takeRelays adds all the wanted relays, or none if any does not fit.
func (x *Exchange) takeRelays(p *Packet, from agree.Machine, wanted agree.Set, limit sim.Frame) (ok bool) {
	if p.Relayed&^x.log.machines != 0 || p.Relayed.Has(x.self) || p.Relayed.Has(from) {
		return false
	}
	var starts, ends agree.Frames
	for m := range (p.Relayed & wanted).All() {
		if starts[m], ends[m], ok = x.span(m, &p.Relays[m], limit); !ok {
			return false
		}
	}
	for m := range (p.Relayed & wanted).All() {
		x.add(m, p.Relays[m].Runs, starts[m], ends[m])
	}
	return true
}

// span returns the frames of a batch, and whether it is well formed and ends by a limit.
func (x *Exchange) span(of agree.Machine, batch *Batch, limit sim.Frame) (start, end sim.Frame, ok bool) {
	start = batch.Start.Near(x.log.HeldFrom(of))
	frames, ok := x.log.Count(batch.Runs, x.log.formatOf(of), start)
	return start, start + frames, ok && (frames == 0 || start+frames <= limit)
}

// add takes the part of some runs that continues what is held.
func (x *Exchange) add(of agree.Machine, runs []byte, start, end sim.Frame) {
	if held := x.log.HeldFrom(of); start <= held && held < end {
		x.furthest = max(x.furthest, end)
		if x.log.limits == nil { // this runs for most packets, so it saves a call
			x.log.unpackRuns(runs, x.log.formatOf(of), start, held, end)
		} else {
			x.log.Unpack(runs, x.log.formatOf(of), start, held, end)
		}
	}
}

// Overtaken reports whether any input has come for a frame past the head.
func (x *Exchange) Overtaken() bool { return x.furthest > x.log.Head() }
