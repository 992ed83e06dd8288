package lobby

import (
	"context"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// Listing is a public room.
type Listing struct {
	Code string
	Host string // a name
	Spec RoomSpec
	// Open counts the seats that [Join] could take.
	Open, Spectators int
	// Started is true while a match runs, which [Watch] can see.
	Started bool
	// Ranked marks a ranked match, which can only be watched, 10 s behind its players.
	Ranked bool
	// Locked marks one that needs [Options.Passphrase].
	Locked bool
}

// List returns up to 50 of the public rooms and ranked matches for this version of the game: those
// with an open seat first, and of those the newest.
func List(ctx context.Context, opts Options) ([]Listing, error) {
	answer, err := ask(ctx, opts, wire.Hello{Action: wire.List})
	var rooms []Listing
	for _, l := range answer.Rooms {
		rooms = append(rooms, Listing{l.Code, l.Host, RoomSpec(l.Spec), l.Open, l.Spectators, l.Started, l.Ranked, l.Locked})
	}
	return rooms, err
}

// Standing is a profile's place in a ranked queue.
type Standing struct {
	// Rank counts from 1. It is 0 for a profile that has not played.
	Rank int
	// ID is a short text that tells apart two profiles of one Name, which is the last that each
	// used. Player is as in a [Member].
	ID, Player, Name string
	// Rating and Deviation are Glicko-2's. The lower the deviation, the surer the rating.
	Rating, Deviation   int
	Wins, Losses, Draws int
}

// Leaderboard returns the best 100 of a ranked queue, and the standing of
// opts.Profile.
func Leaderboard(ctx context.Context, opts Options, queue string) (top []Standing, self Standing, err error) {
	answer, err := ask(ctx, opts, wire.Hello{Action: wire.Leaderboard, Queue: queue})
	for _, s := range answer.Top {
		top = append(top, Standing(s))
	}
	if answer.Self != nil {
		self = Standing(*answer.Self)
	}
	return top, self, err
}

// PastMatch is a ranked match that has been rated.
type PastMatch struct {
	ID, Queue string
	Ended     time.Time
	Results   []Result
	// Replay is the address of its replay's file, or "" if the server has none.
	Replay string
}

// History returns this player's latest 50 ranked matches, of those that the server still keeps, newest first.
func History(ctx context.Context, opts Options) (matches []PastMatch, err error) {
	answer, err := ask(ctx, opts, wire.Hello{Action: wire.History})
	server, _ := ParseServer(opts.Server) // ask has checked it
	for _, m := range answer.Matches {
		match := PastMatch{ID: m.ID, Queue: m.Queue, Ended: m.Ended}
		for _, result := range m.Results {
			match.Results = append(match.Results, resultOf(result))
		}
		if m.Replay {
			match.Replay = server + "/" + wire.ReplayPath + m.ID
		}
		matches = append(matches, match)
	}
	return matches, err
}

// ask uses the WebSocket, and not the routes that give the same as JSON, so that
// a game for browsers need not link an HTTP client.
func ask(ctx context.Context, opts Options, hello wire.Hello) (wire.Answer, error) {
	if err := opts.complete(&hello); err != nil {
		return wire.Answer{}, err
	}
	sock, m, err := dial(ctx, opts, opts.Server, hello, wire.TypeAnswer)
	if err != nil {
		return wire.Answer{}, err
	}
	sock.close()
	return *m.Answer, nil
}
