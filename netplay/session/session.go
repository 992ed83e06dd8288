// Package session plays a game online with no window: in a terminal, under any engine,
// or as a bot. It enters a room or a queue, plays the room's matches one after another,
// takes the seat back after a crash or a reload, and saves each match as a replay.
//
// Open a [Session] with [Online], [Resume] or [Offline]. Call [Session.Update] in each
// frame, or range over [Session.Updates], and show the [View] that comes back.
// [NewPlayback] plays a replay through the same View.
package session

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"log/slog"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session/internal/storage"
	"github.com/retick/retick/sim"
)

// errLeft is the cause with which Leave ends a session's context.
var errLeft = errors.New("the session was left")

// Session is a stay in a room, or one offline match. Call Update, or range over Updates, on
// one goroutine. Any goroutine may call the other methods, and only Wait and Save block.
//
// Each online match is saved as a replay, and so are reports of its first three
// desyncs: see [SavedFiles].
//
// A panic in the game's rules or hooks ends the session, not the program. Its stack
// is logged, the others are told, and [View.Err] is a [*sim.PanicError]. By then the
// file of [View.Replay] is whole.
type Session[S any, I, E comparable] struct {
	// A session is the dispatcher between a Place, which has the other players, and a match.
	// Its own goroutine does all that waits. The caller's steps the match and copies it
	// into the view.
	cfg     Config[S, I, E]
	offline bool
	parent  context.Context
	ctx     context.Context // its cause is why the session must end
	stop    context.CancelCauseFunc
	done    chan struct{} // closed when the session's goroutine ends; nil if it has none
	packets chan struct{} // wakes Updates

	// Only Update touches these.
	view      View[S]
	states    struct{ previous, current, confirmed S } // that the view points to
	due       hookQueue[S, E]
	placeView PlaceView

	mu        sync.Mutex
	progress  progress
	place     Place           // nil offline, and until it has entered
	match     *match[S, I, E] // nil between matches
	recording *recording      // the newest match's, or nil
	choices   choices
	sitOut    chan struct{} // unless nil, the next match waits for it to be closed
	updatedAt time.Time
	paused    bool
	writeErr  error // of Config.Replay
}

// choices is what the player has set for the matches to come.
type choices struct {
	delay  netplay.Delay
	setups []sim.Command
}

// progress is how far a session has come. Invariant: once it is Over, it does not change.
type progress struct {
	stage     Stage
	err       error
	resuming  bool // it was opened with a ticket
	matches   int  // begun so far
	playedOut bool // it is Over because no match is to come
}

// Online enters the room that launch names, or creates or finds one of spec, and
// plays its matches until it is left or ctx ends. If an earlier process of the same
// profile was launched the same way and died in its seat, it takes that seat back
// instead. Failures come as [View.Err].
//
// With a [Launch.Finder], that takes the place of the room.
func Online[S any, I, E comparable](ctx context.Context, cfg Config[S, I, E], launch Launch, spec lobby.RoomSpec) *Session[S, I, E] {
	s := newSession(ctx, cfg, launch.Delay, launch.PlayerSetups[:]...)
	spec, err := launch.specFor(spec)
	if err != nil {
		s.stop(err)
	}
	finder := launch.Finder
	if finder == nil {
		finder = newRoomPlace(s.cfg, launch)
	}
	s.start(finder, launch, spec)
	return s
}

// Resume takes back the seat that an earlier process of the launch's profile died in,
// whatever its room, and reports false if there is none. It is for a game that starts
// at a menu. Only a room leaves a ticket, so with a [Launch.Finder] there is none: call Online again.
func Resume[S any, I, E comparable](ctx context.Context, cfg Config[S, I, E], launch Launch) (*Session[S, I, E], bool) {
	room := newRoomPlace(cfg, launch)
	if launch.Finder != nil || !room.claimAny() {
		return nil, false
	}
	s := newSession(ctx, cfg, launch.Delay, launch.PlayerSetups[:]...)
	s.progress.resuming, room.ticketOnly = true, true
	s.start(room, launch, lobby.RoomSpec{})
	return s, true
}

