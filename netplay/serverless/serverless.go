// Package serverless plays a session over any [netplay.Transport], with no server.
//
// A game says only who the machines are and how to reach them, as a Steam lobby or a list of addresses
// does. The machines then do among themselves what a room would: they share the players' names, agree
// on each match's seats and seed, start rematches, and number a restarted process so that it rejoins.
//
// A match starts when every machine is there. There are no spectators, chat or referee.
package serverless

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

// Links is how one machine reaches the others. Transport and Machines are required.
type Links struct {
	// Transport need not be safe for concurrent use. Its links may come up later, and must come
	// up again for a machine that restarts.
	Transport netplay.Transport
	// Machines counts them, from 1 to 8, and Self is this one, from 0. A process that restarts must have the
	// same number. Machine 0 decides what is played, and has the first seats.
	Machines int
	Self     netplay.PeerID
	// Wake receives a value when a packet arrives. If it is nil, packets wait for the next tick.
	Wake <-chan struct{}
	// Close, unless nil, is called when the session has done with the transport.
	Close func()
	// Code and Invitation are shown to the player, to pass on to the others.
	Code, Invitation string
}

// Finder returns a finder for [session.Launch]. It calls connect for each session, once the last
// one's links are closed, so connect may bind a port. connect may wait, as for a lobby to fill, until ctx ends.
func Finder(connect func(ctx context.Context, r session.Request) (Links, error)) session.Finder {
	return &finder{connect, make(chan struct{}, 1)}
}

type finder struct {
	connect func(context.Context, session.Request) (Links, error)
	busy    chan struct{} // holds a value while a session has links
}

func (f *finder) Enter(ctx context.Context, r session.Request) (_ session.Place, err error) {
	if err := checkRequest(&r); err != nil {
		return nil, err
	}
	select {
	case f.busy <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var links Links
	entered := false
	release := func() {
		if links.Close != nil {
			links.Close()
		}
		<-f.busy
	}
	defer func() {
		if !entered { // also after a panic
			release()
		}
	}()
	made, err := f.connect(ctx, r)
	if err != nil {
		return nil, err
	}
	links = made
	switch {
	case links.Transport == nil:
		return nil, errors.New("Links.Transport is nil")
	case links.Machines < 1 || links.Machines > r.Spec.Players && links.Self == 0 || links.Machines > sim.MaxSeats:
		return nil, fmt.Errorf("there are %d machines, and the match is for 1 to %d players", links.Machines, r.Spec.Players)
	case int(links.Self) >= links.Machines:
		return nil, fmt.Errorf("there is no machine %d among %d: number them from 0", links.Self, links.Machines)
	case links.Self != 0 && r.Launch.Save != nil:
		return nil, errors.New("only machine 0 can go on with a saved match")
	}
	entered = true
	return newPlace(links, r, release), nil
}

// checkRequest also fills in its defaults.
func checkRequest(r *session.Request) error {
	spec, launch := &r.Spec, &r.Launch
	spec.Players, launch.LocalPlayers = cmp.Or(spec.Players, spec.Seats), cmp.Or(launch.LocalPlayers, 1)
	switch {
	case launch.Entry.Way == session.Watch || launch.Entry.Way == session.Ranked || spec.Referee:
		return errors.New("watching, ranked play and a referee need a server, and this game has none")
	case launch.Staging:
		return errors.New("Launch.Staging needs a room to be ready in: use Session.SitOut")
	case spec.Seats < 1 || spec.Seats > sim.MaxSeats || spec.Players < 1 || spec.Players > spec.Seats:
		return fmt.Errorf("a match of %d seats and %d players is out of range: give it 1 to %d seats, and no more players", spec.Seats, spec.Players, sim.MaxSeats)
	case len(spec.Options) > sim.MaxOptionsSize:
		return fmt.Errorf("the options have %d bytes: the most is %d", len(spec.Options), sim.MaxOptionsSize)
	case launch.LocalPlayers < 1 || launch.LocalPlayers > sim.MaxSeats:
		return fmt.Errorf("Launch.LocalPlayers is %d: give 1 to %d", launch.LocalPlayers, sim.MaxSeats)
	}
	return nil
}
