package session

import (
	"errors"
	"slices"

	"github.com/retick/retick/sim"
)

var errNoMatch = errors.New("no match is running")

// Send queues a command of a local seat in the running match, as [netplay.Match.Send] does. An error
// means that nothing was sent.
func (s *Session[S, I, E]) Send(seat sim.Seat, command sim.Command) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.match == nil || s.ctx.Err() != nil || s.match.finishing {
		return errNoMatch
	}
	return s.match.engine.Send(seat, command)
}

// SetPlayerSetups replaces [Launch.PlayerSetups] for the matches that have yet to begin. If the game
// refuses any, the earlier ones stay.
func (s *Session[S, I, E]) SetPlayerSetups(setups ...sim.Command) (err error) {
	defer sim.CatchPanic(&err)
	for _, setup := range setups {
		if setup.Name == "" {
			continue
		}
		if err := s.cfg.Game.CheckPlayerSetup(setup); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.choices.setups = slices.Clone(setups)
	return nil
}
