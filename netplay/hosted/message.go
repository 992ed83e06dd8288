// Package hosted runs a world in a player's own process, for up to eight.
//
// A [Host] runs one [world.Line], and keeps only the world's own save. Each [Guest] brings
// its hero's save, and stores every later one, so a hero can go from host to host.
//
// Neither reads a clock, opens a socket or touches a file. Package worldsession does all that
// for a game. docs/hosted-worlds.md is the guide.
package hosted

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/world"
)

const (
	// MaxPlayers counts the host's own player too.
	MaxPlayers = 8
	// MaxSaveSize is the most bytes of a hero's save. It leaves room in a packet for the rest.
	MaxSaveSize = netplay.MaxPacketSize - 2<<10
	// MaxWorldSize is the most bytes of a world's save.
	MaxWorldSize = 16 << 20
)

// The ways in which a host ends a visit. Each message is fit to show to a player.
var (
	ErrHostLeft = errors.New("the host has closed the world")
	ErrFull     = errors.New("that world is full")
	ErrBadHero  = errors.New("the host cannot take that hero")
)

// kind is a packet's first byte. Four bytes that name the visit follow it. A link may
// outlast a visit, and what is left of one must not be taken for the next.
type kind uint8

const (
	kindPlay   kind = iota // a packet of package world
	kindEnter              // guest: an Entry
	kindSave               // host: a save's number, and the save
	kindStored             // guest: a save's number
	kindEnd                // host: a reason, and its details as text
)

const headerSize = 5

func begin(buf []byte, k kind, visit uint32) []byte {
	return binary.BigEndian.AppendUint32(append(buf[:0], byte(k)), visit)
}

func open(packet []byte) (k kind, visit uint32, body []byte, ok bool) {
	if len(packet) <= headerSize {
		return 0, 0, nil, false
	}
	return kind(packet[0]), binary.BigEndian.Uint32(packet[1:]), packet[headerSize:], true
}

// Entry is what a guest asks to enter with.
type Entry struct {
	// Game and Version are those of the [world.Game].
	Game, Version string
	Name          string
	// Options and Saved go to [world.Rules.Join].
	Options string
	Saved   []byte
}

func (e *Entry) texts() [4]*string { return [...]*string{&e.Game, &e.Version, &e.Name, &e.Options} }

func (e *Entry) append(packet []byte) []byte {
	for _, field := range e.texts() {
		packet = append(binary.BigEndian.AppendUint16(packet, uint16(len(*field))), *field...)
	}
	return append(packet, e.Saved...)
}

func (e *Entry) decode(body []byte) bool {
	for _, field := range e.texts() {
		if len(body) < 2 {
			return false
		}
		end := 2 + int(binary.BigEndian.Uint16(body))
		if end > len(body) {
			return false
		}
		*field, body = string(body[2:end]), body[end:]
	}
	if len(body) > 0 { // the rules get nil for a newcomer
		e.Saved = body
	}
	return true
}

// reason is why a visit has ended.
type reason uint8

const (
	hostLeft reason = iota
	full
	badHero
	wrongGame
	unheard
)

// endError returns the error for the body of a kindEnd.
func endError(body []byte) error {
	errs := [...]error{hostLeft: ErrHostLeft, full: ErrFull, badHero: ErrBadHero, wrongGame: world.ErrWrongGame, unheard: world.ErrSilent}
	err := ErrHostLeft
	if int(body[0]) < len(errs) {
		err = errs[body[0]]
	}
	if detail := text.Clean(string(body[1:]), text.MaxChat); detail != "" {
		return fmt.Errorf("%w: %s", err, detail)
	}
	return err
}
