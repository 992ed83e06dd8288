package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/session/internal/storage"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// This file is the session's own goroutine, which does all that waits.

const (
	// rosterEvery is how often a running match is held against its room.
	rosterEvery = 250 * time.Millisecond
	// resultWait outlasts the server's wait for a ranked player who has gone.
	resultWait = 2 * time.Minute
)

func (s *Session[S, I, E]) start(f Finder, launch Launch, spec lobby.RoomSpec) {
	s.done = make(chan struct{})
	go func() {
		defer close(s.done)
		p, err := s.enter(f, Request{s.cfg.Game.Name, s.cfg.Game.Version(), launch, spec, s.cfg.Log})
		entered := err == nil
		if entered {
			err = s.run(p, launch)
		}
		err = s.cause(err)
		s.stop(err)
		switch {
		case byChoice(err):
			s.cfg.Log.Info("left")
		case err == nil:
			s.cfg.Log.Info("the match ended")
		default:
			s.cfg.Log.Warn("the session ended", "reason", err)
		}
		if entered {
			// Leaving begins before the view is Over, for a game that tries again at once.
			gone := p.Leave(reasonOf(err))
			defer func() { <-gone }()
		}
		s.end(err)
	}()
}

func (s *Session[S, I, E]) enter(f Finder, r Request) (_ Place, err error) {
	defer sim.CatchPanic(&err)
	return f.Enter(s.ctx, r)
}

// cause returns what lies behind an error of the session's goroutine.
func (s *Session[S, I, E]) cause(err error) error {
	if panics.Is(err) {
		return err
	}
	return cmp.Or(context.Cause(s.ctx), err)
}

// reasonOf returns why a session has ended, for [Place.Leave].
func reasonOf(err error) error {
	if err == errLeft {
		return nil
	}
	return err
}

// run returns when the session is left, fails or has no match to come.
func (s *Session[S, I, E]) run(p Place, launch Launch) (err error) {
	defer sim.CatchPanic(&err)
	for {
		s.mu.Lock()
		s.place, s.match, s.progress.stage = p, nil, Waiting
		sitOut := s.sitOut
		s.mu.Unlock()
		if s.cfg.OneMatch {
			return s.playOnce(p, launch)
		}
		if sitOut != nil {
			select {
			case <-sitOut:
			case <-s.ctx.Done():
				return s.ctx.Err()
			}
		}
		err := cmp.Or(s.play(s.ctx, p, launch), s.ctx.Err())
		if err != nil && !errors.Is(err, lobby.ErrAlone) {
			return err
		}
		if more := p.Finish(); !more {
			return nil
		}
	}
}

// playOnce plays one match. The server rates a ranked one however it ended here, even
// before this machine got into it. Once there is a rating, a failed match is no error.
func (s *Session[S, I, E]) playOnce(p Place, launch Launch) error {
	rated := func(r lobby.Roster) bool {
		return slices.ContainsFunc(r.Results, func(result lobby.Result) bool { return result.Member == r.Self.ID })
	}
	unrated, stopLinking := context.WithCancel(s.ctx)
	go func() {
		defer stopLinking()
		for tick := time.Tick(rosterEvery); unrated.Err() == nil && !rated(rosterOf(p)); {
			select {
			case <-tick:
			case <-unrated.Done():
			}
		}
	}()
	err := s.play(unrated, p, launch)
	stopLinking()
	roster := rosterOf(p)
	ranked := roster.Ranked && roster.Self.Seats != 0 || rated(roster)
	if !ranked || panics.Is(err) {
		return err
	}
	bounded, cancel := context.WithTimeoutCause(s.ctx, resultWait,
		fmt.Errorf("the server gave no result within %v: the leaderboard will show it if one comes", resultWait))
	defer cancel()
	missing := awaitRoster(bounded, p, rated)
	if missing != nil && errors.Is(err, missing) {
		return err
	} else if missing != nil || errors.Is(err, netplay.ErrIncompatible) {
		return errors.Join(err, missing)
	}
	return nil
}

// play waits for the next match for as long as waiting lasts, and plays it.
func (s *Session[S, I, E]) play(waiting context.Context, p Place, launch Launch) (err error) {
	cfg, err := p.Next(waiting)
	sampler := newSampler(p, &launch)
	defer func() { s.report(sampler, s.cause(err)) }()
	if err != nil {
		return err
	}
	if cfg.Build == (replay.Build{}) {
		cfg.Build = launch.build()
	}
	cfg.Transport = netsim.Wrap(cfg.Transport, launch.Link, cmp.Or(s.cfg.LinkSeed, cfg.Setup.Seed+uint64(cfg.Self)))
	cfg.RunAhead, cfg.Window, cfg.DropAfter, cfg.Countdown = launch.RunAhead, launch.Window, launch.DropAfter, launch.Countdown
	launch.offerSave(&cfg)
	r := s.newRecording(nil)
	r.rename(rosterOf(p).Members)
	defer s.endRecording()
	if err := s.begin(cfg, r, sampler); err != nil {
		return err
	}
	return s.drive(p)
}

