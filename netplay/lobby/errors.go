package lobby

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// The ways that a room or a world can fail. Test for them with [errors.Is]. Each
// message is fit to show to a player.
var (
	ErrBadAddress   = errors.New("that is not a server's address: type one like example.com or 192.168.1.5:8080")
	ErrUnreachable  = errors.New("cannot reach the server")
	ErrVersion      = errors.New("the server is older than this game: try again once it has been updated")
	ErrNoRoom       = errors.New("no room has that code: check it, or ask for a new one")
	ErrWrongGame    = errors.New("that room is for another game")
	ErrWrongVersion = errors.New("that is for another build of the game: both sides need the same one")
	ErrNoGame       = errors.New("this server is for another game")
	ErrNoAccount    = errors.New("this server takes only players who have signed in")
	ErrBadAccount   = errors.New("the server does not accept your sign-in: sign in again")
	ErrBanned       = errors.New("you are banned from this server")
	ErrCannotLink   = errors.New("that account already has progress of its own, or another account has this profile's")
	ErrBadParty     = errors.New("that party does not fit in one team of that queue")
	ErrLocked       = errors.New("that room needs a passphrase")
	ErrHosted       = errors.New("that code is for a world that a player hosts")
	ErrKicked       = errors.New("the host removed you from that room")
	ErrNotRanked    = errors.New("this server has no such ranked queue")
	ErrNoWorld      = errors.New("this server does not host that world")
	ErrBadHero      = errors.New("the world cannot take that hero")
	ErrQueued       = errors.New("this profile is already in a ranked queue or match, in another window")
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

// ErrWrongPassphrase is the kind of [ErrLocked] in which one was given.
var ErrWrongPassphrase = fmt.Errorf("%w, and that is not it", ErrLocked)

// ErrBlocked is the kind of [ErrUnreachable] in which a browser's own rules are the cause.
var ErrBlocked = fmt.Errorf("%w, because the browser blocks it", ErrUnreachable)

// OutdatedError is the kind of [ErrWrongVersion] in which this machine's game is the older side.
type OutdatedError struct {
	// Link is the server's http or https address for an update. It may be empty.
	Link string
}

func (e OutdatedError) Error() string {
	if e.Link == "" {
		return "your game is out of date: update it"
	}
	return "your game is out of date: update it at " + e.Link
}

func (OutdatedError) Unwrap() error { return ErrWrongVersion }

// ErrOtherOutdated is the kind of [ErrWrongVersion] in which the room or the server is the older side.
var ErrOtherOutdated = fmt.Errorf("your game is newer than the other side's, which must update%.0w", ErrWrongVersion)

// wrongFloats is the kind of [ErrWrongVersion] that no update mends.
type wrongFloats struct{}

func (wrongFloats) Error() string {
	return "this build computes floats differently from the other side's: both must be made with retick build"
}

func (wrongFloats) Unwrap() error { return ErrWrongVersion }

// errNoReferee is ErrNoRoute in words that fit a refereed match. The %.0w wraps it and prints nothing.
var errNoReferee = fmt.Errorf("cannot connect to the match on the server: the network may be down, or a firewall may block WebRTC%.0w", ErrNoRoute)

// errDraining is the kind of ErrBusy that an update causes.
var errDraining = fmt.Errorf("the server is about to restart, and starts no new matches: try again in a few minutes%.0w", ErrBusy)

// ErrNotKept comes with a profile that will be lost when the process ends.
var ErrNotKept = errors.New("cannot keep the profile")

var refusals = map[wire.Refusal]error{
	wire.BadVersion:      ErrVersion,
	wire.BadToken:        ErrBadToken,
	wire.NoRoom:          ErrNoRoom,
	wire.WrongGame:       ErrWrongGame,
	wire.Full:            ErrFull,
	wire.Started:         ErrStarted,
	wire.RateLimit:       ErrRateLimit,
	wire.Draining:        errDraining,
	wire.Busy:            ErrBusy,
	wire.Replaced:        ErrReplaced,
	wire.Closed:          ErrClosed,
	wire.WrongVersion:    ErrWrongVersion,
	wire.WrongFloats:     wrongFloats{},
	wire.OtherOutdated:   ErrOtherOutdated,
	wire.NoGame:          ErrNoGame,
	wire.NoAccount:       ErrNoAccount,
	wire.BadAccount:      ErrBadAccount,
	wire.Banned:          ErrBanned,
	wire.CannotLink:      ErrCannotLink,
	wire.BadParty:        ErrBadParty,
	wire.Locked:          ErrLocked,
	wire.WrongPassphrase: ErrWrongPassphrase,
	wire.Hosted:          ErrHosted,
	wire.Kicked:          ErrKicked,
	wire.NotRanked:       ErrNotRanked,
	wire.NoWorld:         ErrNoWorld,
	wire.BadHero:         ErrBadHero,
	wire.Queued:          ErrQueued,
	wire.NotHost:         ErrNotHost,
	wire.NotReady:        ErrNotReady,
	wire.NoSave:          ErrNoSave,
	wire.NotLinked:       errNoReferee,
	wire.TooSoon:         ErrTooSoon,
	wire.Unavailable:     fmt.Errorf("%w: it cannot answer just now, so try again soon", ErrUnreachable),
}

// refused returns the error of a message that ends a socket, or turns a request down.
func refused(m wire.Message) error {
	err, known := refusals[m.Error]
	switch {
	case m.Error == wire.Outdated:
		return OutdatedError{webLink(m.Detail)}
	case m.Error == wire.Banned:
		return banned(m.Detail)
	case !known:
		err = fmt.Errorf("the server refused with %q", string(m.Error))
	}
	if m.Detail != "" {
		return fmt.Errorf("%w: %s", err, text.Clean(m.Detail, text.MaxChat))
	}
	return err
}

// banned words a ban, with any end in the player's own time.
func banned(end string) error {
	until, err := time.Parse(time.RFC3339, end)
	if err != nil {
		return ErrBanned
	}
	return fmt.Errorf("you are banned from this server until %s%.0w", until.Local().Format("2006-01-02 15:04"), ErrBanned)
}

// webLink returns a server's link if it is safe to show and to open, and else "".
func webLink(link string) string {
	if !wire.ValidLink(link) {
		return ""
	}
	return link
}
