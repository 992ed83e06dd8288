// Package replay records a match as its confirmed inputs, and plays it again.
//
// Give a [Recorder] to netplay.Config; ebitenrun does so by itself. [Read] needs no
// game, and says what a file holds. [Verify] and [Open] re-simulate it. A desync
// report is a short replay with one or two states at its end, for [Judge].
// docs/replays.md has the format.
package replay

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/retick/retick/sim"
)

// Version is the newest of the format. This package reads it and every earlier one, and writes
// the lowest that can hold a match.
const Version = 2

// Extension ends the name of a replay's file.
const Extension = ".retick"

// MaxSize is the most bytes that are read of a file.
const MaxSize = 256 << 20

const (
	magic = "RETICK\x1a"

	maxHeader  = 1 << 20 // bytes, inflated
	maxSeconds = 24 * 60 * 60
	maxStates  = 1 << 14
	maxName    = 256 // bytes
)

// A file is the magic, the version, and then chunks: a kind, a length, a body, and
// the CRC-32 of all the file's bytes before it but the earlier CRCs.
const (
	kindHeader  = 'H'
	kindAbout   = 'A'
	kindSteps   = 'I'
	kindRestart = 'S'
	kindRepair  = 'R'
	kindDesync  = 'D'
	kindEnd     = 'E'

	kindMachines = 'M'
	kindMismatch = 'C'
)

// Header says what was played.
type Header struct {
	Game     string
	Revision uint32
	Content  uint64
	TickRate int
	Setup    sim.Setup
	// Arithmetic is that of the build that recorded it, or 0 if it has no floats or did not say.
	Arithmetic uint64

	state, input sim.Schema
	commands     commandFields
}

// storedHeader fixes the JSON, whatever becomes of the exported types.
type storedHeader struct {
	Game     string     `json:"game"`
	Revision uint32     `json:"revision"`
	Content  uint64     `json:"content,string"`
	TickRate int        `json:"tickRate"`
	Seed     uint64     `json:"seed,string"`
	Seats    int        `json:"seats"`
	Options  string     `json:"options"`
	State    sim.Schema `json:"state"`
	Input    sim.Schema `json:"input"`

	Commands   commandFields `json:"commands,omitempty"`
	Arithmetic uint64        `json:"arithmetic,omitempty,string"`
}

// HeaderOf describes a match of a game.
func HeaderOf[S any, I, E comparable](game sim.Game[S, I, E], setup sim.Setup) (Header, error) {
	state, badState := game.StateLayout()
	input, badInput := game.InputLayout()
	if err := cmp.Or(badState, badInput); err != nil {
		return Header{}, err
	}
	h := Header{Game: game.Name, Revision: game.Revision, Content: game.Content, TickRate: game.Rate(), Setup: setup}
	h.commands = fieldsOf(game.CommandKinds())
	h.Arithmetic, h.state, h.input = game.Arithmetic(), state.Schema(), input.Schema()
	return h, nil
}

// About is what a game knows of a match beyond its rules.
type About struct {
	Began time.Time `json:"began,omitzero"`
	// Names holds the players' by seat. They are others' text: never markup.
	Names []string `json:"names,omitempty"`
	// Local holds the seats of the machine that recorded it.
	Local sim.SeatSet `json:"local,omitempty"`
}

func deflate(dst, data []byte) []byte {
	b := bytes.NewBuffer(dst)
	w, _ := flate.NewWriter(b, flate.BestSpeed) // the level is valid, and a buffer takes every write
	w.Write(data)
	w.Close()
	return b.Bytes()
}

var errMalformed = errors.New("a chunk is malformed")

func inflate(data []byte, most int) ([]byte, error) {
	plain, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(data)), int64(most)+1))
	if err != nil || len(plain) > most {
		return nil, errMalformed
	}
	return plain, nil
}

// scanner reads a chunk's body. Once it is bad, it gives zeros.
type scanner struct {
	rest []byte
	bad  bool
}

func (s *scanner) bytes(n int) (b []byte) {
	s.bad = s.bad || n > len(s.rest)
	if s.bad {
		return make([]byte, min(n, sim.MaxInputSize))
	}
	b, s.rest = s.rest[:n], s.rest[n:]
	return b
}

// number reads one of at most 2^30.
func (s *scanner) number() int {
	n, size := binary.Uvarint(s.rest)
	s.bad = s.bad || size <= 0 || n > 1<<30
	if s.bad {
		return 0
	}
	s.rest = s.rest[size:]
	return int(n)
}

func (s *scanner) frame() sim.Frame { return sim.Frame(s.number()) }

func appendNumber[N ~int | ~int32](b []byte, n N) []byte { return binary.AppendUvarint(b, uint64(n)) }