// Offline starts a match on this machine alone. A match with only a Setup plays
// every seat here; with one machine, the other seats are absent. One with a Save goes on from there. It runs only inside
// [Session.Update], so it waits while the tab is hidden.
//
// Given the players' names, by seat, it saves a replay too. A name may be empty.
func Offline[S any, I, E comparable](ctx context.Context, cfg Config[S, I, E], match netplay.Config, names ...string) *Session[S, I, E] {
	s := newSession(ctx, cfg, match.Delay, match.PlayerSetups...)
	s.offline = true
	var r *recording
	if len(names) > 0 || cfg.Replay != nil {
		r = s.newRecording(names)
	}
	if err := s.begin(match, r, nil); err != nil {
		s.stop(err)
	}
	// Ending a recording may wait for storage. Without one, Update can end the session.
	if r != nil {
		s.done = make(chan struct{})
		go func() {
			defer close(s.done)
			<-s.ctx.Done()
			s.recordPanic()
			s.endRecording()
			s.end(context.Cause(s.ctx))
		}()
	}
	return s
}

func newSession[S any, I, E comparable](ctx context.Context, cfg Config[S, I, E], delay netplay.Delay, setups ...sim.Command) *Session[S, I, E] {
	cfg.Log = cmp.Or(cfg.Log, slog.Default())
	s := &Session[S, I, E]{cfg: cfg, parent: ctx, choices: choices{delay: delay}, packets: make(chan struct{}, 1)}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	if cfg.Background != nil && (cfg.Hooks.Input != nil || cfg.Hooks.Confirm != nil) {
		s.stop(errors.New("Config.Background is set, so Input and Confirm run outside Update: move them there from Config.Hooks"))
	}
	if err := s.SetPlayerSetups(setups...); err != nil {
		s.stop(err)
	}
	return s
}

// Update brings the match up to now, runs the hooks that are due, and returns
// what to draw. Call it at least once a display frame.
func (s *Session[S, I, E]) Update() *View[S] {
	cause := context.Cause(s.ctx)
	if s.done == nil && cause != nil && s.view.Stage != Over {
		s.end(cause)
	}
	// After a panic, the game's hooks and its Codec are not called again.
	intact := !panics.Is(cause)
	err := s.advance(intact)
	if err == nil && intact && s.cfg.Background != nil {
		err = deliver(&s.due, &s.cfg.Hooks)
	}
	s.due.clear()
	if err != nil {
		s.stop(err)
	}
	return &s.view
}

// advance is the part of Update that needs s.mu. It returns the errors that the
// session's goroutine would not see.
func (s *Session[S, I, E]) advance(intact bool) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer sim.CatchPanic(&err) // a Codec copies the states

	now, m := time.Now(), s.match
	elapsed := now.Sub(s.updatedAt)
	s.updatedAt = now
	switch {
	case m == nil:
	case !s.offline:
		// Offline, a correction comes only of running ahead, and easing it would undo that.
		m.smoothed = s.view.easing.wanted
		s.step(now, intact && (s.cfg.Background == nil || page.Seen(now)), picture)
	case s.ctx.Err() != nil:
	case s.paused || elapsed > page.AwayAfter:
		s.step(m.now, true, picture)
	default:
		s.step(m.now.Add(elapsed), true, picture)
	}
	s.capture(intact)
	if m == nil {
		return nil
	}
	m.queue, s.due = s.due, m.queue
	s.view.easing.update(m.layout, s.view.Match, s.due.corrections, now)
	if s.offline {
		return m.err
	}
	return nil
}

// step needs s.mu, and a match.
func (s *Session[S, I, E]) step(now time.Time, seen bool, next sequel) {
	// The lock is free during a hook, so the session may have moved on by the end of the step.
	if m := s.match; s.progress.stage != Over && m.step(now, seen, next) && s.progress.stage != Over && s.match == m {
		s.progress.stage = Running
	}
}

// capture copies the session into its view. It needs s.mu.
func (s *Session[S, I, E]) capture(intact bool) {
	v, p, m := &s.view, &s.progress, s.match
	if v.Match != p.matches || m == nil {
		v.Previous, v.Current, v.Confirmed, v.Status, v.Stats = nil, nil, nil, netplay.Status{}, netplay.Stats{}
	}
	v.Stage, v.Err, v.Match = p.stage, p.err, p.matches
	if p.playedOut {
		v.note = "The match is over"
	}
	v.Resumed = p.resuming
	// Invariant: a view that is Running has states, even if the game panics first.
	defer func() {
		if v.Stage == Running && v.Current == nil {
			v.Stage = Linking
		}
	}()
	v.Replay, v.Desync = s.recording.where()
	if at := &s.placeView; s.place != nil {
		s.place.Read(at)
		v.Server, v.Code, v.Invitation, v.Roster = at.Server, at.Code, at.Invitation, at.Roster
		v.Resumed, v.Abandoned = at.Resumed, at.Abandoned && m == nil
		if v.Stage == Waiting && !backInRoom(&v.Roster) {
			v.Stage = Linking
		}
	}
	if m == nil {
		return
	}
	v.Self, v.Status, v.Stats = m.self, m.engine.Status(), m.engine.Stats()
	// A state that a panic has left half stepped is not shown.
	if p.stage == Running && m.err == nil && intact {
		previous, current, fraction := m.engine.States()
		copies := &s.states
		m.layout.Copy(&copies.previous, previous)
		m.layout.Copy(&copies.current, current)
		m.layout.Copy(&copies.confirmed, m.engine.ConfirmedState())
		v.Previous, v.Current, v.Confirmed, v.Fraction = &copies.previous, &copies.current, &copies.confirmed, fraction
	}
}

