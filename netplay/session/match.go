package session

import (
	"math"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// lastInputsWait is how long the server's result may run ahead of a match's last inputs.
const lastInputsWait = time.Second

// match is one of a session's matches. It decides which of the game's hooks run, and when.
// The session's lock guards it, and is let go while a hook runs inside Update, so that the
// hook can call the session.
//
// Invariants: a hook of Config.Hooks is called only in a step that is inside Update. With
// a Background, any step may be outside, so the calls wait in the queue. Until the match
// is left, an effect that was reported as started is also reported as confirmed or cancelled.
// It is not stepped while a hook runs, or once err is set.
type match[S any, I, E comparable] struct {
	cfg       *Config[S, I, E]
	mu        *sync.Mutex // the session's
	inHook    bool
	engine    *netplay.Match[S, I, E]
	layout    *sim.Layout[S]
	self      netplay.PeerID
	recording *recording // or nil
	sampler   *sampler   // or nil
	online    bool

	now       time.Time // of the last step
	seen      bool      // a player sees this step
	smoothed  bool      // its corrections are for View.Smooth to ease
	err       error
	finishing bool      // it is to be left for the room
	ratedAt   time.Time // when the server's result came

	loggedAt time.Time
	logged   netplay.Stats

	queue   hookQueue[S, E]
	started map[uint64]bool // the effects whose end is still to be reported
}

func newMatch[S any, I, E comparable](cfg *Config[S, I, E], mu *sync.Mutex, place netplay.Config, r *recording, sampler *sampler, online bool) (_ *match[S, I, E], err error) {
	defer sim.CatchPanic(&err)
	m := &match[S, I, E]{cfg: cfg, mu: mu, self: place.Self, recording: r, sampler: sampler, online: online, started: map[uint64]bool{}}
	m.now, m.loggedAt = time.Now(), time.Now()
	m.layout, err = cfg.Game.StateLayout()
	if err != nil {
		return nil, err
	}
	if r != nil {
		place.Record = r.recorder
	}
	place.Stopwatch = time.Now
	m.engine, err = netplay.NewMatch(cfg.Game, place, m.hooks())
	if err != nil {
		return nil, err
	}
	r.setLocal(m.engine.Status().Local)
	return m, nil
}

// sequel is what follows a step.
type sequel bool

const (
	picture   sequel = true
	noPicture sequel = false
)

// step runs the match up to now, and reports whether it is under way. Without a
// Background, seen must be false outside Update.
func (m *match[S, I, E]) step(now time.Time, seen bool, next sequel) (running bool) {
	if m.err != nil || m.inHook {
		return false
	}
	m.now, m.seen = now, seen
	if next == noPicture {
		m.err = m.engine.Idle(now)
	} else {
		m.err = m.engine.Update(now)
	}
	phase := m.engine.Status().Phase
	return phase == netplay.Playing || phase == netplay.Watching
}

func (m *match[S, I, E]) untilTick() time.Duration {
	return max(m.engine.UntilTick(), time.Millisecond)
}

// followRoom finishes the match if the room has gone on without it, or has rated it
// although it was not played out. The error is a panic in the game's Result.
func (m *match[S, I, E]) followRoom(roster *lobby.Roster, now time.Time) (err error) {
	defer sim.CatchPanic(&err)
	m.finishing = m.finishing || !roster.Self.InMatch
	// A player who has seen the result may close the page, after which nothing can be sent.
	if m.sampler.open() && m.cfg.Game.Result != nil && m.err == nil {
		if _, over := m.cfg.Game.Result(m.engine.ConfirmedState()); over {
			m.sampler.close(m.engine.Stats(), m.cfg.Game.Rate(), nil)
		}
	}
	// A spectator is seconds behind the result, and the referee tells it of the end.
	if roster.Results == nil || m.cfg.Game.Result == nil || roster.Self.Seats == 0 {
		return nil
	}
	if m.ratedAt.IsZero() {
		m.ratedAt = now
	}
	if now.Sub(m.ratedAt) > lastInputsWait {
		// A match that was played out stays on screen until its player has seen enough.
		_, playedOut := m.cfg.Game.Result(m.engine.ConfirmedState())
		m.finishing = m.finishing || !playedOut || m.cfg.OneMatch
	}
	return nil
}

// measure samples the match for its report, and logs a line once in 10 s.
func (m *match[S, I, E]) measure(roster *lobby.Roster) {
	stats := m.engine.Stats()
	m.sampler.sample(m.engine.Status().Phase, &stats, roster)
	seconds := time.Since(m.loggedAt).Seconds()
	if seconds < 10 {
		return
	}
	m.cfg.Log.Info("traffic", "bytes_per_s", int(float64(stats.BytesSent-m.logged.BytesSent)/seconds),
		"packets_per_s", int(float64(stats.PacketsSent-m.logged.PacketsSent)/seconds),
		"ping", stats.Ping.Round(time.Millisecond), "loss_percent", math.Round(stats.LossPercent), "rollbacks", stats.Rollbacks-m.logged.Rollbacks)
	m.loggedAt, m.logged = time.Now(), stats
}

// call runs a hook.
func (m *match[S, I, E]) call(hook func()) {
	if m.cfg.Background == nil {
		m.inHook = true
		m.mu.Unlock()
		defer func() {
			m.mu.Lock()
			m.inHook = false
		}()
	}
	hook()
}

// hooks leaves out those that no one needs, since the engine then does less.
func (m *match[S, I, E]) hooks() netplay.Hooks[S, I, E] {
	input, confirm := m.cfg.Hooks.Input, m.cfg.Hooks.Confirm
	if b := m.cfg.Background; b != nil {
		input, confirm = b.Input, b.Confirm
	}
	hooks := netplay.Hooks[S, I, E]{Correct: m.onCorrect, Event: m.onEvent}
	if input != nil {
		hooks.Input = func(seat sim.Seat, newest *S) (held I) {
			if m.seen {
				m.call(func() { held = input(seat, newest) })
			}
			return held
		}
	}
	if confirm != nil || m.recording != nil {
		hooks.Confirm = func(c rollback.Confirmation[S, I]) {
			if begun := m.cfg.Game.Begun; begun == nil || begun(c.State) {
				m.recording.noteStep()
			}
			if confirm != nil && (m.seen || m.cfg.Background != nil) {
				m.call(func() { confirm(c) })
			}
		}
	}
	if m.cfg.Hooks.Effect != nil {
		hooks.Effect = m.onEffect
	}
	return hooks
}

func (m *match[S, I, E]) onEffect(effect rollback.Effect[E]) {
	switch {
	case effect.Stage == rollback.Started && m.seen:
		m.started[effect.ID] = true
	case m.started[effect.ID]:
		delete(m.started, effect.ID)
	default:
		return
	}
	if m.cfg.Background != nil {
		m.queue.effects = append(m.queue.effects, effect)
	} else if m.seen {
		m.call(func() { m.cfg.Hooks.Effect(effect) })
	}
}

func (m *match[S, I, E]) onCorrect(before, after *S) {
	if !m.seen {
		return
	}
	if m.smoothed || m.cfg.Background != nil && m.cfg.Hooks.Correct != nil {
		m.queue.addCorrection(m.layout, before, after)
	}
	if m.cfg.Background == nil && m.cfg.Hooks.Correct != nil {
		m.call(func() { m.cfg.Hooks.Correct(before, after) })
	}
}

func (m *match[S, I, E]) onEvent(event netplay.Event) {
	if m.online {
		m.cfg.Log.Info("match", "event", event.String())
	}
	if event.Desync != nil {
		m.recording.saveReport(event.Desync)
		m.sampler.noteDesync(event.Desync)
	}
	switch {
	case m.cfg.Hooks.Event == nil:
	case m.cfg.Background != nil:
		m.queue.addEvent(event)
	case m.seen:
		m.call(func() { m.cfg.Hooks.Event(event) })
	}
}
