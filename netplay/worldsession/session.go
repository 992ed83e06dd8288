// Package worldsession is a player's visit to a world, with no window: to one that a server runs
// ([Enter]), that another player hosts ([Join]), or that this process does (Host, which a
// browser lacks). Package ebitenrun has the same for a game that it runs.
package worldsession

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim"
)

const (
	// Between frames a world is stepped so often, which keeps its inputs even.
	stepEvery = 8 * time.Millisecond
	// lastSaveWait is how long a session that has been left waits for its last save.
	lastSaveWait = 3 * time.Second
)

// Session is a visit to a world. Its methods are for the game's Update, and none
// of them waits for the network. After a drop it reconnects by itself to the same hero.
// A panic in the game's code is logged, and ends the session with a [*sim.PanicError].
type Session[H any, I, L comparable] struct {
	game  world.Game[H, I, L]
	input func() I
	place place
	leave context.CancelFunc
	ended chan struct{}

	// Only the game's goroutine touches these.
	view    View[H, L]
	picture world.View[H, L]

	mu        sync.Mutex
	stage     session.Stage
	err       error
	saved     bool
	visits    int
	switches  world.Switches
	client    *world.Client[H, I, L] // nil while there is no connection
	link      link
	clientErr error
	frameAt   time.Time
}

// place is where a world runs, and where its hero is kept. Only rooms is called by the game's goroutine.
type place interface {
	// connect returns the first link, or the next after one has dropped and been closed.
	connect(ctx context.Context) (link, error)
	// close is given why the session ends. It may know a better reason.
	close(reason error) (saved bool, err error)
	rooms(list []Room) []Room
}

// link is one connection to the world.
type link interface {
	netplay.Transport
	Wake() <-chan struct{}
	Close()
	// update follows each of the client's. An error ends the connection.
	update(now time.Time) error
}

// start runs a session until ctx ends, it is left, or it fails.
func start[H any, I, L comparable](ctx context.Context, game world.Game[H, I, L], launch session.Launch, at place, input func() I) *Session[H, I, L] {
	ctx, cancel := context.WithCancel(ctx)
	s := &Session[H, I, L]{game: game, input: input, place: at, leave: cancel, ended: make(chan struct{})}
	s.view.Server, _ = lobby.ParseServer(launch.Address()) // entering reports the error
	_, byServer := at.(*serverPlace)
	s.view.Hosted = !byServer
	go func() {
		defer close(s.ended)
		defer cancel()
		saved, err := at.close(s.run(ctx, launch.Link))
		panics.Log(slog.Default(), err)
		if !panics.Is(err) && ctx.Err() != nil {
			slog.Info("left", "saved", saved, "reason", err)
			err = nil
		} else {
			slog.Warn("the session ended", "reason", err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stage, s.err, s.saved = session.Over, err, saved
	}()
	return s
}

// Update brings the world up to now, and returns what to draw. Call it once in each of
// the game's Updates.
func (s *Session[H, I, L]) Update() *View[H, L] {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frameAt = time.Now()
	if live := s.step(); live != nil {
		old := s.picture
		s.picture, s.view.World = *live, &s.picture
		s.picture.Entities = append(old.Entities[:0], live.Entities...)
		s.picture.Members = append(old.Members[:0], live.Members...)
		s.picture.Chat = append(old.Chat[:0], live.Chat...)
		if s.stage != session.Running {
			s.stage = session.Running
			s.visits++
		}
	}
	s.view.Stage, s.view.Err, s.view.Saved, s.view.Visits = s.stage, s.err, s.saved, s.visits
	s.view.Rooms = s.place.rooms(s.view.Rooms[:0])
	return &s.view
}

// Say sends a line of chat. See [world.Client.Say].
func (s *Session[H, I, L]) Say(text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == nil {
		return errors.New("you are not connected to the world")
	}
	return s.client.Say(text)
}

// SetSwitches takes effect at any stage, and outlasts a reconnection.
func (s *Session[H, I, L]) SetSwitches(switches world.Switches) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.switches = switches
	if s.client != nil {
		s.client.SetSwitches(switches)
	}
}

// Leave saves the hero and takes it out, closes a world that it hosts, or cancels the wait to enter. That happens in
// the background, so the game may drop the session at once, or go on calling Update
// until it is Over to learn [View.Saved].
func (s *Session[H, I, L]) Leave() { s.leave() }

// Wait blocks until the session is Over, and has stored and closed all that it had open.
func (s *Session[H, I, L]) Wait() { <-s.ended }

// step returns the client's view, if it has one and no error. It needs s.mu.
func (s *Session[H, I, L]) step() *world.View[H, L] {
	if s.client == nil || s.clientErr != nil {
		return nil
	}
	defer sim.CatchPanic(&s.clientErr)
	now := time.Now()
	s.clientErr = s.client.Update(now)
	if s.clientErr == nil {
		s.clientErr = s.link.update(now)
	}
	if s.clientErr != nil {
		return nil
	}
	return s.client.View()
}

// onInput is called with s.mu held.
func (s *Session[H, I, L]) onInput() (neutral I) {
	if s.input == nil || !page.Seen(s.frameAt) {
		return neutral
	}
	return s.input()
}

// run returns when the session is left, or fails.
func (s *Session[H, I, L]) run(ctx context.Context, quality netsim.Link) (err error) {
	defer sim.CatchPanic(&err)
	// A fault in the game itself would otherwise pass for a server of another version.
	if _, err := world.NewClient(s.game, new(lobby.WorldLink), s.onInput); err != nil {
		return err
	}
	for {
		link, err := s.place.connect(ctx)
		if err != nil {
			return err
		}
		err = s.play(ctx, link, quality)
		// A server removes its heroes when it stops, and may soon be back.
		dropped := ctx.Err() == nil && (errors.Is(err, world.ErrSilent) || errors.Is(err, world.ErrRemoved))
		s.mu.Lock()
		s.client = nil
		if dropped && s.stage == session.Running {
			s.stage = session.Linking
		}
		s.mu.Unlock()
		link.Close()
		if !dropped {
			return err
		}
		slog.Info("lost the world", "reason", err)
	}
}

// play steps one connection between frames, and without them, until it ends. A hidden
// tab's timers are throttled but its packets are not, so each of those is a step too.
func (s *Session[H, I, L]) play(ctx context.Context, link link, quality netsim.Link) error {
	client, err := world.NewClient(s.game, netsim.WrapBoth(link, quality, rand.Uint64()), s.onInput)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	client.SetSwitches(s.switches)
	s.client, s.link, s.clientErr = client, link, nil
	var leftAt time.Time
	for steps := time.Tick(stepEvery); s.clientErr == nil; s.step() {
		if ctx.Err() != nil && leftAt.IsZero() {
			leftAt = time.Now()
			client.Leave()
		} else if ctx.Err() != nil && time.Since(leftAt) > lastSaveWait {
			return ctx.Err()
		}
		s.mu.Unlock()
		select {
		case <-steps:
		case <-link.Wake():
		}
		s.mu.Lock()
	}
	return s.clientErr
}
