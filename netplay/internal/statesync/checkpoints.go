package statesync

import (
	"errors"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// keptCheckpoints is how many stay to be compared and sent.
const keptCheckpoints = 8

// Fault is the first frame at which this machine's state was found wrong. It has no
// Fields if there was none.
type Fault struct {
	Frame  sim.Frame
	Fields []sim.Difference
	Report []byte // a file for `retick desync`
}

// packed is a checkpoint as it is sent.
type packed struct {
	frame sim.Frame
	hash  uint64
	data  []byte // shared between uploads, and never changed
}

// archive is the [checkpoints] of any game.
type archive interface {
	// trusted returns the frame and checksum of the newest that is known to be right.
	trusted() (sim.Frame, uint64)
	hashAt(sim.Frame) (hash uint64, kept bool)
	// record takes the next checkpoint, which must be the confirmed frame.
	record()
	// trust makes a checkpoint the trusted one, if it is still kept.
	trust(sim.Frame)
	// pin keeps a checkpoint for adopt to compare with, however late.
	pin(sim.Frame)
	// recheck re-simulates from the trusted checkpoint, and repairs the timeline if that gives
	// another result. The newest checkpoint is then the trusted one.
	recheck() Fault
	// export returns a checkpoint, packed, or the trusted one if that is no longer kept.
	export(sim.Frame) packed
	// fits reports whether a packed state can have so many bytes.
	fits(size int) bool
	// adopt repairs the timeline from another machine's checkpoint.
	adopt(packed) (Fault, error)
	// replace starts the timeline anew from another machine's checkpoint.
	replace(packed) error
	// evidence keeps what report needs of a kept checkpoint, of which another machine has another checksum.
	evidence(with agree.Machine, theirs Claim, agreed sim.Frame) *evidence
	report(*evidence, []replay.Machine) []byte
	saveConfirmed() *replay.Save
	// recordPredictions adds the unconfirmed steps to a replay, up to any that panicked.
	recordPredictions(*replay.Recorder)
}

type checkpoint[S any] struct {
	frame sim.Frame // -1 if there is none
	hash  uint64
	state S
}

// checkpoints keeps copies and hashes of recent confirmed states.
//
// Invariant: good is the newest one that is known to be right, and is never overwritten.
// It is one of the ring until that needs its place, and is then the spare.
type checkpoints[S any, I, E comparable] struct {
	Game[S, I]
	timeline *rollback.Timeline[S, I, E]
	machines func() []replay.Machine // for the report of a fault

	ring        [keptCheckpoints]*checkpoint[S]
	last        sim.Frame
	good, spare *checkpoint[S]
	pinned      checkpoint[S]
	work        S
	exported    packed
}

func (c *checkpoints[S, I, E]) restart(frame sim.Frame, s *S) {
	for i := range c.ring {
		c.ring[i].frame = -1
	}
	c.last, c.pinned.frame = frame, -1
	c.save(frame, s)
	c.good = c.slot(frame)
}

func (c *checkpoints[S, I, E]) slot(frame sim.Frame) *checkpoint[S] {
	return c.ring[uint32(frame)/wire.CheckpointEvery%keptCheckpoints]
}

func (c *checkpoints[S, I, E]) save(frame sim.Frame, s *S) {
	if at := &c.ring[uint32(frame)/wire.CheckpointEvery%keptCheckpoints]; *at == c.good {
		*at, c.spare = c.spare, *at
	}
	to := c.slot(frame)
	to.frame, to.hash = frame, c.timeline.Checkpoint(&to.state, s)
}

func (c *checkpoints[S, I, E]) record() {
	c.last += wire.CheckpointEvery
	c.save(c.last, c.timeline.State(c.last))
}

func (c *checkpoints[S, I, E]) trusted() (sim.Frame, uint64) { return c.good.frame, c.good.hash }

func (c *checkpoints[S, I, E]) hashAt(frame sim.Frame) (uint64, bool) {
	return c.slot(frame).hash, c.slot(frame).frame == frame
}

func (c *checkpoints[S, I, E]) trust(frame sim.Frame) {
	if kept := c.slot(frame); kept.frame == frame && frame > c.good.frame {
		c.good = kept
	}
}

func (c *checkpoints[S, I, E]) pin(frame sim.Frame) {
	if kept := c.slot(frame); kept.frame == frame {
		c.pinned.frame = frame
		c.States.Copy(&c.pinned.state, &kept.state)
	}
}

func (c *checkpoints[S, I, E]) recheck() Fault {
	if c.good.frame < c.timeline.Oldest() {
		c.trust(c.last)
	}
	c.States.Copy(&c.work, &c.good.state)
	return c.rebuild(c.good.frame, false)
}

// rebuild takes work as the true state at frame, and re-simulates from it to
// the confirmed frame, repairing each state on the way that differs.
func (c *checkpoints[S, I, E]) rebuild(frame sim.Frame, adopted bool) (first Fault) {
	differs := func(own *S) bool {
		if c.States.Hash(own) == c.States.Hash(&c.work) {
			return false
		}
		if first.Fields == nil {
			first = c.fault(frame, own, adopted)
		}
		return true
	}
	for {
		if c.pinned.frame == frame {
			differs(&c.pinned.state)
		}
		if kept := c.slot(frame); kept.frame == frame && differs(&kept.state) {
			c.save(frame, &c.work)
		}
		if frame == c.last {
			break
		}
		c.timeline.Replay(&c.work, frame, frame+wire.CheckpointEvery)
		frame += wire.CheckpointEvery
	}
	c.good = c.slot(frame)
	c.pinned.frame = -1

	c.timeline.Replay(&c.work, frame, c.timeline.Confirmed())
	frame = c.timeline.Confirmed()
	// With few snapshots the newest state can be wrong though the confirmed one is right.
	if differs(c.timeline.State(frame)) || first.Fields != nil {
		c.timeline.Repair(&c.work)
	}
	return first
}

func (c *checkpoints[S, I, E]) export(want sim.Frame) packed {
	from := c.slot(want)
	if from.frame != want {
		from = c.good
	}
	if c.exported.data == nil || c.exported.frame != from.frame || c.exported.hash != from.hash {
		c.exported = c.pack(from)
	}
	return c.exported
}

func (c *checkpoints[S, I, E]) pack(from *checkpoint[S]) packed {
	return packed{from.frame, from.hash, c.timeline.Exporter().Export(&from.state)}
}

func (c *checkpoints[S, I, E]) fits(size int) bool {
	return size == c.States.Size() || c.States.Size() == 0
}

// load unpacks a state into work and checks it.
func (c *checkpoints[S, I, E]) load(state packed) error {
	err := c.timeline.Exporter().Import(&c.work, state.data)
	if err == nil && c.States.Hash(&c.work) != state.hash {
		err = errors.New("it does not match its checksum")
	}
	return err
}

func (c *checkpoints[S, I, E]) adopt(state packed) (Fault, error) {
	if err := c.load(state); err != nil {
		return Fault{}, err
	}
	for i := range c.ring {
		// The fault may be older than the checksum that showed it.
		if kept := c.ring[i]; kept.frame > c.good.frame && kept.frame < state.frame {
			kept.frame = -1
		}
	}
	return c.rebuild(state.frame, true), nil
}

func (c *checkpoints[S, I, E]) replace(state packed) error {
	if err := c.load(state); err != nil {
		return err
	}
	c.timeline.Reset(state.frame, &c.work)
	c.restart(state.frame, &c.work)
	return nil
}
