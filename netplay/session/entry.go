package session

import (
	"context"
	"errors"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session/internal/ticket"
)

// Entry says where a session goes. The zero value creates a room.
type Entry struct {
	Way  Way
	Text string
	// Passphrase locks the room that is created, or opens the one that is joined or watched.
	Passphrase string
}

// Way is a way into a match, and says what an [Entry]'s Text is.
type Way uint8

const (
	// Create opens a room. Any text is the game's own, such as a mode, from which the
	// game makes the [lobby.RoomSpec].
	Create Way = iota
	// Join takes seats in the room of a code or an invitation link.
	Join
	// Watch enters such a room as a spectator.
	Watch
	// Queue finds strangers in the [lobby.Queue] of that name.
	Queue
	// Ranked plays that queue for a rating.
	Ranked
	// Replay enters no room. The game gives the text to [NamedFile], and that to [NewPlayback].
	Replay
)

func (e Entry) enter(ctx context.Context, opts lobby.Options, spec lobby.RoomSpec, party lobby.Party) (*lobby.Room, error) {
	opts.Passphrase = e.Passphrase
	switch e.Way {
	case Create:
		return lobby.Create(ctx, opts, spec)
	case Join:
		return lobby.Join(ctx, opts, e.Text)
	case Watch:
		return lobby.Watch(ctx, opts, e.Text)
	case Queue, Ranked:
		if e.Text == "" {
			return nil, errors.New("a queue needs a name: give one with --queue")
		}
		return lobby.Find(ctx, opts, lobby.Queue{Name: e.Text, Ranked: e.Way == Ranked, Party: party}, spec)
	}
	return nil, errors.New("a replay is no room: open it with session.NewPlayback")
}

// code returns the code or the invitation, if the entry names a room.
func (e Entry) code() string {
	if e.Way == Join || e.Way == Watch {
		return e.Text
	}
	return ""
}

func (e Entry) role() ticket.Role {
	return map[Way]ticket.Role{Create: ticket.Creator, Join: ticket.Guest, Watch: ticket.Spectator, Queue: ticket.Matched, Ranked: ticket.Matched}[e.Way]
}
