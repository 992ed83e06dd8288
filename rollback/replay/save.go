package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/sim"
)

// SaveExtension ends the name of a saved match's file.
const SaveExtension = ".retick-save"

// maxSavedFrame leaves a match that goes on from a save half of the frames that there are.
const maxSavedFrame = 1 << 29

// Save is a state that a match can start from. Its file is a replay that holds that state and
// no steps, so it has a version, field names and checks as any replay has.
type Save struct {
	About
	header Header
	frame  sim.Frame
	hash   uint64
	state  []byte
}

// NewSave returns the save of a match at a frame, given its state's checksum and what a
// [sim.Exporter] makes of it. It is for what drives the match: a game calls Save on its match or its session.
func NewSave(h Header, frame sim.Frame, hash uint64, state []byte) *Save {
	return &Save{header: h, frame: frame, hash: hash, state: state}
}

// LoadSave returns the save in a file, which may also be a whole replay: that goes on from its
// last frame. It refuses another game or revision, any damage, and a state that Game.Validate refuses.
func LoadSave[S any, I, E comparable](ctx context.Context, game sim.Game[S, I, E], r *Replay) (_ *Save, err error) {
	defer sim.CatchPanic(&err)
	switch {
	case r.Game != game.Name:
		return nil, fmt.Errorf("this match was saved by %q, not by %q", r.Game, game.Name)
	case r.Revision != game.Revision:
		return nil, fmt.Errorf("this match was saved with revision %d of the rules and this build has %d: use a build of that revision", r.Revision, game.Revision)
	case r.Damage != nil:
		return nil, fmt.Errorf("this saved match is not whole: %w", r.Damage)
	case r.Desync != nil:
		return nil, errors.New("this is a desync report, not a saved match")
	case r.Last() > maxSavedFrame:
		return nil, fmt.Errorf("this match was saved at frame %d, and the most is %d", r.Last(), maxSavedFrame)
	}
	m, err := newMachine(game, r)
	if err != nil {
		return nil, err
	}
	m.saving = true
	verdict, err := m.verify(ctx, func() {})
	header, badGame := HeaderOf(game, r.Setup)
	if err := cmp.Or(err, verdict.Mismatch, badGame); err != nil {
		return nil, err
	}
	return &Save{r.About, header, m.frame, m.current.Hash(m.state), m.export.Export(m.state)}, nil
}

// Game returns the name of the game that was saved.
func (s *Save) Game() string { return s.header.Game }

// Setup returns that of the saved match. One that goes on from it has the same.
func (s *Save) Setup() sim.Setup { return s.header.Setup }

// Frame returns the frame that was saved, from which Tick.Frame goes on.
func (s *Save) Frame() sim.Frame { return s.frame }

// State returns the state for [sim.Exporter.Import]. It is read-only.
func (s *Save) State() []byte { return s.state }

// File returns the bytes to store.
func (s *Save) File() []byte {
	var file bytes.Buffer
	r := NewRecorder(&file)
	r.Describe(s.About)
	r.Begin(s.header)
	r.Restart(0, s.frame, s.state)
	_ = r.Close() // a buffer takes every write
	return file.Bytes()
}

// ID returns what the machines that lack the save must be told of it.
func (s *Save) ID() SaveID { return SaveID{s.frame, s.header.Setup.Seed, s.hash} }

// SaveID names a [Save]. The zero value names none.
type SaveID struct {
	Frame sim.Frame
	// Seed is the match's, and Hash the checksum of its state.
	Seed, Hash uint64
}

// MarshalText implements [encoding.TextMarshaler].
func (id SaveID) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%d %x %x", id.Frame, id.Seed, id.Hash), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (id *SaveID) UnmarshalText(text []byte) error {
	var read SaveID
	_, err := fmt.Fscanf(strings.NewReader(string(text)+"\n"), "%d %x %x\n", &read.Frame, &read.Seed, &read.Hash)
	if err == nil {
		err = read.Check()
	}
	if err != nil {
		return fmt.Errorf("%.64q does not name a saved match", text)
	}
	*id = read
	return nil
}

// Check refuses an ID that no save has.
func (id SaveID) Check() error {
	if id.Frame < 0 || id.Frame > maxSavedFrame {
		return fmt.Errorf("a saved match's frame is %d, not 0 to %d", id.Frame, maxSavedFrame)
	}
	return nil
}
