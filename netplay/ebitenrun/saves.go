package ebitenrun

import (
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// saves is [Play]'s dealings with saved matches. Storage may be slow, so each job runs away from the
// frame, and its answer is taken in a later one.
//
// Invariant: one job runs at a time.
type saves struct {
	newest  *session.File // nil while none is known
	answers chan saveAnswer
}

// saveAnswer has at most one of found, stored, loaded and failed.
type saveAnswer struct {
	found, stored *session.File
	loaded        *replay.Save
	failed        error
	loading       bool // the job was a load, whether or not it failed
}

func (s *saves) run(job func() saveAnswer) {
	if s.answers != nil {
		return
	}
	answers := make(chan saveAnswer, 1)
	s.answers = answers
	sessions.Go(func() { answers <- job() }) // so that closing the window waits for a save
}

// look finds the newest saved match.
func (s *saves) look(game string) {
	s.run(func() saveAnswer {
		files, _ := session.SavedMatches(game) // with no storage there is none to offer
		if len(files) == 0 {
			return saveAnswer{}
		}
		return saveAnswer{found: &files[0]}
	})
}

func (s *saves) store(save func() (session.File, error)) {
	s.run(func() saveAnswer {
		file, err := save()
		if err != nil {
			return saveAnswer{failed: err}
		}
		return saveAnswer{stored: &file}
	})
}

func loadSave[S any, I, E comparable](s *saves, game sim.Game[S, I, E], file session.File) {
	s.answers = nil // the player has moved on from any other job
	s.run(func() saveAnswer {
		save, err := session.LoadSave(process, game, file)
		return saveAnswer{loaded: save, failed: err, loading: true}
	})
}

// poll returns the answer of a job that has just ended, or the zero value.
func (s *saves) poll() (answer saveAnswer) {
	select {
	case answer = <-s.answers:
		s.answers = nil
	default:
	}
	if answer.found != nil {
		s.newest = answer.found
	} else if answer.stored != nil {
		s.newest = answer.stored
	}
	return answer
}
