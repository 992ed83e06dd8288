// Package sim says what a game is: a state and a function that steps it. It
// also copies, packs and hashes states of any type, and keeps the
// fixed-step clock. It reads no clock and does no I/O.
package sim

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Limits on what a game and a setup may hold.
const (
	MaxStateSize   = 16 << 20 // bytes of a packed state
	MaxExportSize  = 24 << 20 // bytes of what an Exporter makes of one
	MaxInputSize   = 32       // bytes of one seat's packed input
	MaxNameSize    = 64       // bytes of Game.Name
	MaxOptionsSize = 512      // bytes of Setup.Options
)

const (
	defaultTickRate = 120
	minTickRate     = 10
	maxTickRate     = 240
)

// Rules are the deterministic part of a game, with state S, one seat's input I
// and effect E. The same calls must give the same state on every machine, so
// they may read only their arguments and data that never changes.
type Rules[S any, I, E comparable] interface {
	// Init turns a zero state into the state at frame 0.
	Init(s *S, setup Setup)
	// Step advances s by one frame. It cannot tell a predicted input from a
	// real one, nor a re-simulation from a first run.
	Step(s *S, t *Tick[I, E])
}

// Game describes a game to the engine. Only Name and Rules are required.
type Game[S any, I, E comparable] struct {
	// Name, Revision and Content must be equal on all machines of a match.
	// Raise Revision when Step changes. Content is a hash of the data that
	// the rules read, such as levels.
	Name     string
	Revision uint32
	Content  uint64

	Rules Rules[S, I, E]

	// Commands lists the kinds of command that players may send. See [NewCommand].
	Commands []CommandKind
	// PlayerSetup, unless nil, is the kind of what each player chooses before playing, such
	// as a hero or a name. Step gets it as a command, in the player's first frame.
	PlayerSetup CommandKind

	// Earlier returns the rules as they were at an earlier Revision, so that its
	// replays still play, or nil if the game no longer has them.
	Earlier func(revision uint32) Rules[S, I, E]

	// TickRate is the number of steps a second, from 10 to 240. 0 means 120.
	TickRate int

	// CheckSetup refuses a setup that Init cannot play, such as options that
	// name an unknown mode.
	CheckSetup func(Setup) error

	// Validate refuses a state from another machine that Step or the drawing
	// could not handle, such as one with an index out of range.
	Validate func(s *S, setup Setup) error

	// Result says whether the match is over, and who has won it: no one, in a
	// draw. Until then, winners are the side that is clearly ahead, if one is.
	// Ranked play needs it, and ends at the first frame that is over.
	Result func(s *S) (winners SeatSet, over bool)

	// Begun says whether play has begun, after a draft or a menu that is part of the state.
	// A session saves no replay of a match that is left before that. Nil means at once.
	Begun func(s *S) bool

	// Predict guesses a remote input, age ticks after the last known one.
	// Nil repeats the last input.
	Predict func(last I, age int) I

	// FewSnapshots says that a copy of the state costs more than two steps. It counts only in
	// a match with no stopwatch, since any other measures that.
	FewSnapshots bool

	// AllowFloats admits floats. Build such a game with `retick build`, which makes
	// them agree on every processor. Builds that compute differently refuse each other.
	AllowFloats bool

	// Omit names what is not state, in types that cannot be tagged `retick:"-"`: a type,
	// as in "box2d.B2Profile", or a field, as in "box2d.B2World.M_profile". Ebitengine's
	// images, sounds and fonts, and loggers, are left out without being named.
	Omit []string
	// Shared lists data that never changes, such as levels and tables, and functions that
	// the state holds. The state may point anywhere into them, and they are never copied
	// or sent. Every machine must list the same.
	Shared []any
	// Types lists what the state's interfaces may hold, beyond the types that the engine
	// finds by itself. An error says when one is missing.
	Types []reflect.Type

	// Codec, unless nil, saves and loads the state in place of the engine.
	Codec *Codec[S]
}

// Rate returns the game's steps a second.
func (g Game[S, I, E]) Rate() int { return cmp.Or(g.TickRate, defaultTickRate) }

// Version returns a short text that is equal for two builds of a game just when
// they can play together, such as "3-9f2c61d0". It begins with the Revision. If the
// game has floats and this build's are not portable, it ends with a tilde and a hash.
func (g Game[S, I, E]) Version() string {
	terms := fmt.Appendf(nil, "%d %d", g.Content, g.Rate())
	// A layout that is refused is reported when a match is made.
	if state, err := g.StateLayout(); err == nil {
		terms = fmt.Appendf(terms, " %d", state.Fingerprint())
	}
	if input, err := g.InputLayout(); err == nil {
		terms = fmt.Appendf(terms, " %d", input.Fingerprint())
	}
	terms = append(terms, g.CommandTerms()...)
	version := fmt.Sprintf("%d-%08x", g.Revision, uint32(xxhash.Sum64(terms)))
	if a := g.Arithmetic(); a != 0 && a != PortableArithmetic {
		version += fmt.Sprintf("~%08x", uint32(a))
	}
	return version
}

// Arithmetic returns this build's [Arithmetic] for a game with floats, and 0 for any other.
func (g Game[S, I, E]) Arithmetic() uint64 {
	if !g.AllowFloats {
		return 0
	}
	return Arithmetic()
}

// Check reports why the game cannot be played with setup, if it cannot.
func (g Game[S, I, E]) Check(setup Setup) error {
	if err := g.checkCommandKinds(); err != nil {
		return err
	}
	switch {
	case g.Name == "" || len(g.Name) > MaxNameSize:
		return fmt.Errorf("Game.Name has %d bytes: give it 1 to %d", len(g.Name), MaxNameSize)
	case g.Rules == nil:
		return errors.New("Game.Rules is nil: give it a value with Init and Step methods")
	case g.Rate() < minTickRate || g.Rate() > maxTickRate:
		return fmt.Errorf("Game.TickRate is %d: use %d to %d", g.TickRate, minTickRate, maxTickRate)
	case setup.Seats < 1 || setup.Seats > MaxSeats:
		return fmt.Errorf("Setup.Seats is %d: a match holds 1 to %d", setup.Seats, MaxSeats)
	case len(setup.Options) > MaxOptionsSize:
		return fmt.Errorf("Setup.Options has %d bytes: the most is %d", len(setup.Options), MaxOptionsSize)
	case !utf8.ValidString(setup.Options): // a replay would store other bytes
		return errors.New("Setup.Options is not UTF-8: write bytes as hex or base64")
	case g.CheckSetup != nil:
		return g.CheckSetup(setup)
	}
	return nil
}

// Setup is all that varies between matches of one game before the first input.
type Setup struct {
	Seed    uint64
	Seats   int
	Options string // the game's own text, such as a mode's name
}

// AllSeats returns the set of the match's seats.
func (s Setup) AllSeats() SeatSet { return SeatSet(1<<s.Seats - 1) }