// Updates is a loop for a program that has no frames of its own. It calls Update on each
// tick and each packet, and at least 50 times a second, and yields the view. The last
// one is Over, and comes after [Session.Wait]. Breaking out of the loop leaves the session.
func (s *Session[S, I, E]) Updates() iter.Seq[*View[S]] {
	return func(yield func(*View[S]) bool) {
		timer := time.NewTimer(0)
		defer timer.Stop()
		for s.Update().Stage != Over {
			wait := 20 * time.Millisecond
			s.mu.Lock()
			if s.match != nil {
				wait = min(wait, s.match.untilTick())
			}
			s.mu.Unlock()
			timer.Reset(wait)
			if !yield(&s.view) {
				s.Leave()
				s.Wait()
				return
			}
			select {
			case <-timer.C:
			case <-s.packets:
			}
		}
		s.Wait()
		yield(s.Update())
	}
}

// Wait blocks until a session that is Over, or has been left, has told the others
// and written its files. Call it before the program ends. Any goroutine may.
func (s *Session[S, I, E]) Wait() {
	if s.done != nil {
		<-s.done
		storage.Flush()
	}
}

// Pause stops or restarts an offline match. An online one needs [Session.AskPause].
func (s *Session[S, I, E]) Pause(paused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paused = paused
}

// AskPause asks the other players for a pause, agrees to one, or with false ends it, as
// [netplay.Match.AskPause] does. View.Status.Pause says where that stands.
func (s *Session[S, I, E]) AskPause(on bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.match == nil {
		return errNoMatch
	}
	return s.match.engine.AskPause(on)
}

// Room returns the room, for ready marks, chat and the host's choices. It is nil
// offline, while Dialling, and if the [Place] has no such method. Leave its Wait, Wake, Finish, Close and Leave to the
// session.
func (s *Session[S, I, E]) Room() *lobby.Room {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p, ok := s.place.(interface{ Room() *lobby.Room }); ok {
		return p.Room()
	}
	return nil
}

// ConfirmedState returns a copy of the match's newest confirmed state, or nil between
// matches. It is for the hook of a [netplay.Replaced] event, when the view is out of date.
func (s *Session[S, I, E]) ConfirmedState() *S {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.match == nil {
		return nil
	}
	return s.match.layout.Clone(s.match.engine.ConfirmedState())
}

// Finish goes back from an online match to its room, where the stage is Waiting again.
// That takes a round trip or two. The replay ends at once. The next match starts as soon as
// every player has finished, unless [Launch.Staging] or [Session.SitOut] holds it back.
func (s *Session[S, I, E]) Finish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.match != nil && !s.offline {
		s.match.finishing = true
		_ = s.recording.close() // the session's goroutine reports any error
	}
}

// SitOut, while it is on, keeps a player who has come back from a match from being
// made ready for the next. Turn it on before Finish.
func (s *Session[S, I, E]) SitOut(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if on && s.sitOut == nil {
		s.sitOut = make(chan struct{})
	} else if !on && s.sitOut != nil {
		close(s.sitOut)
		s.sitOut = nil
	}
}

// SetDelay changes this machine's input delay, at any stage.
func (s *Session[S, I, E]) SetDelay(delay netplay.Delay) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Reading it back checks its range, which with no match yet nothing else does.
	err := s.choices.delay.UnmarshalText([]byte(delay.String()))
	if err != nil || s.match == nil {
		return err
	}
	return s.match.engine.SetDelay(delay)
}

// Leave gives the seat up, or cancels the wait for one. The others are told
// in the background, so the game may drop the session at once. The replay ends here.
func (s *Session[S, I, E]) Leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.recording.close() // the session's goroutine reports any error
	s.stop(errLeft)
	if s.offline && context.Cause(s.ctx) == errLeft {
		s.progress.stage = Over
	}
}
