// Package lobby brings players together by a room's code and connects them over
// WebRTC, on the desktop and in browsers.
//
// One player calls [Create] and passes on the [Room.Code] or the
// [Room.Invitation]; the others call [Join] or [Watch]. Then everyone calls
// [Room.Wait], which returns what netplay needs to run the match. The match
// itself does not pass through the server, and goes on without it.
package lobby

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// MaxNameLength is the most code points of a player's name.
const MaxNameLength = wire.MaxNameLength

// Options describe this machine. Server and Game are required.
type Options struct {
	// Server is the server's address, in any form that [ParseServer] takes.
	// An invitation link overrides it.
	Server string
	// Game is the game's name. A room admits only its own game.
	Game string
	// Name is shown to the others. It is cut to MaxNameLength, and loses its
	// control characters.
	Name string
	// LocalPlayers is how many people share this machine. 0 means 1.
	LocalPlayers int
	// Loopback keeps WebRTC on 127.0.0.1, with mDNS off. A server that runs
	// on loopback turns it on for all its clients.
	Loopback bool
	// Timeout bounds the wait for the server's answer. 0 means 8 s. The wait
	// for a link to another player is three times as long.
	Timeout time.Duration
	// Log hears of connections that open and break. Nil discards.
	Log *slog.Logger
}

// RoomSpec describes a match to be played. Seats is required.
type RoomSpec struct {
	// Seats is the match's number of seats, from 1 to 8.
	Seats int
	// Players is how many of the seats, from seat 0, are for people. The rest
	// belong to no machine, and are the game's to play. 0 means all.
	Players int
	// Options is the game's own text, such as a mode's name.
	Options string
	// LateJoin lets a newcomer into the running match, in a place that is
	// vacant or was given up.
	LateJoin bool
}

// Create opens a room and takes its first seats. Here and in the other ways to
// enter a room, ctx bounds only the call.
func Create(ctx context.Context, opts Options, spec RoomSpec) (*Room, error) {
	spec.Players = cmp.Or(spec.Players, spec.Seats)
	return enter(ctx, opts, wire.Hello{Action: wire.Create, Spec: new(wire.Spec(spec))})
}

// Join takes seats in the room that a code or an invitation link names.
func Join(ctx context.Context, opts Options, code string) (*Room, error) {
	return enterByCode(ctx, opts, wire.Join, code)
}

// Watch enters a room as a spectator, before or during its match.
func Watch(ctx context.Context, opts Options, code string) (*Room, error) {
	return enterByCode(ctx, opts, wire.Watch, code)
}

// Resume takes back the place of an earlier process, by its [Room.Token]. If
// that process still runs, its room ends with [ErrReplaced].
func Resume(ctx context.Context, opts Options, token string) (*Room, error) {
	if len(token) != wire.TokenLength {
		return nil, ErrBadToken
	}
	return enter(ctx, opts, wire.Hello{Action: wire.Resume, Token: token})
}

func enterByCode(ctx context.Context, opts Options, action wire.Action, text string) (*Room, error) {
	server, code, err := ParseInvitation(text)
	if err != nil {
		return nil, err
	}
	opts.Server = cmp.Or(server, opts.Server)
	return enter(ctx, opts, wire.Hello{Action: action, Code: code})
}

func enter(ctx context.Context, opts Options, hello wire.Hello) (_ *Room, err error) {
	opts.Timeout = cmp.Or(opts.Timeout, 8*time.Second)
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	if opts.Server, err = ParseServer(opts.Server); err != nil {
		return nil, err
	}
	hello.Version, hello.Process = wire.Version, rand.Text()
	hello.Game, hello.Name, hello.Seats = opts.Game, wire.CleanName(opts.Name), cmp.Or(opts.LocalPlayers, 1)
	if err := hello.Check(); err != nil {
		return nil, err
	}
	sock, welcome, err := dial(ctx, opts, hello)
	if err != nil {
		return nil, err
	}
	return newRoom(opts, hello.Process, sock, welcome), nil
}
