package statesync

import (
	"bytes"

	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// fault describes a desync: own differs from work at frame.
func (c *checkpoints[S, I, E]) fault(frame sim.Frame, own *S, adopted bool) Fault {
	got, want := c.States.Append(nil, own), c.States.Append(nil, &c.work)
	var file bytes.Buffer
	r := replay.NewRecorder(&file)
	r.Begin(c.Header)
	if from := c.good.frame; from >= c.timeline.Oldest() && from <= frame {
		r.Restart(0, from, c.timeline.Exporter().Export(&c.good.state))
		c.recordSteps(r, from, frame)
	}
	r.Desync(frame, got, want, !adopted)
	_ = r.Close() // a buffer takes every write
	return Fault{frame, c.Header.Diff(got, want), file.Bytes()}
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
