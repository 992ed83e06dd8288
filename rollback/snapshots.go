package rollback

import "github.com/retick/retick/sim"

// CheckpointEvery is the ticks between the confirmed states that a driver asks for, to take their
// checksums. They count from the frame that the timeline starts at.
const CheckpointEvery = 12

const (
	// ringSize exceeds the frames from the oldest snapshot to the newest.
	ringSize = 512
	// maxTrail is how far the oldest snapshot may fall behind the floor.
	maxTrail = 64
	noAnchor = -1
)

// snapshots holds a timeline's states by frame, and decides which are worth a copy.
//
// When it is dense, every step goes into a copy, and a rollback starts at the first wrong input.
// When it is sparse, states are stepped in place, and one that is missing is computed again from
// an older one. That suits a state which is dearer to copy than to step.
//
// Invariant: there is a state at oldest, which is at most floor, and at no other frame up to floor.
type snapshots[S any] struct {
	ring   [ringSize]*S
	free   []*S // the last is reused first, since it is likeliest to be in a cache
	oldest sim.Frame
	floor  sim.Frame // no earlier state will be asked for

	sparse bool
	// anchor is where the next rollback is expected to start, while one follows another.
	anchor sim.Frame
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

// discard frees the state at a frame, if there is one.
func (s *snapshots[S]) discard(frame sim.Frame) {
	if slot := s.at(frame); *slot != nil {
		s.free, *slot = append(s.free, *slot), nil
	}
}

// restart frees the states up to a frame, and returns a spare one as the oldest, at another.
func (s *snapshots[S]) restart(through, frame sim.Frame) *S {
	for ; s.oldest <= through; s.oldest++ {
		s.discard(s.oldest)
	}
	s.oldest, s.floor, s.anchor = frame, frame, noAnchor
	*s.at(frame) = s.spare()
	return *s.at(frame)
}

// raiseFloor frees the states that only earlier frames needed.
func (s *snapshots[S]) raiseFloor(floor sim.Frame) {
	for s.floor < floor {
		s.floor++
		if *s.at(s.floor) != nil {
			s.discard(s.oldest)
			s.oldest = s.floor
		}
	}
}

// keeps reports whether the state at a frame must outlive a step from it. Checkpoints count from start.
func (s *snapshots[S]) keeps(frame, start sim.Frame) bool {
	if frame <= s.floor || !s.sparse {
		return frame >= s.floor
	}
	// Before the anchor the inputs are real, so a checkpoint there need not be computed again.
	return frame <= s.anchor && (frame == s.anchor || (frame-start)%CheckpointEvery == 0)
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
