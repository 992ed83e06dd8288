package session

import (
	"context"
	"log/slog"
	"slices"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
)

// Finder is a way to find the other players, and is a session's only way to the network. The default one
// enters a room at [Launch.Server]. Package serverless makes one of any [netplay.Transport], so few games
// write their own.
type Finder interface {
	// Enter takes a place among the players. Here and in Next, ctx bounds only the call.
	Enter(ctx context.Context, r Request) (Place, error)
}

// Request is what a session asks of its [Finder].
type Request struct {
	// Game and Version are those of the [sim.Game].
	Game, Version string
	// Launch has the player's Name and LocalPlayers, and the Entry, whose text is the finder's to read.
	Launch Launch
	// Spec is the match to offer, if this machine is the one that decides.
	Spec lobby.RoomSpec
	Log  *slog.Logger
}

// Place is one machine's place among some players, for a series of matches. One goroutine calls Next, Follow and
// Finish for each match, and Leave at the end. Any goroutine may call the rest, which must not block.
//
// It may also be a [Reporter].
type Place interface {
	// Next waits for a match, and returns its Setup, Machines, Self, Attempt and Transport. An error
	// ends the session, but after [lobby.ErrAlone] it calls Finish and waits for another match.
	Next(ctx context.Context) (netplay.Config, error)
	// Follow is told how the match stands, many times a second.
	Follow(netplay.Status)
	// Finish comes back from the match, and reports whether another can follow.
	Finish() (more bool)
	// Leave ends the stay. The reason is nil after [Session.Leave], or if no match is to come. Whatever takes
	// long goes on in the background, and then closes the channel.
	Leave(reason error) (gone <-chan struct{})

	// Wake receives a value after a packet has come, or the PlaceView has changed. Only the session reads it.
	Wake() <-chan struct{}
	// Err returns why the place is lost, which ends the session, or nil.
	Err() error
	// Read writes over a PlaceView, and may use its slices again. It is called in every frame.
	Read(*PlaceView)
}

// PlaceView is what a [Place] gives the [View], whose fields of these names it fills. The session leaves a match
// once Roster.Self.InMatch is false, and takes the names in its replay from Roster.Members.
type PlaceView struct {
	Server, Code, Invitation string
	Roster                   lobby.Roster
	Resumed, Abandoned       bool
}

func rosterOf(p Place) lobby.Roster {
	var placeView PlaceView
	p.Read(&placeView)
	return placeView.Roster
}

// awaitRoster waits until the roster is as wanted.
func awaitRoster(ctx context.Context, p Place, wanted func(lobby.Roster) bool) error {
	for !wanted(rosterOf(p)) {
		if err := p.Err(); err != nil {
			return err
		}
		select {
		case <-p.Wake():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// backInRoom reports whether this machine is in no match, as far as the server knows too.
// A match that is still on with no player in it has yet to hear that this one is back,
// and would refuse a guest. A ranked one stays on until it is rated.
func backInRoom(roster *lobby.Roster) bool {
	playing := func(m lobby.Member) bool { return m.Seats != 0 && m.InMatch }
	unheard := roster.Started && roster.Online && !roster.Ranked && !slices.ContainsFunc(roster.Members, playing)
	return !roster.Self.InMatch && !unheard
}
