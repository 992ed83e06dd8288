package world

import (
	"math"
	"slices"

	"github.com/retick/retick/netplay/world/internal/replica"
	"github.com/retick/retick/netplay/world/internal/wire"
	"github.com/retick/retick/sim"
)

// prediction runs a client's hero ahead of the line.
//
// Invariant: hero is confirmed, which the line sent, moved by each of inputs.
type prediction[H any, I comparable] struct {
	physics                   Physics[H, I]
	layout                    *sim.Layout[I]
	confirmed, previous, hero H
	inputs                    []I
	packed                    []wire.Input // the same, as they are sent
	applied                   int64        // counts the inputs before those
	arrived                   int          // how many of those the line has
	saw                       int64        // the tick on screen at the last input
	// ease is added to the hero's place, and fades.
	ease replica.Point
}

// move applies an input that the player gave while the screen showed the tick saw.
func (p *prediction[H, I]) move(in I, saw float64) {
	// A steady count packs into a run, so it is corrected only when it is a whole tick out.
	p.saw++
	if math.Abs(float64(p.saw)-saw) >= 1 {
		p.saw = int64(math.Round(saw))
	}
	last := len(p.inputs)
	p.inputs, p.packed = append(p.inputs, in), append(p.packed, wire.Input{Saw: uint16(p.saw)})
	p.layout.Append(p.packed[last].Packed[:0], &p.inputs[last])
	p.previous = p.hero
	p.physics.Move(&p.hero, in)
}

// newlyApplied returns how many more inputs an update answers, or false if it claims
// one that was never made.
func (p *prediction[H, I]) newlyApplied(own *wire.Own) (int, bool) {
	n := int(own.Applied - uint16(p.applied))
	return n, n+own.Waiting <= len(p.inputs)
}

// answer drops the inputs that the line has applied to confirmed.
func (p *prediction[H, I]) answer(applied, waiting int) {
	p.applied, p.arrived = p.applied+int64(applied), waiting
	p.inputs, p.packed = slices.Delete(p.inputs, 0, applied), slices.Delete(p.packed, 0, applied)
}

// reconcile predicts again from confirmed, and reports whether that moved the hero. Without
// replay it breaks the invariant, to show why that is there.
func (p *prediction[H, I]) reconcile(replay bool) bool {
	before := p.physics.Place(&p.hero)
	p.previous, p.hero = p.confirmed, p.confirmed
	if !replay {
		p.ease = replica.Point{}
		return before != p.physics.Place(&p.hero)
	}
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
