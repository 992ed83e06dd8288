package sim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"sync/atomic"
	"unicode/utf8"
)

// Limits on a command, in bytes.
const (
	MaxCommandSize     = 4 << 10 // of its packed value
	MaxPlayerSetupSize = 1 << 10 // of the value of a Game.PlayerSetup
	MaxCommandNameSize = 32
)

// Command is a rare message from a seat to Step, such as a purchase. It is a part of that
// seat's input at one frame. [CommandOf.With] makes one, and [CommandOf.In] reads it.
type Command struct {
	// Seat is set by the engine, so a machine can speak only for its own seats.
	Seat Seat
	// Name is that of its kind, and Data its packed value.
	Name, Data string

	unpackable error // why its value could not be packed
}

// Size returns about how many bytes Append adds, and never too few.
func (c Command) Size() int { return 4 + len(c.Name) + len(c.Data) }

// Append adds the command as packets and files hold it: the seat, and then the name and
// the data, each after its length.
func (c Command) Append(dst []byte) []byte {
	dst = append(append(dst, byte(c.Seat), byte(len(c.Name))), c.Name...)
	return append(binary.AppendUvarint(dst, uint64(len(c.Data))), c.Data...)
}

// CutCommand reads what [Command.Append] wrote. It reports false for bytes that are cut
// short, padded or past a limit.
func CutCommand(data []byte) (c Command, rest []byte, ok bool) {
	if len(data) < 2 || data[0] >= MaxSeats || data[1] == 0 || data[1] > MaxCommandNameSize || len(data) < 2+int(data[1]) {
		return Command{}, nil, false
	}
	name, rest := data[2:2+data[1]], data[2+data[1]:]
	size, width := binary.Uvarint(rest)
	if width <= 0 || width > 1 && rest[width-1] == 0 || size > MaxCommandSize || int(size) > len(rest)-width {
		return Command{}, nil, false
	}
	rest = rest[width:]
	return Command{Seat: Seat(data[0]), Name: string(name), Data: string(rest[:size])}, rest[size:], true
}

// CommandKind is a [*CommandOf] of any type, as a [Game] lists it.
type CommandKind interface {
	// Name returns the name that it was made with.
	Name() string
	// Fields describes its value's type, as [Layout.String] does.
	Fields() string

	// usable reports what is wrong with the kind itself, and accepts with a packed value.
	usable() error
	fingerprint() uint64
	accepts(data string) error
}

// CommandOf is a kind of command whose value is a C. It is safe for concurrent use, so
// keep it in a package-level variable.
type CommandOf[C any] struct {
	name  string
	check func(C) error
	err   error // why there is no layout

	fields string
	hash   uint64
	// spare is a layout that no one is using. Matches on other goroutines share the kind, and a
	// step must not wait for them.
	spare atomic.Pointer[Layout[C]]
}

// NewCommand returns a kind of command, to list in [Game.Commands] or to set as
// [Game.PlayerSetup]. Replays store the name, which has 1 to 32 bytes.
//
// Another machine can send any C. check, unless nil, refuses those that Step could not
// handle, such as an index out of range. It must read nothing but its argument and data
// that never changes.
func NewCommand[C any](name string, check func(C) error) *CommandOf[C] {
	k := &CommandOf[C]{name: name, check: check}
	layout, err := NewLayout[C](name, MaxCommandSize)
	if err == nil {
		k.fields, k.hash = layout.String(), layout.Fingerprint()
	}
	k.err = err
	k.spare.Store(layout)
	return k
}

// borrow returns a layout for the caller alone, of a kind that has one.
func (k *CommandOf[C]) borrow() *Layout[C] {
	layout := k.spare.Swap(nil)
	if layout == nil {
		layout, _ = NewLayout[C](k.name, MaxCommandSize) // as NewCommand has done before
	}
	return layout
}

// Name implements [CommandKind].
func (k *CommandOf[C]) Name() string { return k.name }

// Fields implements [CommandKind].
func (k *CommandOf[C]) Fields() string { return k.fields }

// With packs a value into a command, for a match or a session to send. That is where a
// value which is too large, or fails the check, is refused.
func (k *CommandOf[C]) With(value C) Command {
	if k.err != nil {
		return Command{Name: k.name} // no match starts with this kind
	}
	layout := k.borrow()
	defer k.spare.Store(layout)
	data, err := layout.tryAppend(nil, &value)
	return Command{Name: k.name, Data: string(data), unpackable: err}
}

