package ebitenrun

import (
	"slices"

	"github.com/retick/retick/rollback"
)

// openEffects holds the effects that [App.EffectStage] has heard start and not yet end. A match
// that is left reports no more, and a looping sound must still be stopped.
type openEffects[E comparable] []rollback.Effect[E]

func (o *openEffects[E]) report(e rollback.Effect[E], hook func(rollback.Effect[E])) {
	if hook == nil {
		return
	}
	if e.Stage == rollback.Started {
		*o = append(*o, e)
	} else {
		at := slices.IndexFunc(*o, func(open rollback.Effect[E]) bool { return open.ID == e.ID })
		if at < 0 {
			return // it has been cancelled already
		}
		*o = slices.Delete(*o, at, at+1)
	}
	hook(e)
}

func (o *openEffects[E]) cancelAll(hook func(rollback.Effect[E])) {
	for len(*o) > 0 {
		e := (*o)[0]
		e.Stage = rollback.Cancelled
		o.report(e, hook)
	}
}
