// Package lobby brings players together and connects them over WebRTC, on the
// desktop and in browsers.
//
// One player calls [Create] and passes on the [Room.Code] or the
// [Room.Invitation]; the others call [Join] or [Watch]. Strangers meet through
// [List] or [Find]. Then everyone calls [Room.Wait], which returns what netplay
// needs to run the match. A private room's match does not pass through the server,
// and goes on without it. A match between strangers has a referee on the server, and its
// players do not learn each other's addresses. After [Room.Finish], the room can play another.
//
// [EnterWorld] connects to a world that the server runs, and [JoinWorld] to one that a player does.
package lobby

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/retick/retick/netplay/internal/nfkc"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// The most code points in a player's name, and in a chat message.
const (
	MaxNameLength = 24
	MaxChatLength = 200
)

// Options describe this machine. Server and Game are required.
type Options struct {
	// Server is the server's address, in any form that [ParseServer] takes.
	// An invitation link overrides it.
	Server string
	// Page is the address of the game's page for browsers, to which invitations lead.
	// Empty means that the server has it.
	Page string
	// Game and Version are those of the [sim.Game]. Rooms and queues admit only
	// their own.
	Game, Version string
	// Name is shown to the others. It is cut to MaxNameLength, and loses its
	// control characters. The second Alex in a room is shown as "Alex 2".
	Name string
	// Profile is who this player is to the server, for ratings.
	Profile Profile
	// Account, unless nil, takes the place of Profile at the studio's own server.
	Account *Account
	// Passphrase, unless blank, locks a room that this machine creates, and opens one that it joins or
	// watches. Letter case and the spaces between words do not matter. The server gets only a hash.
	Passphrase string
	// Staging makes the match wait until this player calls [Room.SetReady].
	// Without it a player is ready on entering, and whenever it calls [Room.Wait].
	Staging bool
	// LocalPlayers is how many people share this machine. 0 means 1.
	LocalPlayers int
	// Direct lets this player link straight to a stranger who has chosen the same, which
	// shortens rollbacks and shows each the other's IP address. Otherwise a match from a
	// queue or a public room passes only through the server.
	Direct bool
	// Loopback keeps WebRTC on 127.0.0.1, with mDNS off. A server that runs
	// on loopback turns it on for all its clients.
	Loopback bool
	// Timeout bounds the wait to reach the server. 0 means 8 s. The wait for its
	// answer is twice as long, and for a link to another player three times.
	Timeout time.Duration
	// Log gets a line for each connection that opens or breaks. Nil discards them.
	Log *slog.Logger
}

// RoomSpec describes a match to be played. Seats is required.
type RoomSpec struct {
	// Seats is the match's number of seats, from 1 to 8.
	Seats int
	// Players is how many of the seats, from seat 0, are for people. The rest
	// belong to no machine, and are the game's to play. 0 means all.
	Players int
	// Team holds the players' seats that play against the rest, for a queue to
	// balance. 0 means that each plays alone.
	Team sim.SeatSet
	// Options is the game's own text, such as a mode's name.
	Options string
	// LateJoin lets a newcomer into the running match, in a place that is
	// vacant or was given up.
	LateJoin bool
	// Public puts the room in the [List]. From then on its matches have a referee.
	Public bool
	// Referee gives a private room's matches one too. The players still link with each other.
	Referee bool
	// SaveID, unless zero, has the room's next match start from a save, and is cleared when that
	// starts. Give the save's Seats and Options too. The machine that has it sets
	// [netplay.Config.Save]. A queue ignores it, and a room with a referee refuses it.
	SaveID replay.SaveID
}

func (s RoomSpec) wire() *wire.Spec {
	s.Players = cmp.Or(s.Players, s.Seats)
	return new(wire.Spec(s))
}

// Queue names a way to be matched with strangers.
type Queue struct {
	// Name is the game's own, such as "1v1". Players are matched by their rating
	// in the ranked queue of that name, if the server has one.
	Name string
	// Ranked plays for that rating. It needs a Profile, and a server that can
	// re-simulate this version of the game.
	Ranked bool
	// Party, unless zero, puts this player in one team with friends.
	Party Party
}

// Create opens a room and takes its first seats. Here and in the other ways to
// enter a room, ctx bounds only the call.
func Create(ctx context.Context, opts Options, spec RoomSpec) (*Room, error) {
	return enter(ctx, opts, wire.Hello{Action: wire.Create, Spec: spec.wire()})
}

// Find measures the round trip to each of the service's nodes, enters a queue, and returns.
// [Room.Wait] returns when there is a
// match, and [Room.Leave] gives up. Until then the room's code and token may
// change. A casual queue matches those who ask for the same spec. A ranked one
// ignores it, and plays what the server says.
func Find(ctx context.Context, opts Options, queue Queue, spec RoomSpec) (*Room, error) {
	return enter(ctx, opts, wire.Hello{Action: wire.Find, Queue: queue.Name, Ranked: queue.Ranked, Party: wire.Party(queue.Party), Spec: spec.wire()})
}

// Join takes seats in the room that a code or an invitation link names. If the room
// holds seats for opts.Profile, whose process has gone, it takes those back as [Resume] does.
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
	if err := opts.complete(&hello); err != nil {
		return nil, err
	}
	if hello.Action == wire.Find {
		hello.RoundTrips, err = survey(ctx, opts, hello)
	}
	if err != nil {
		return nil, err
	}
	sock, welcome, err := dial(ctx, opts, opts.Server, hello, wire.TypeWelcome)
	if err != nil {
		return nil, err
	}
	return newRoom(&connection{opts: opts, hello: hello}, sock, welcome), nil
}

// complete fills in the defaults, and this machine's part of a hello.
func (o *Options) complete(h *wire.Hello) (err error) {
	o.Timeout = cmp.Or(o.Timeout, 8*time.Second)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if o.Server, err = ParseServer(o.Server); err != nil {
		return err
	}
	if o.Account, err = o.Account.at(o.Server, o.Log); err != nil {
		return err
	}
	if o.Page != "" {
		if o.Page, err = parsePage(o.Page); err != nil {
			return err
		}
	}
	h.Version, h.Process, h.Game, h.GameVersion = wire.Version, rand.Text(), o.Game, o.Version
	h.Name, h.Seats, h.Ready = wire.CleanName(o.Name), cmp.Or(o.LocalPlayers, 1), !o.Staging
	h.Refereed, h.Direct = true, o.Direct
	if o.Profile != (Profile{}) {
		h.Profile = o.Profile.token(o.Server)
	}
	if h.Action == wire.Create || h.Action == wire.Join || h.Action == wire.Watch {
		h.Passphrase = digestPassphrase(o.Passphrase)
	}
	if h.Ranked || h.Hosted || h.Action == wire.World {
		askToPersist()
	}
	checked := *h
	if o.Account != nil {
		checked.Account = "to come"
	}
	return checked.Check()
}

// digestPassphrase gives the same for all the ways to type one, and "" for a blank one.
func digestPassphrase(typed string) string {
	words := strings.Join(strings.Fields(strings.ToLower(nfkc.String(typed))), " ")
	if words == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte("retick-passphrase:"+words)))
}
