package statesync

import (
	"bytes"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// evidence is what a report of a mismatch needs, taken before a repair could change it.
type evidence struct {
	with   agree.Machine
	theirs Claim
	own    []byte // packed
	base   packed // an earlier state to re-simulate from, if there is one
}

// fault describes a desync: own differs from work at frame.
func (c *checkpoints[S, I, E]) fault(frame sim.Frame, own *S, adopted bool) Fault {
	got, want := c.States.Append(nil, own), c.States.Append(nil, &c.work)
	file := c.file(c.pack(c.good), frame, c.machines(), func(r *replay.Recorder) { r.Desync(frame, got, want, !adopted) })
	return Fault{frame, c.Header.Diff(got, want), file}
}

func (c *checkpoints[S, I, E]) evidence(with agree.Machine, theirs Claim, agreed sim.Frame) *evidence {
	// A checkpoint that a third machine has matched proves nothing to the one that differs, so the
	// base is the last that the two agreed on, or else the oldest.
	from := c.slot(agreed)
	if from.frame != agreed || agreed >= theirs.Frame {
		from = c.good
		for _, kept := range c.ring {
			if kept.frame >= 0 && kept.frame < from.frame {
				from = kept
			}
		}
	}
	return &evidence{with, theirs, c.States.Append(nil, &c.slot(theirs.Frame).state), c.pack(from)}
}

func (c *checkpoints[S, I, E]) report(e *evidence, machines []replay.Machine) []byte {
	return c.file(e.base, e.theirs.Frame, machines, func(r *replay.Recorder) { r.Mismatch(e.theirs.Frame, e.own, e.theirs.Hash) })
}

// file writes a report of a frame: the steps that lead there from base, and then what end adds.
func (c *checkpoints[S, I, E]) file(base packed, frame sim.Frame, machines []replay.Machine, end func(*replay.Recorder)) []byte {
	var file bytes.Buffer
	r := replay.NewRecorder(&file)
	r.Begin(c.Header)
	r.Machines(machines)
	if base.frame >= c.timeline.Oldest() && base.frame <= frame {
		r.Restart(0, base.frame, base.data)
		c.recordSteps(r, base.frame, frame)
	}
	end(r)
	_ = r.Close() // a buffer takes every write
	return file.Bytes()
}

func (c *checkpoints[S, I, E]) saveConfirmed() *replay.Save {
	frame := c.timeline.Confirmed()
	state := c.timeline.State(frame)
	return replay.NewSave(c.Header, frame, c.States.Hash(state), c.timeline.Exporter().Export(state))
}

func (c *checkpoints[S, I, E]) recordPredictions(r *replay.Recorder) {
	c.recordSteps(r, c.timeline.Confirmed(), c.timeline.Attempted())
}

// recordSteps adds steps to a replay, with the inputs that they were given, predicted or not.
func (c *checkpoints[S, I, E]) recordSteps(r *replay.Recorder, from, to sim.Frame) {
	var packed []byte
	for ; from < to; from++ {
		var absent sim.SeatSet
		packed = packed[:0]
		for seat := range c.Header.Setup.AllSeats().All() {
			input, away, _ := c.timeline.Run(seat, from, from+1)
			packed = c.Inputs.Append(packed, &input)
			if away {
				absent |= 1 << seat
			}
		}
		var commands []sim.Command
		for _, issued := range c.timeline.Commands(from, from+1) {
			commands = append(commands, issued.Command)
		}
		r.Step(packed, absent, commands...)
	}
}
