package replay

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/retick/retick/sim"
)

// machine steps a game through a replay.
type machine[S any, I, E comparable] struct {
	*Replay
	game    sim.Game[S, I, E] // with the replay's own rules
	current *sim.Layout[S]
	stored  *stored[S]
	inputs  *stored[I]

	place
	state *S
	tick  sim.Tick[I, E]
	// adopted is set when a resync's state is not the one that the steps gave.
	adopted bool
}

// place is where in a replay a state belongs.
type place struct {
	segment int
	frame   sim.Frame
	at      cursor
}

func newMachine[S any, I, E comparable](game sim.Game[S, I, E], r *Replay) (_ *machine[S, I, E], err error) {
	switch {
	case r.Game != game.Name:
		return nil, fmt.Errorf("this is a replay of %q, not of %q", r.Game, game.Name)
	case r.Revision > game.Revision:
		return nil, fmt.Errorf("this replay has revision %d of the rules and this build has %d: use a newer build", r.Revision, game.Revision)
	case r.Revision < game.Revision:
		game.Rules = nil
		if game.Earlier != nil {
			game.Rules = game.Earlier(r.Revision)
		}
		if game.Rules == nil {
			return nil, fmt.Errorf("this replay has revision %d of the rules, which Game.Earlier does not give: use a build of that revision", r.Revision)
		}
	}
	m := &machine[S, I, E]{Replay: r, game: game, tick: sim.Tick[I, E]{Inputs: make([]I, r.Setup.Seats)}}
	state, badState := game.StateLayout()
	input, badInput := game.InputLayout()
	if err := cmp.Or(badState, badInput, game.Check(r.Setup)); err != nil {
		return nil, err
	}
	if err := r.commands.readableAs(game.CommandKinds()); err != nil {
		return nil, err
	}
	m.current = state
	m.stored, badState = newStored(state, r.state)
	m.inputs, badInput = newStored(input, r.input)
	if err := cmp.Or(badState, badInput); err != nil {
		return nil, fmt.Errorf("this replay's fields do not fit this build's: %w", err)
	}
	return m, nil
}

// load takes up a stored state. Fields that are newer than it are as Init leaves them.
func (m *machine[S, I, E]) load(deflated []byte) error {
	m.state = new(S)
	m.game.Rules.Init(m.state, m.Setup)
	if deflated == nil {
		return nil
	}
	packed, err := inflate(deflated, sim.MaxStateSize)
	if err == nil {
		err = m.stored.unpack(m.state, packed)
	}
	if err == nil && m.game.Validate != nil {
		err = m.game.Validate(m.state, m.Setup)
	}
	if err != nil {
		return fmt.Errorf("the replay's state at frame %d is not valid: %w", m.frame, err)
	}
	return nil
}

// enter goes to the start of a segment.
func (m *machine[S, I, E]) enter(segment int) error {
	seg := m.segments[segment]
	m.place = place{segment, seg.First, m.cursor(seg.runs)}
	m.tick.Effects, m.tick.Commands = m.tick.Effects[:0], m.tick.Commands[:0]
	return m.load(seg.state)
}

func (m *machine[S, I, E]) ended() bool {
	return m.segment == len(m.segments)-1 && m.frame == m.Last()
}

// step goes to the next frame that the replay has, which it must.
func (m *machine[S, I, E]) step() error {
	seg := m.segments[m.segment]
	m.adopted = false
	if m.frame == seg.Last {
		return m.enter(m.segment + 1)
	}
	m.tick.Commands = m.tick.Commands[:0]
	if m.at.left == 0 {
		m.at.nextRun()
		m.tick.Commands = append(m.tick.Commands, m.at.commands[:m.at.issued]...)
	}
	m.at.left--
	m.tick.Frame, m.tick.Absent, m.tick.Effects = m.frame, m.at.absent, m.tick.Effects[:0]
	clear(m.tick.Inputs)
	for seat := range m.tick.Inputs {
		if err := m.inputs.unpack(&m.tick.Inputs[seat], m.at.inputs[seat][:m.at.size]); err != nil {
			return fmt.Errorf("the replay's input at frame %d is not valid: %w", m.frame, err)
		}
	}
	m.game.Rules.Step(m.state, &m.tick)
	m.frame++

	i, resynced := slices.BinarySearchFunc(seg.repairs, m.frame, repair.compare)
	if !resynced {
		return nil
	}
	own, hash := m.state, m.hash()
	err := m.load(seg.repairs[i].state)
	m.adopted = m.hash() != hash
	if !m.adopted {
		m.state = own // it has the newer fields too
	}
	return err
}

func (m *machine[S, I, E]) hash() uint64 { return m.stored.hash(m.state) }

// survive turns a panic of the game's into an error, since a file can hold any inputs.
func (m *machine[S, I, E]) survive(err *error) {
	if thrown := recover(); thrown != nil {
		caught := &sim.PanicError{Value: fmt.Sprint(thrown), Stack: string(debug.Stack())}
		*err = fmt.Errorf("at frame %d %w", m.frame, caught)
	}
}