// report closes the sampler of the match that has just ended, or has failed to begin.
func (s *Session[S, I, E]) report(sampler *sampler, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var stats netplay.Stats
	if s.match != nil {
		stats = s.match.engine.Stats()
	}
	sampler.close(stats, s.cfg.Game.Rate(), err)
}

// newRecording returns nil if the next match is not to be recorded.
func (s *Session[S, I, E]) newRecording(names []string) *recording {
	switch {
	case s.cfg.Replay != nil && s.progress.matches == 0:
		return recordTo(s.cfg.Replay, names)
	case s.cfg.Ephemeral:
		return nil
	}
	return recordToStorage(s.cfg.Game.Name, names, s.cfg.Log)
}

// begin starts a match.
func (s *Session[S, I, E]) begin(cfg netplay.Config, r *recording, sampler *sampler) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cfg.Delay, cfg.PlayerSetups = s.choices.delay, s.choices.setups
	s.progress.matches++
	s.recording = r
	s.match, err = newMatch(&s.cfg, &s.mu, cfg, r, sampler, !s.offline)
	return err
}

// drive sees a match to its end. A hidden tab's timers are throttled but its packets are
// not, so each packet brings a turn too.
func (s *Session[S, I, E]) drive(p Place) error {
	placeView, rosterAt := new(PlaceView), time.Now()
	timer, leave := time.NewTimer(0), s.ctx.Done()
	defer timer.Stop()
	for p.Err() == nil {
		select {
		case <-timer.C:
		case <-p.Wake():
			select {
			case s.packets <- struct{}{}:
			default:
			}
		case <-leave:
			leave = nil
			s.recordPanic()
		}
		if leave != nil && time.Since(rosterAt) > rosterEvery {
			p.Read(placeView)
			rosterAt = time.Now()
			s.followRoom(&placeView.Roster)
		}
		status, wait, err := s.turn(leave == nil)
		if err != nil || status.Phase == netplay.Ended {
			return err
		}
		p.Follow(status)
		timer.Reset(wait)
	}
	return p.Err()
}

func (s *Session[S, I, E]) followRoom(roster *lobby.Roster) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recording.rename(roster.Members)
	s.match.measure(roster)
	if err := s.match.followRoom(roster, time.Now()); err != nil {
		s.stop(err)
	}
}

// turn steps the match if the game has a Background, or has left and so may not call
// Update again. It says how long to wait for the next turn.
func (s *Session[S, I, E]) turn(leaving bool) (_ netplay.Status, wait time.Duration, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, background := s.match, s.cfg.Background != nil
	if leaving || m.finishing {
		m.engine.Leave()
	}
	if !background && !leaving {
		return m.engine.Status(), 10 * time.Millisecond, m.err
	}
	s.step(time.Now(), background && page.Seen(s.updatedAt), noPicture)
	return m.engine.Status(), m.untilTick(), m.err
}

// recordPanic takes the replay up to the frame on screen, if a panic outside the match
// has ended the session.
func (s *Session[S, I, E]) recordPanic() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.match != nil && panics.Is(context.Cause(s.ctx)) {
		s.match.engine.RecordPredictions()
	}
}

func (s *Session[S, I, E]) endRecording() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writeErr = cmp.Or(s.writeErr, s.recording.close())
}

// end makes the session Over. After a panic it first waits until the replay that leads
// there is stored, so the recording must have ended.
func (s *Session[S, I, E]) end(err error) {
	left := byChoice(err)
	if left {
		err = nil
	}
	if err != context.Cause(s.parent) { // whoever caught that one has logged it
		panics.Log(s.cfg.Log, err)
	}
	if panics.Is(err) && s.recording != nil {
		s.mu.Lock()
		s.recording.keep()
		s.mu.Unlock()
		storage.Flush()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.progress.stage, s.progress.err = Over, cmp.Or(err, s.writeErr)
	s.progress.playedOut = err == nil && !left
}

// byChoice reports whether a session has ended because its program or its player wanted that.
func byChoice(err error) bool { return err == errLeft || errors.Is(err, context.Canceled) }