// In yields the values of this kind among a step's commands, each with its seat, lowest
// first. A value is unpacked anew each time, so Step may change it or keep it in the state.
// One that does not unpack, or fails the check, is left out on every machine.
func (k *CommandOf[C]) In(commands []Command) iter.Seq2[Seat, C] {
	return func(yield func(Seat, C) bool) {
		for _, c := range commands {
			if c.Name != k.name {
				continue
			}
			if value, err := k.open(c.Data); err == nil && !yield(c.Seat, value) {
				return
			}
		}
	}
}

func (k *CommandOf[C]) open(data string) (C, error) {
	value, err := k.unpack(data)
	if err == nil && k.check != nil {
		err = k.check(value)
	}
	return value, err
}

func (k *CommandOf[C]) unpack(data string) (value C, err error) {
	if k.err != nil {
		return value, k.err
	}
	layout := k.borrow()
	defer k.spare.Store(layout)
	err = layout.Unpack(&value, []byte(data))
	return value, err
}

func (k *CommandOf[C]) accepts(data string) error {
	_, err := k.open(data)
	return err
}

func (k *CommandOf[C]) fingerprint() uint64 { return k.hash }

func (k *CommandOf[C]) usable() error {
	if k.name == "" || len(k.name) > MaxCommandNameSize || !utf8.ValidString(k.name) {
		return fmt.Errorf("a command is named %q: give it 1 to %d bytes of UTF-8", k.name, MaxCommandNameSize)
	}
	return k.err
}

// CommandKinds returns the game's Commands, after its PlayerSetup if it has one.
func (g Game[S, I, E]) CommandKinds() []CommandKind {
	if g.PlayerSetup == nil {
		return g.Commands
	}
	return append([]CommandKind{g.PlayerSetup}, g.Commands...)
}

// CheckCommand reports why Step would never see a command, if it would not.
func (g Game[S, I, E]) CheckCommand(c Command) error {
	for _, kind := range g.Commands {
		if kind.Name() == c.Name {
			return checkValue("command", kind, c, MaxCommandSize)
		}
	}
	return fmt.Errorf("the command %q is not one of Game.Commands: list it there", c.Name)
}

// CheckPlayerSetup is [Game.CheckCommand] for a player's setup.
func (g Game[S, I, E]) CheckPlayerSetup(c Command) error {
	if g.PlayerSetup == nil || g.PlayerSetup.Name() != c.Name {
		return fmt.Errorf("the setup %q is not the game's: set Game.PlayerSetup to its kind", c.Name)
	}
	return checkValue("setup", g.PlayerSetup, c, MaxPlayerSetupSize)
}

func checkValue(what string, kind CommandKind, c Command, limit int) error {
	if c.unpackable != nil {
		return fmt.Errorf("the %s %q cannot be sent: %w", what, kind.Name(), c.unpackable)
	}
	data := c.Data
	if len(data) > limit {
		return fmt.Errorf("the %s %q packs to %d bytes: the most is %d", what, kind.Name(), len(data), limit)
	}
	if err := kind.accepts(data); err != nil {
		return fmt.Errorf("the game refuses the %s %q: %w", what, kind.Name(), err)
	}
	return nil
}

func (g Game[S, I, E]) checkCommandKinds() error {
	named := map[string]bool{}
	for _, kind := range g.CommandKinds() {
		if kind == nil {
			return errors.New("Game.Commands holds a nil: make each with NewCommand")
		}
		if err := kind.usable(); err != nil {
			return err
		}
		if named[kind.Name()] {
			return fmt.Errorf("two of the game's commands are named %q: give each a name of its own", kind.Name())
		}
		named[kind.Name()] = true
	}
	return nil
}

// CommandTerms describes the game's kinds of command. The machines of a match must have
// equal ones. It is empty for a game with none.
func (g Game[S, I, E]) CommandTerms() (terms string) {
	if g.PlayerSetup != nil {
		terms = " setup"
	}
	for _, kind := range g.CommandKinds() {
		if kind != nil { // Check reports it
			terms += fmt.Sprintf(" %q %d", kind.Name(), kind.fingerprint())
		}
	}
	return terms
}
