package ebitenrun

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim"
)

const (
	// Between frames a world is stepped so often, which keeps its inputs even.
	worldStepEvery = 8 * time.Millisecond
	// lastSaveWait is how long a session that has been left waits for its last save.
	lastSaveWait = 3 * time.Second
)

// WorldSession is a visit to a world. Its methods are for the game's Update, and none
// of them waits for the network. After a drop it reconnects by itself to the same hero.
// A panic in the game's code is logged, and ends the session with a [*sim.PanicError].
type WorldSession[H any, I, L comparable] struct {
	game  world.Game[H, I, L]
	input func() I
	leave context.CancelFunc

	// Only the game's goroutine touches these.
	view    WorldView[H, L]
	picture world.View[H, L]

	mu        sync.Mutex
	stage     Stage
	err       error
	saved     bool
	visits    int
	switches  world.Switches
	client    *world.Client[H, I, L] // nil while there is no connection
	clientErr error
	frameAt   time.Time
}

// WorldView is a [WorldSession] at one display frame. It is a copy, which nothing
// changes until the next [WorldSession.Update].
type WorldView[H any, L comparable] struct {
	// Stage is Dialling at first, then Running, Linking while it reconnects, and Over.
	Stage Stage
	// Err says, in words for a player, why the session is Over. It is nil after Leave.
	Err error
	// Saved says, once the session is Over after Leave, that the server has stored the
	// hero. If it is false, there was no connection or no answer within 3 s. To come
	// back to that hero takes the profile: see [lobby.ErrNotKept].
	Saved bool
	// Visits counts the connections that have come as far as Running. With each, the
	// line, the IDs, the chat and the count of saves may all start afresh.
	Visits int
	Server string
	// World is nil until the session is first Running. At any later stage but Running,
	// it is the last picture.
	World *world.View[H, L]
}

// Message returns a line that tells the player what the session is waiting for or why
// it ended, or "" while all is well.
func (v *WorldView[H, L]) Message() string { return v.MessageIn(words.English) }

// MessageIn is Message in a language.
func (v *WorldView[H, L]) MessageIn(l words.Language) string {
	switch {
	case v.Err != nil:
		return l.Translate(v.Err.Error())
	case v.Stage == Over:
		return l.Sprintf("You have left the world")
	case v.Stage == Dialling:
		return l.Sprintf("Reaching the server")
	case v.Stage == Linking:
		return l.Sprintf("Connection lost: reconnecting")
	}
	return ""
}

