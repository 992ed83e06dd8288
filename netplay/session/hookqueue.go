package session

import (
	"slices"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Bounds on what waits for one Update.
const (
	maxCorrections = 8
	maxEvents      = 64
)

// hookQueue holds copies of what a match has reported, until the next Update.
type hookQueue[S any, E comparable] struct {
	effects     []rollback.Effect[E]
	corrections []correction[S]
	events      []netplay.Event
}

// correction holds its states by pointer, since a copy must stay where it was made.
type correction[S any] struct{ before, after *S }

func (c *correction[S]) set(layout *sim.Layout[S], before, after *S) {
	if c.before == nil {
		c.before, c.after = new(S), new(S)
	}
	layout.Copy(c.before, before)
	layout.Copy(c.after, after)
}

func (q *hookQueue[S, E]) addCorrection(layout *sim.Layout[S], before, after *S) {
	n := len(q.corrections)
	if n == maxCorrections {
		return
	}
	q.corrections = slices.Grow(q.corrections, 1)[:n+1]
	q.corrections[n].set(layout, before, after)
}

func (q *hookQueue[S, E]) addEvent(event netplay.Event) {
	if len(q.events) == maxEvents {
		q.events = slices.Delete(q.events, 0, 1)
	}
	event.Fields = slices.Clone(event.Fields)
	q.events = append(q.events, event)
}

// deliver passes the queue's contents to the hooks. The error is a hook's panic.
func deliver[S any, I, E comparable](q *hookQueue[S, E], hooks *netplay.Hooks[S, I, E]) (err error) {
	defer sim.CatchPanic(&err)
	for i := range q.corrections {
		if hooks.Correct != nil {
			hooks.Correct(q.corrections[i].before, q.corrections[i].after)
		}
	}
	for _, effect := range q.effects {
		hooks.Effect(effect)
	}
	for _, event := range q.events {
		hooks.Event(event)
	}
	return nil
}

func (q *hookQueue[S, E]) clear() {
	q.effects, q.corrections, q.events = q.effects[:0], q.corrections[:0], q.events[:0]
}
