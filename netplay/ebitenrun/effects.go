package ebitenrun

import (
	"slices"

	"github.com/retick/retick/rollback"
)

// effectStages passes effects to [App.EffectStage]. A match that is left reports no more, yet a
// looping sound must still be stopped, so it cancels what such a match leaves open.
//
// Invariant: the hook hears each effect start once and end once, before its ID is used again.
type effectStages[E comparable] struct {
	match       int // of the open ones, as the view counts
	fresh, open []rollback.Effect[E]
}

// report passes on the effects of one display frame, which are of a match.
func (s *effectStages[E]) report(match int, running bool, hook func(rollback.Effect[E])) {
	if match != s.match {
		s.cancelAll(hook)
	}
	s.match = match
	for _, e := range s.fresh {
		at := slices.IndexFunc(s.open, func(open rollback.Effect[E]) bool { return open.ID == e.ID })
		switch {
		case e.Stage == rollback.Started:
			s.open = append(s.open, e)
		case at >= 0:
			s.open = slices.Delete(s.open, at, at+1)
		default:
			continue // it has been cancelled already
		}
		hook(e)
	}
	s.fresh = s.fresh[:0]
	if !running {
		s.cancelAll(hook)
	}
}

func (s *effectStages[E]) cancelAll(hook func(rollback.Effect[E])) {
	for _, e := range s.open {
		e.Stage = rollback.Cancelled
		hook(e)
	}
	s.open = s.open[:0]
}
