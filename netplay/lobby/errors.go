package lobby

import (
	"errors"
	"fmt"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// The ways that a room or a world can fail. Test for them with [errors.Is]. Each
// message is fit to show to a player.
var (
	ErrBadAddress   = errors.New("that is not a server's address: type one like example.com or 192.168.1.5:8080")
	ErrUnreachable  = errors.New("cannot reach the server")
	ErrVersion      = errors.New("the server and this game are of different versions: update the older one")
	ErrNoRoom       = errors.New("no room has that code: check it, or ask for a new one")
	ErrWrongGame    = errors.New("that room is for another game")
	ErrWrongVersion = errors.New("that is for another version of the game: update the older one")
	ErrNameTaken    = errors.New("someone in that room has your name: choose another")
	ErrKicked       = errors.New("the host removed you from that room")
	ErrNotRanked    = errors.New("this server has no such ranked queue")
	ErrNoWorld      = errors.New("this server does not host that world")
	ErrBadHero      = errors.New("the world cannot take that hero")
	ErrQueued       = errors.New("this profile is already waiting for a ranked match in another window")
	ErrNotReady     = errors.New("not every player is ready")
	ErrTooSoon      = errors.New("wait a moment before you send another")
	ErrFull         = errors.New("that room is full")
	ErrStarted      = errors.New("that match has started and takes no more players")
	ErrBadToken     = errors.New("your place in that room is gone")
	ErrRateLimit    = errors.New("too many tries: wait a minute and try again")
	ErrBusy         = errors.New("the server is full: try again later")
	ErrNotHost      = errors.New("only the room's host can do that")
	ErrReplaced     = errors.New("your place was taken over by another window")
	ErrNoRoute      = errors.New("cannot connect to the other players: they may be gone, the network may be down, or a firewall may block UDP")
	ErrAlone        = errors.New("everyone else has left that match")
	ErrNoSave       = errors.New("a room that has been open to strangers cannot start from a save: make a new private one")
	ErrClosed       = errors.New("the room is closed")
)

// ErrBlocked is the kind of [ErrUnreachable] in which a browser's own rules are the cause.
var ErrBlocked = fmt.Errorf("%w, because the browser blocks it", ErrUnreachable)

// wrongFloats is the kind of [ErrWrongVersion] that no update mends.
type wrongFloats struct{}

func (wrongFloats) Error() string {
	return "this build computes floats differently from the other side's: both must be made with retick build"
}

func (wrongFloats) Unwrap() error { return ErrWrongVersion }

// errNoReferee is ErrNoRoute in words that fit a refereed match. The %.0w wraps it and prints nothing.
var errNoReferee = fmt.Errorf("cannot connect to the match on the server: the network may be down, or a firewall may block WebRTC%.0w", ErrNoRoute)

// ErrNotKept comes with a profile that will be lost when the process ends.
var ErrNotKept = errors.New("cannot keep the profile")

var refusals = map[wire.Refusal]error{
	wire.BadVersion:   ErrVersion,
	wire.BadToken:     ErrBadToken,
	wire.NoRoom:       ErrNoRoom,
	wire.WrongGame:    ErrWrongGame,
	wire.Full:         ErrFull,
	wire.Started:      ErrStarted,
	wire.RateLimit:    ErrRateLimit,
	wire.Busy:         ErrBusy,
	wire.Replaced:     ErrReplaced,
	wire.Closed:       ErrClosed,
	wire.WrongVersion: ErrWrongVersion,
	wire.WrongFloats:  wrongFloats{},
	wire.NameTaken:    ErrNameTaken,
	wire.Kicked:       ErrKicked,
	wire.NotRanked:    ErrNotRanked,
	wire.NoWorld:      ErrNoWorld,
	wire.BadHero:      ErrBadHero,
	wire.Queued:       ErrQueued,
	wire.NotHost:      ErrNotHost,
	wire.NotReady:     ErrNotReady,
	wire.NoSave:       ErrNoSave,
	wire.TooSoon:      ErrTooSoon,
	wire.Unavailable:  fmt.Errorf("%w: it has lost its store, so try again soon", ErrUnreachable),
}

func refused(reason wire.Refusal) error {
	if err, ok := refusals[reason]; ok {
		return err
	}
	return fmt.Errorf("the server refused with %q", string(reason))
}