// EnterWorld enters a world with the hero of the launch's Profile. It also reads its
// Server, Name, Loopback and Link, which here acts in both directions. Failures come as
// [WorldView.Err], and progress goes to [slog.Default].
//
// input is called once a tick, perhaps on another goroutine, and must not call the
// session: feed it from a [Pad]. While the tab is hidden or no frames come, the hero
// holds the zero input.
func EnterWorld[H any, I, L comparable](game world.Game[H, I, L], launch Launch, visit lobby.Visit, input func() I) *WorldSession[H, I, L] {
	ctx, cancel := context.WithCancel(process)
	s := &WorldSession[H, I, L]{game: game, input: input, leave: cancel}
	s.view.Server, _ = lobby.ParseServer(launch.Address()) // entering reports the error
	sessions.Go(func() {
		defer cancel()
		err := s.run(ctx, launch, visit)
		saved := errors.Is(err, world.ErrLeft)
		panics.Log(slog.Default(), err)
		if !panics.Is(err) && ctx.Err() != nil {
			err = nil
			slog.Info("left", "saved", saved)
		} else {
			slog.Warn("the session ended", "reason", err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stage, s.err, s.saved = Over, err, saved
	})
	return s
}

// Update brings the world up to now, and returns what to draw. Call it once in each of
// the game's Updates.
func (s *WorldSession[H, I, L]) Update() *WorldView[H, L] {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frameAt = time.Now()
	if live := s.step(); live != nil {
		old := s.picture
		s.picture, s.view.World = *live, &s.picture
		s.picture.Entities = append(old.Entities[:0], live.Entities...)
		s.picture.Members = append(old.Members[:0], live.Members...)
		s.picture.Chat = append(old.Chat[:0], live.Chat...)
		if s.stage != Running {
			s.stage = Running
			s.visits++
		}
	}
	s.view.Stage, s.view.Err, s.view.Saved, s.view.Visits = s.stage, s.err, s.saved, s.visits
	return &s.view
}

// Say sends a line of chat. See [world.Client.Say].
func (s *WorldSession[H, I, L]) Say(text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == nil {
		return errors.New("you are not connected to the world")
	}
	return s.client.Say(text)
}

// SetSwitches takes effect at any stage, and outlasts a reconnection.
func (s *WorldSession[H, I, L]) SetSwitches(switches world.Switches) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.switches = switches
	if s.client != nil {
		s.client.SetSwitches(switches)
	}
}

// Leave saves the hero and takes it out, or cancels the wait to enter. That happens in
// the background, so the game may drop the session at once, or go on calling Update
// until it is Over to learn [WorldView.Saved].
func (s *WorldSession[H, I, L]) Leave() { s.leave() }

// step returns the client's view, if it has one and no error. It needs s.mu.
func (s *WorldSession[H, I, L]) step() *world.View[H, L] {
	if s.client == nil || s.clientErr != nil {
		return nil
	}
	defer sim.CatchPanic(&s.clientErr)
	s.clientErr = s.client.Update(time.Now())
	if s.clientErr != nil {
		return nil
	}
	return s.client.View()
}

// onInput is called with s.mu held.
func (s *WorldSession[H, I, L]) onInput() (neutral I) {
	if s.input == nil || !page.Seen(s.frameAt) {
		return neutral
	}
	return s.input()
}

// run returns when the session is left, or fails.
func (s *WorldSession[H, I, L]) run(ctx context.Context, launch Launch, visit lobby.Visit) (err error) {
	defer sim.CatchPanic(&err)
	// A fault in the game itself would otherwise pass for a server of another version.
	if _, err := world.NewClient(s.game, new(lobby.WorldLink), s.onInput); err != nil {
		return err
	}
	profile, err := lobby.LoadProfile(s.game.Name, launch.Profile)
	if errors.Is(err, lobby.ErrNotKept) {
		slog.Warn("this machine will forget the profile", "reason", err)
	} else if err != nil {
		return err
	}
	link, err := lobby.EnterWorld(ctx, lobby.Options{
		Server: launch.Address(), Game: s.game.Name, Version: s.game.Version(), Name: launch.Name, Profile: profile,
		Loopback: launch.Loopback, Log: slog.Default(),
	}, visit)
	for err == nil {
		slog.Info("entered the world", "line", link.Line())
		err = s.play(ctx, link, launch.Link)
		// The server removes its heroes when it stops, and may soon be back.
		dropped := ctx.Err() == nil && (errors.Is(err, world.ErrSilent) || errors.Is(err, world.ErrRemoved))
		s.mu.Lock()
		s.client = nil
		if dropped && s.stage == Running {
			s.stage = Linking
		}
		s.mu.Unlock()
		link.Close()
		if dropped {
			slog.Info("lost the world", "reason", err)
			link, err = link.Redial(ctx)
		}
	}
	return err
}

// play steps one connection between frames, and without them, until it ends. A hidden
// tab's timers are throttled but its packets are not, so each of those is a step too.
func (s *WorldSession[H, I, L]) play(ctx context.Context, link *lobby.WorldLink, quality netsim.Link) error {
	client, err := world.NewClient(s.game, netsim.WrapBoth(link, quality, rand.Uint64()), s.onInput)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	client.SetSwitches(s.switches)
	s.client, s.clientErr = client, nil
	var leftAt time.Time
	for steps := time.Tick(worldStepEvery); s.clientErr == nil; s.step() {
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
