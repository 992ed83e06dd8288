// Package refereed has the owners of a machine in a match with a referee. Its [Inbox] puts the
// referee's rulings and the other players' hints on the timeline. Its [Outbox] holds this
// machine's own inputs and commands until they are confirmed. Its [Pace] follows the referee's clock.
package refereed

import (
	"bytes"
	"math"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// maxBacklog is the most bytes of one machine's rulings that wait to be played.
const maxBacklog = 16 << 20

// Inbox holds each machine's rulings until they are confirmed.
//
// Invariant: the timeline has each machine's rulings up to its applied frame. Past that it has
// only predictions: hints, this machine's own inputs, or the rulings of an earlier referee.
type Inbox struct {
	timeline *Timeline
	machines []machine
	attempt  uint16 // this process's

	epoch     uint32
	confirmed sim.Frame // by the referee
	passed    sim.Frame // how far Pass has gone
}

type machine struct {
	seats   sim.SeatSet
	ruled   rulings.Stream
	applied sim.Frame
	bundles int          // of commands, in the rulings, by a process of the inbox's attempt
	passed  int          // and in those that Pass has gone over
	kind    rulings.Kind // of the last frame that it has gone over

	hinted rulings.Stream
	lied   bool // it has told the referee one thing, and this machine another
}

// NewInbox returns the inbox of a timeline at frame 0.
func NewInbox(t *Timeline, machines []sim.SeatSet, vacant sim.SeatSet, attempt uint16) *Inbox {
	in := &Inbox{timeline: t, attempt: attempt}
	for _, seats := range machines {
		m := machine{seats: seats}
		if seats&vacant != 0 {
			m.kind = rulings.Absent
		}
		in.machines = append(in.machines, m)
	}
	return in
}

// Epoch returns that of the newest referee that has been heard.
func (in *Inbox) Epoch() uint32 { return in.epoch }

// Held returns how far each machine is ruled on.
func (in *Inbox) Held() (held agree.Frames) {
	for m := range in.machines {
		held[m] = in.machines[m].ruled.End()
	}
	return held
}

// Ruled returns how far a machine is ruled on, how many of its bundles of commands that has, and
// how many of those are confirmed.
func (in *Inbox) Ruled(m agree.Machine) (end sim.Frame, bundles, confirmed int) {
	of := &in.machines[m]
	return of.ruled.End(), of.bundles, of.passed
}

// Fits reports whether a ruling is one for this match.
func (in *Inbox) Fits(p *rulings.Ruling) bool {
	return (p.Ruled|p.Checked|p.Asking)&^agree.First(len(in.machines)) == 0
}

// Take adds a ruling. It reports false for that of a referee who has been succeeded.
func (in *Inbox) Take(p *rulings.Ruling) (current bool) {
	if p.Epoch < in.epoch {
		return false
	}
	if p.Epoch > in.epoch {
		in.epoch = p.Epoch
		in.forgetUnconfirmed()
	}
	in.confirmed = max(in.confirmed, p.Confirmed)
	for m := range p.Ruled.All() {
		of, batch := &in.machines[m], p.Batches[m]
		for run, ok := batch.Next(); ok && run.Start <= of.ruled.End() && of.ruled.Size() < maxBacklog; run, ok = batch.Next() {
			if run.Start == of.ruled.End() && in.counts(&run) {
				of.bundles++
			}
			of.ruled.Append(run)
		}
	}
	return true
}

// counts reports whether a run has a bundle that is not an earlier process's.
func (in *Inbox) counts(run *rulings.Run) bool {
	return len(run.Commands) > 0 && run.Attempt == in.attempt
}

// forgetUnconfirmed drops what a new referee may rule on otherwise.
func (in *Inbox) forgetUnconfirmed() {
	for m := range in.machines {
		of := &in.machines[m]
		for i := of.ruled.Search(in.confirmed); i < of.ruled.Len(); i++ {
			if run := of.ruled.At(i); run.Start >= in.confirmed && in.counts(&run) {
				of.bundles--
			}
		}
		of.ruled.Truncate(in.confirmed)
		of.applied = min(of.applied, in.confirmed)
	}
}

// Apply puts the new rulings on the timeline, as far as that has room.
func (in *Inbox) Apply(self agree.Machine) {
	horizon := in.timeline.Head() + rollback.MaxAhead/2
	for m := range in.machines {
		of := &in.machines[m]
		if of.applied >= min(of.ruled.End(), horizon) {
			continue
		}
		for i := of.ruled.Search(of.applied); i < of.ruled.Len() && of.applied < horizon; i++ {
			run := of.ruled.At(i).From(of.applied)
			run.End = min(run.End, horizon)
			of.lied = of.lied || run.Kind == rulings.Given && of.contradicts(&run)
			in.timeline.revise(of.seats, run)
			of.applied = run.End
		}
		if agree.Machine(m) != self && !of.believed() {
			in.timeline.retract(of.seats, of.applied)
			of.hinted.Reset(of.applied)
		}
	}
}

// contradicts reports whether the machine has hinted at another input for any frame of a run.
func (m *machine) contradicts(run *rulings.Run) bool {
	for i := m.hinted.Search(run.Start); i < m.hinted.Len() && m.hinted.At(i).Start < run.End; i++ {
		if !bytes.Equal(m.hinted.At(i).Input, run.Input) {
			return true
		}
	}
	return false
}

// believed reports whether a machine's hints are likely to be what the referee will rule. They are
// not while its inputs come late, nor ever again once it has lied.
func (m *machine) believed() bool { return !m.lied && m.ruled.Last().Kind == rulings.Given }

// TakeHint predicts a machine's inputs by its own word, for the frames that are not yet ruled on.
func (in *Inbox) TakeHint(from agree.Machine, batch rulings.Batch) {
	of, horizon := &in.machines[from], in.timeline.Head()+2*wire.MaxDelay
	for run, ok := batch.Next(); ok && of.believed() && run.Kind == rulings.Given; run, ok = batch.Next() {
		run = run.From(max(of.ruled.End(), of.hinted.End()))
		run.End, run.Commands = min(run.End, horizon), nil
		if run.Start >= run.End {
			continue
		}
		if run.Start > of.hinted.End() {
			of.hinted.Reset(run.Start)
		}
		of.hinted.Append(run)
		in.timeline.revise(of.seats, run)
	}
}

// Restarted forgets what a machine's earlier process has hinted.
func (in *Inbox) Restarted(m agree.Machine) { in.machines[m].hinted.Reset(0) }

// Applied returns how far the timeline has every machine's rulings.
func (in *Inbox) Applied() sim.Frame {
	frame := sim.Frame(math.MaxInt32)
	for m := range in.machines {
		frame = min(frame, in.machines[m].applied)
	}
	return frame
}

// Confirmable returns the newest frame that the timeline may confirm.
func (in *Inbox) Confirmable() sim.Frame { return min(in.confirmed, in.Applied()) }

// Confirmed returns how far the referee has confirmed, and whether this machine has all of that.
func (in *Inbox) Confirmed() (frame sim.Frame, whole bool) {
	whole = true
	for m := range in.machines {
		whole = whole && in.machines[m].ruled.End() >= in.confirmed
	}
	return in.confirmed, whole
}

// Pass goes over the frames that the timeline has confirmed since the last call. It reports each at
// which a machine's seats begin or cease to play, and returns how many of one machine's were replaced,
// from a frame on.
func (in *Inbox) Pass(self agree.Machine, since sim.Frame, changed func(seats sim.SeatSet, present bool, frame sim.Frame)) (replaced int) {
	from, to := in.passed, in.timeline.Confirmed()
	if from == to {
		return 0
	}
	in.passed = to
	for m := range in.machines {
		of := &in.machines[m]
		for i := of.ruled.Search(from); i < of.ruled.Len() && of.ruled.At(i).Start < to; i++ {
			run := of.ruled.At(i).From(from)
			if in.counts(&run) {
				of.passed++
			}
			if run.Kind == rulings.Replaced && agree.Machine(m) == self {
				replaced += int(max(min(run.End, to)-max(run.Start, since), 0))
			}
			was := of.kind
			of.kind = run.Kind
			if run.Kind.Present() != was.Present() {
				changed(of.seats, run.Kind.Present(), run.Start)
			}
		}
		of.ruled.Forget(to)
		of.hinted.Forget(to)
	}
	return replaced
}

// Present returns the machines, and their seats, that play in the last frame that Pass has gone over.
func (in *Inbox) Present() (machines agree.Set, seats sim.SeatSet) {
	for m := range in.machines {
		if in.machines[m].kind.Present() {
			machines, seats = machines|1<<m, seats|in.machines[m].seats
		}
	}
	return machines, seats
}
