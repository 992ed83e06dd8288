// Package netplay plays a game between machines, with rollback.
//
// A game makes one [Match], calls [Match.Update] at least once a display frame,
// and draws [Match.States]. The match exchanges inputs, predicts and rolls back,
// keeps the machines' clocks together, repairs desyncs, and agrees on who has
// left or come back. It reads no clock, opens no socket and starts no
// goroutine: time and a [Transport] are passed in.
//
// Package lobby gives a ready [Config] for a room code, over WebRTC. Package
// netsim gives a simulated network.
package netplay

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// The errors that end a match. What [Match.Update] returns wraps one of them
// in a sentence that a player can read.
var (
	ErrIncompatible = errors.New("the other side runs a different game")
	ErrUnreachable  = errors.New("could not reach the other players")
	ErrBadState     = errors.New("another machine sent a state that the game refuses")
)

// Hooks connect a game to its match. All but Input may be nil. They run inside
// [Match.Update], and must not call it or keep their arguments.
type Hooks[S any, I, E comparable] struct {
	// Input returns what a local seat is holding now. It is called about once
	// a tick, and every value that it returns is played. A bot may read newest,
	// which can be a prediction, and is the last picture's in [Match.Idle] or
	// if steps are slow. A spectator needs no Input.
	Input func(seat sim.Seat, newest *S) I
	// Effect reports each effect once as started, and later once as confirmed
	// or cancelled.
	Effect func(rollback.Effect[E])
	// Confirm reports each step, in order, once every machine holds its inputs,
	// so that neither a rollback nor a drop can take it back. Take results and
	// replays from here, never from a prediction. After a desync the state is
	// wrong until the Resynced event, and is not reported again: its checksum has
	// matched another machine's up to Stats.Checked.
	Confirm func(rollback.Confirmation[S, I])
	// Correct gives the newest state before and after a rollback, so that the
	// drawing can ease the difference.
	Correct func(before, after *S)
	// Event reports who left or joined, and each repair.
	Event func(Event)
}

// Match is one machine's side of a game. It is not safe for concurrent use.
type Match[S any, I, E comparable] struct {
	timeline *rollback.Timeline[S, I, E]
	driver   driver
	clock    *clock.Clock

	lockstep  bool
	runAhead  int
	updatedAt time.Duration // the clock's real time at the last Update

	checkCommand func(sim.Command) error
}

// NewMatch returns a match that starts, or joins the running one, as soon as
// Update has reached the other machines. A panic in the game's code is returned as
// a [*sim.PanicError].
func NewMatch[S any, I, E comparable](game sim.Game[S, I, E], cfg Config, hooks Hooks[S, I, E]) (_ *Match[S, I, E], err error) {
	defer sim.CatchPanic(&err)
	if err := cfg.completeSave(); err != nil {
		return nil, err
	}
	if err := game.Check(cfg.Setup); err != nil {
		return nil, err
	}
	if err := cfg.complete(); err != nil {
		return nil, err
	}
	if hooks.Input == nil && cfg.Self < FirstSpectator {
		return nil, errors.New("Hooks.Input is nil: only a spectator needs none")
	}
	m, err := build(game, cfg, hooks)
	if err != nil {
		return nil, err
	}
	m.lockstep, m.checkCommand = cfg.Window == NoPrediction, game.CheckCommand
	m.timeline.SetStopwatch(cfg.Stopwatch)
	m.timeline.SetMachines(cfg.Machines)
	if err := m.SetRunAhead(cfg.RunAhead); err != nil {
		return nil, err
	}
	return m, nil
}

// Update takes the packets that have come, runs the ticks that are due at now,
// and sends. Calling it more often than the tick rate costs little and cuts
// latency. Once it has returned an error the match is over.
//
// A panic in the game's code or in a hook is returned as a [*sim.PanicError]. The
// other machines are told, and Config.Record ends with the inputs that led to it.
// The match's states may then be half made, so do not draw them.
func (m *Match[S, I, E]) Update(now time.Time) error {
	if m.timeline.Heavy() {
		_ = m.runDeferred(now) // any error is kept for the next run
	}
	elapsed := m.clock.Advance(now)
	m.updatedAt = m.clock.Real()
	if m.runAhead > 0 {
		m.aimAhead()
	}
	return m.driver.run(elapsed)
}

// maxDeferral is the longest that Idle leaves the simulating to Update.
const maxDeferral = 50 * time.Millisecond

// Idle is Update for the time between two pictures. It reads, sends and takes inputs as promptly, but
// leaves the steps to the next Update, so that the game rolls back once for each picture and not for
// each tick. If there has been no Update for 50 ms, it is one.
func (m *Match[S, I, E]) Idle(now time.Time) error {
	if m.clock.RealAt(now)-m.updatedAt >= maxDeferral {
		return m.Update(now)
	}
	return m.runDeferred(now)
}

func (m *Match[S, I, E]) runDeferred(now time.Time) error {
	m.aimAhead()
	m.timeline.SetDeferred(m.driver.inPlay())
	defer m.timeline.SetDeferred(false)
	return m.driver.run(m.clock.Advance(now))
}

// aimAhead applies the run-ahead. A machine that is watching, catching up or coming to a pause has none.
func (m *Match[S, I, E]) aimAhead() {
	if m.driver.inPlay() {
		m.timeline.SetRunAhead(m.runAhead)
	} else {
		m.timeline.SetRunAhead(0)
	}
}

// RecordPredictions ends Config.Record at the newest frame, with the inputs that were
// predicted up to there. Call it after a panic outside Update, as in drawing, so that
// the replay has the state that caused it.
func (m *Match[S, I, E]) RecordPredictions() { m.driver.recordPredictions() }

// UntilTick returns how long after the last Update the next tick is due.
func (m *Match[S, I, E]) UntilTick() time.Duration { return m.driver.untilTick() }

// States returns the two newest states, and how far from previous to current
// the drawing should be. They are valid until the next Update or Idle, and read-only.
func (m *Match[S, I, E]) States() (previous, current *S, fraction float64) {
	fraction = 1
	if !m.timeline.Waiting() {
		fraction = m.driver.fraction()
	}
	return m.timeline.State(m.timeline.Simulated() - 1), m.timeline.Newest(), fraction
}

// ConfirmedState returns the state at Status().Confirmed. It is valid until
// the next Update or Idle, and read-only.
func (m *Match[S, I, E]) ConfirmedState() *S { return m.timeline.State(m.timeline.Confirmed()) }

// SetDelay changes this machine's input delay, at any time.
func (m *Match[S, I, E]) SetDelay(delay Delay) error {
	if err := delay.check(); err != nil {
		return err
	}
	m.driver.setDelay(delay)
	return nil
}

// SetRunAhead changes [Config.RunAhead], at any time.
func (m *Match[S, I, E]) SetRunAhead(ticks int) error {
	if ticks < 0 || ticks > MaxRunAhead {
		return fmt.Errorf("a run-ahead of %d ticks is out of range: use 0 to %d", ticks, MaxRunAhead)
	}
	if ticks > 0 && m.lockstep {
		return errors.New("run-ahead is a prediction, so it cannot go with NoPrediction")
	}
	m.runAhead = ticks
	m.aimAhead()
	return nil
}

// Leave quits the match, so that the others go on at once. Keep calling Update
// until the phase is [Ended], which takes a round trip or two and at most 2 s,
// and then leave the room.
func (m *Match[S, I, E]) Leave() { m.driver.quit() }
