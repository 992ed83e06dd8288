package rollback

import (
	"math"

	"github.com/retick/retick/sim"
)

// CheckpointEvery is the ticks between the confirmed states that a driver asks for, to take their
// checksums. They count from the frame that the timeline starts at.
const CheckpointEvery = 12

const (
	// ringSize exceeds the frames from the oldest snapshot to the newest.
	ringSize = 512
	// maxTrail is how far the oldest snapshot may fall behind the floor.
	maxTrail = 64
	// Rollbacks that are at most anchorGap ticks apart are likely to go on.
	anchorGap = 4
	noAnchor  = -1
)

// density is which states are worth a copy. The others are stepped in place, and one that is
// missing is computed again from an older one.
type density uint8

const (
	// everyFrame never repeats a step but for a wrong prediction.
	everyFrame density = iota
	// likelyFrames keeps the checkpoints and the anchor, where rollbacks are likely to start.
	likelyFrames
	// oldestFrame keeps only what a rollback cannot do without.
	oldestFrame
)

// intervals has the frames between two snapshots at each density.
var intervals = [...]uint32{everyFrame: 1, likelyFrames: CheckpointEvery, oldestFrame: math.MaxUint32}

// snapshots holds a timeline's newest state, and older ones by frame.
//
// Invariant: there is a state at oldest, which is at most floor, and at no other frame up to floor.
type snapshots[S any] struct {
	newest *S
	ring   [ringSize]*S
	free   []*S // the last is reused first, since it is likeliest to be in a cache
	oldest sim.Frame
	floor  sim.Frame // no earlier state will be asked for

	density  density
	interval uint32 // the density's
	// anchor is the first frame that the last rollback had to predict while rollbacks follow each other
	// closely. With a stick, the next starts there.
	anchor    sim.Frame
	rewoundAt sim.Frame // the newest frame at the last rollback
}

func (s *snapshots[S]) setDensity(d density) { s.density, s.interval = d, intervals[d] }

// noteRollback takes the newest frame at a rollback, and the first that is still predicted.
func (s *snapshots[S]) noteRollback(newest, predicted sim.Frame) {
	s.anchor = noAnchor
	if s.density == likelyFrames && newest-s.rewoundAt <= anchorGap {
		s.anchor = predicted
	}
	s.rewoundAt = newest
}

func (s *snapshots[S]) at(frame sim.Frame) **S { return &s.ring[uint(frame)%ringSize] }

// spare returns a state that is not in use, to be overwritten.
func (s *snapshots[S]) spare() *S {
	last := len(s.free) - 1
	if last < 0 {
		return new(S)
	}
	state := s.free[last]
	s.free = s.free[:last]
	return state
}

func (s *snapshots[S]) release(state *S) { s.free = append(s.free, state) }

// discard frees the state at a frame, if there is one.
func (s *snapshots[S]) discard(frame sim.Frame) {
	if slot := s.at(frame); *slot != nil {
		s.release(*slot)
		*slot = nil
	}
}

// restart frees the older states up to a frame. The caller then provides the oldest, at another.
func (s *snapshots[S]) restart(through, frame sim.Frame) {
	for ; s.oldest <= through; s.oldest++ {
		s.discard(s.oldest)
	}
	s.oldest, s.floor, s.anchor = frame, frame, noAnchor
}

// raiseFloor frees the states that only earlier frames needed.
func (s *snapshots[S]) raiseFloor(floor sim.Frame) {
	for frame := s.floor + 1; frame <= floor; frame++ {
		if *s.at(frame) != nil {
			s.discard(s.oldest)
			s.oldest = frame
		}
	}
	s.floor = max(s.floor, floor)
}

// keeps reports whether the state at a frame, from the floor on, must outlive a step from it. Checkpoints
// count from start.
func (s *snapshots[S]) keeps(frame, start sim.Frame) bool {
	return uint32(frame-start)%s.interval == 0 || frame == s.floor || frame == s.anchor
}

// before returns the nearest frame before one that has a state.
func (s *snapshots[S]) before(frame sim.Frame) sim.Frame {
	for frame--; frame > s.floor; frame-- {
		if *s.at(frame) != nil {
			return frame
		}
	}
	return s.oldest
}

// nextKept returns the first frame after one whose state is to be kept, or else a limit.
func (s *snapshots[S]) nextKept(frame, limit, start sim.Frame) sim.Frame {
	for frame = max(frame+1, s.floor); frame < limit && !s.keeps(frame, start); frame++ {
	}
	return frame
}
