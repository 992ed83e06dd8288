package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/retick/retick/sim"
)

// Verdict is what re-simulating a whole replay showed.
type Verdict struct {
	// Frame is the last, and Hash its checksum as the match's machines had it.
	Frame sim.Frame
	Hash  uint64
	// Checked counts the recorded checksums that were equal, about one a second. None is
	// compared if the game has gained or lost a codec since.
	Checked int
	// Adopted holds the resyncs whose state the inputs do not lead to here. The
	// replay follows the match, but the game is not deterministic.
	Adopted []sim.Frame
	// Mismatch is nil unless a recorded checksum differs, and names the first.
	Mismatch error
}

// Verify re-simulates a replay. An error means that it cannot be played.
func Verify[S any, I, E comparable](ctx context.Context, game sim.Game[S, I, E], r *Replay) (Verdict, error) {
	m, err := newMachine(game, r)
	if err != nil {
		return Verdict{}, err
	}
	return m.verify(ctx, func() {})
}

func (m *machine[S, I, E]) verify(ctx context.Context, each func()) (v Verdict, err error) {
	defer m.survive(&err)
	for err = m.enter(0); err == nil; err = cmp.Or(m.step(), ctx.Err()) {
		checks := m.segments[m.segment].checks
		switch i, checked := slices.BinarySearchFunc(checks, m.frame, check.compare); {
		case !checked || m.stored == nil:
		case m.matches(checks[i].hash):
			v.Checked++
		case v.Mismatch == nil:
			v.Mismatch = fmt.Errorf("by frame %d this is no longer the match that was played: %s", m.frame, m.whyNot())
		}
		if m.adopted {
			v.Adopted = append(v.Adopted, m.frame)
		}
		each()
		if m.ended() {
			v.Frame, v.Hash = m.frame, m.hash()
			break
		}
	}
	return v, err
}

// whyNot gives the likeliest cause of a checksum that differs.
func (m *machine[S, I, E]) whyNot() string {
	switch ours := m.game.Arithmetic(); {
	case m.Arithmetic == sim.PortableArithmetic && ours != m.Arithmetic:
		return "it was played with portable floats, which this build lacks: build with retick build"
	case m.Arithmetic != 0 && ours != m.Arithmetic:
		return "it was played by a build whose floats are not portable: use that build, and make later ones with retick build"
	case m.Revision < m.game.Revision:
		return fmt.Sprintf("Game.Earlier does not play as revision %d did", m.Revision)
	case m.Content != m.game.Content:
		return "the game's content has changed and Game.Revision has not"
	}
	return "the game is not deterministic, or Step has changed and Game.Revision has not"
}

const (
	// keyframeGap is the least steps between two keyframes, and keyframeBytes
	// what all of them may take.
	keyframeGap   = 240
	keyframeBytes = 128 << 20
)

// Player shows any frame of a replay. It is not safe for concurrent use.
type Player[S any, I, E comparable] struct {
	// Verdict is from when it was opened. A replay with a mismatch still plays.
	Verdict Verdict

	m         *machine[S, I, E]
	keyframes []keyframe[S]
}

type keyframe[S any] struct {
	place
	state *S
}

// Open re-simulates a replay, keeping states along the way, and returns a player at
// its first frame.
func Open[S any, I, E comparable](ctx context.Context, game sim.Game[S, I, E], r *Replay) (*Player[S, I, E], error) {
	m, err := newMachine(game, r)
	if err != nil {
		return nil, err
	}
	p, due := &Player[S, I, E]{m: m}, 0
	p.Verdict, err = m.verify(ctx, func() {
		due--
		if due <= 0 {
			k := keyframe[S]{m.place, m.current.Clone(m.state)}
			size := cmp.Or(m.current.Size(), len(m.current.Append(nil, m.state)))
			p.keyframes, due = append(p.keyframes, k), max(keyframeGap, int(int64(r.length())*int64(size)/keyframeBytes))
		}
	})
	if err != nil {
		return nil, err
	}
	p.restore(0)
	return p, nil
}

func (p *Player[S, I, E]) restore(keyframe int) {
	p.m.place = p.keyframes[keyframe].place
	p.m.state = p.m.current.Clone(p.keyframes[keyframe].state)
}

// Frame returns the frame that the player is at.
func (p *Player[S, I, E]) Frame() sim.Frame { return p.m.frame }

// State returns the state there. It is read-only, and valid until the player moves.
func (p *Player[S, I, E]) State() *S { return p.m.state }

// Step goes one frame on, or over a gap, and returns the tick that led there with
// its effects. That is valid until the player moves. At the end it returns nil.
func (p *Player[S, I, E]) Step() *sim.Tick[I, E] {
	if p.m.ended() {
		return nil
	}
	_ = p.m.step() // Open has read every state and input
	return &p.m.tick
}

// Seek goes to a frame, or else to the next one that the replay has, or its last.
func (p *Player[S, I, E]) Seek(frame sim.Frame) {
	i, exact := slices.BinarySearchFunc(p.keyframes, frame, func(k keyframe[S], frame sim.Frame) int { return cmp.Compare(k.frame, frame) })
	if !exact {
		i = max(i-1, 0)
	}
	if frame < p.m.frame || p.keyframes[i].frame > p.m.frame {
		p.restore(i)
	}
	for p.m.frame < frame && p.Step() != nil {
	}
}
