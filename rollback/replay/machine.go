package replay

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/retick/retick/sim"
)

// machine steps a game through a replay.
type machine[S any, I, E comparable] struct {
	*Replay
	game    sim.Game[S, I, E] // with the replay's own rules
	current *sim.Layout[S]
	// stored and inputs pack as the replay has it. If the game has gained or lost a codec since,
	// stored is nil: the inputs still play, but no checksum or state is of use.
	stored *sim.Layout[S]
	inputs *sim.Layout[I]
	export *sim.Exporter[S, I, E]

	place
	state *S
	tick  sim.Tick[I, E]
	// saving is set if the last state is to be exported.
	saving bool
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
	if (game.Codec != nil) == (r.state.String() == "") {
		m.stored, badState = state.As(r.state)
	}
	m.inputs, badInput = input.As(r.input)
	if err := cmp.Or(badState, badInput); err != nil {
		return nil, fmt.Errorf("this replay's fields do not fit this build's: %w", err)
	}
	return m, nil
}

// load takes up a stored state. Fields that are newer than it are as Init leaves them.
func (m *machine[S, I, E]) load(deflated []byte) (err error) {
	m.state = new(S)
	m.game.Rules.Init(m.state, m.Setup)
	if m.export == nil {
		if m.export, err = sim.NewExporter(m.game, m.Setup, m.state); err == nil && m.stored != nil {
			err = m.export.ImportFrom(m.stored, m.inputs, m.state)
		}
	}
	switch {
	case deflated == nil || err != nil:
		return err
	case m.stored == nil:
		return fmt.Errorf("the replay has a state at frame %d, and only one of it and this build has a codec: use a build of that time", m.frame)
	}
	packed, err := inflate(deflated, sim.MaxExportSize)
	if err == nil {
		err = m.export.Import(m.state, packed)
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
		if err := m.inputs.Unpack(&m.tick.Inputs[seat], m.at.inputs[seat][:m.at.size]); err != nil {
			return fmt.Errorf("the replay's input at frame %d is not valid: %w", m.frame, err)
		}
	}
	before := m.state
	m.state = m.current.Next(before)
	m.game.Rules.Step(m.state, &m.tick)
	if m.saving {
		m.export.Note(before, m.state, &m.tick)
	}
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

func (m *machine[S, I, E]) hash() uint64 { return cmp.Or(m.stored, m.current).Hash(m.state) }

// matches reports whether a file's checksum is the state's. In version 1 that may cover each
// NaN's own bits.
func (m *machine[S, I, E]) matches(checksum uint64) bool {
	return m.hash() == checksum || m.stored.Size() > 0 && xxhash.Sum64(m.stored.AppendBits(nil, m.state)) == checksum
}

// survive turns a panic of the game's into an error, since a file can hold any inputs.
func (m *machine[S, I, E]) survive(err *error) {
	if thrown := recover(); thrown != nil {
		caught := &sim.PanicError{Value: fmt.Sprint(thrown), Stack: string(debug.Stack())}
		*err = fmt.Errorf("at frame %d %w", m.frame, caught)
	}
}
