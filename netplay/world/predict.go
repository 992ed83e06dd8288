package world

import (
	"slices"

	"github.com/retick/retick/netplay/world/internal/replica"
	"github.com/retick/retick/netplay/world/internal/wire"
)

// prediction runs a client's hero ahead of the line.
//
// Invariant: hero is told, moved by each of inputs.
type prediction[H any, I comparable] struct {
	physics              Physics[H, I]
	told, previous, hero H
	inputs               []I
	packed               []wire.Input // the same, as they are sent
	applied              int64        // counts the inputs before those
	arrived              int          // how many of those the line has
	// ease is added to the hero's place, and fades.
	ease replica.Point
}

func (p *prediction[H, I]) move(in I, packed wire.Input) {
	p.inputs, p.packed = append(p.inputs, in), append(p.packed, packed)
	p.previous = p.hero
	p.physics.Move(&p.hero, in)
}

// newlyApplied returns how many more inputs an update answers, or false if it claims
// one that was never made.
func (p *prediction[H, I]) newlyApplied(own *wire.Own) (int, bool) {
	n := int(own.Applied - uint16(p.applied))
	return n, n+own.Waiting <= len(p.inputs)
}

// answer drops the inputs that the line has applied to told.
func (p *prediction[H, I]) answer(applied, waiting int) {
	p.applied, p.arrived = p.applied+int64(applied), waiting
	p.inputs, p.packed = slices.Delete(p.inputs, 0, applied), slices.Delete(p.packed, 0, applied)
}

// reconcile predicts again from told, and reports whether that moved the hero.
func (p *prediction[H, I]) reconcile() bool {
	before := p.physics.Place(&p.hero)
	p.previous, p.hero = p.told, p.told
	for i, in := range p.inputs {
		if i == len(p.inputs)-1 {
			p.previous = p.hero
		}
		p.physics.Move(&p.hero, in)
	}
	after := p.physics.Place(&p.hero)
	p.ease = p.ease.Plus(replica.PointOf(before).Minus(replica.PointOf(after)), 1)
	if p.ease.Len() > teleport.Float() {
		p.ease = replica.Point{}
	}
	return before != after
}

// place returns where to draw the hero, a fraction of a tick after previous.
func (p *prediction[H, I]) place(fraction float64) replica.Point {
	from, to := p.physics.Place(&p.previous), p.physics.Place(&p.hero)
	if jumps(from, to) {
		from = to
	}
	start := replica.PointOf(from)
	return start.Plus(replica.PointOf(to).Minus(start), fraction).Plus(p.ease, 1)
}
