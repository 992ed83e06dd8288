package netplay

import (
	"math"
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

const (
	// maxStretch is the most that time sync changes the length of a tick.
	maxStretch = 0.05
	// tuneGap is how often the speed is set anew.
	tuneGap = 100 * time.Millisecond
	// maxSteps bounds the steps of one tick while catching up.
	maxSteps = 8
	// maxAutoDelay is the most lag that an automatic delay adds to the controls.
	maxAutoDelay = 50 * time.Millisecond
)

// pacing decides when ticks run and when packets go.
type pacing struct {
	clock    sim.Clock
	stretch  float64 // the clock runs at 1+stretch
	drift    float64 // the part of stretch that offsets a lasting clock error
	lead     float64
	tunedAt  time.Duration
	position float64 // the head once this Update's ticks have run, with the fraction

	delay     int
	delayedAt time.Duration

	// credit is the ticks that this machine has lost and may make up. It keeps
	// a peer that races ahead from dragging it along.
	credit    int
	outrun    bool // an input has come from past the head, so behind may hold
	stalled   bool // the last tick did not step
	steppedAt time.Duration
	seated    bool // local input has been read in this life

	sinceSend int // ticks
	urgent    int // ticks that must each send, after a change of input
}

func (p *peer) startPacing() {
	p.clock = sim.NewClock(int(p.terms.Rate))
	p.credit = p.line.Window()
	if len(p.cfg.Machines) > 1 {
		p.delay = 1
	}
	p.setDelay(p.cfg.Delay)
}

func (p *peer) setDelay(delay Delay) {
	if p.cfg.Delay = delay; delay.fixed {
		p.delay = delay.ticks
	}
}

// ticks converts a time to ticks.
func (p *peer) ticks(d time.Duration) float64 { return float64(d) * float64(p.terms.Rate) / 1e9 }

func (p *peer) ticksDue(elapsed time.Duration) int {
	due, lost := p.clock.Advance(elapsed + time.Duration(float64(elapsed)*p.stretch))
	p.earn(lost)
	p.position = float64(p.line.Head()) + float64(due) + p.clock.Fraction()
	return due
}

func (p *peer) earn(ticks int) { p.credit = min(p.credit+ticks, 2*rollback.MaxWindow) }

func (p *peer) untilTick() time.Duration {
	return time.Duration(math.Ceil(float64(p.clock.UntilNext()) / (1 + p.stretch)))
}

func (p *peer) fraction() float64 {
	if p.stalled || p.phase != Playing && p.phase != Watching {
		return 1
	}
	return p.clock.Fraction()
}

// play runs a member's ticks.
func (p *peer) play(due int) {
	if due == 0 {
		return
	}
	// A correction is made even if no step follows: a stall must not hide it.
	if p.line.Stale() || p.line.Full() {
		p.settle()
	}
	for range due {
		if p.stalled = p.line.Full(); p.stalled {
			p.stats.StalledTicks++
			p.earn(1)
			continue
		}
		p.step()
		for extra := 1; extra < maxSteps && p.outrun && p.credit > 0 && p.behind() && !p.line.Full(); extra++ {
			p.credit--
			p.step()
		}
	}
	if p.lapsed(&p.tunedAt, tuneGap) {
		p.tuneSpeed()
		p.tuneDelay()
	}
}

// step reads the local input and simulates a frame. When the delay has grown
// the input fills the gap, and when it has shrunk no input is read until the
// frames already sent are used up, so none is ever lost or changed.
func (p *peer) step() {
	if count := int(p.line.Head()-p.held(p.self)) + p.delay + 1; count > 0 {
		p.seated = true
		start := p.held(p.self)
		packed, changed := p.inputs.poll(p.cfg.Machines[p.self], count)
		if p.own.add(start, count, packed, changed); changed {
			p.urgent = 3
		}
	}
	p.line.Step()
	p.steppedAt = p.awake
	p.settle()
}

func (p *peer) settle() { p.settleUpTo(p.vote.Limit()) }

// settleUpTo stops at each checkpoint, since the timeline may keep no earlier state.
func (p *peer) settleUpTo(limit sim.Frame) {
	for {
		next := (p.line.Confirmed()/checkEvery + 1) * checkEvery
		if p.line.Settle(min(limit, next)); p.line.Confirmed() < next {
			return
		}
		p.archive.record()
		p.checks.due = true
	}
}

// behind reports whether another member's inputs arrive from this machine's
// future, as they do after a pause or a join.
func (p *peer) behind() bool {
	const slack = 2
	own := p.line.Head() + sim.Frame(p.delay/2+slack)
	p.outrun = false
	for m := range p.others().All() {
		p.outrun = p.outrun || p.held(m) > p.line.Head()
		if t := &p.members[m]; t.meter.hasAhead && p.held(m)-sim.Frame(t.meter.delay/2) > own {
			return true
		}
	}
	return false
}

// tuneSpeed steers the mean lead to zero. The gains are low enough for the
// estimate's age, half a round trip and its smoothing, not to cause swinging.
func (p *peer) tuneSpeed() {
	const (
		gain     = 1.2   // stretch per second of lead
		learning = 0.06  // share of that which becomes drift, at each tuning
		leak     = 0.005 // keeps all the machines from drifting off together
	)
	var sum, links float64
	for m := range (p.others() &^ p.wants).All() {
		if lead, known := p.members[m].meter.lead(); known {
			sum, links = sum+lead, links+1
		}
	}
	p.lead = sum / max(links, 1)
	push := -gain * p.lead / float64(p.terms.Rate)
	if math.Abs(p.drift+push) < maxStretch && !p.stalled {
		p.drift += push * learning
	}
	p.drift *= 1 - leak
	p.stretch = min(max(p.drift+push, -maxStretch), maxStretch)
}

// tuneDelay moves an automatic delay, a tick at a time, to half the one-way
// trip of the worst link. The other half is left to rollback.
func (p *peer) tuneDelay() {
	if p.cfg.Delay.fixed {
		return
	}
	var ideal float64
	if p.others() != 0 {
		ideal = max(p.ticks(min(p.roundTrip()/4, maxAutoDelay)), 1)
	}
	// The margin keeps a round trip near a boundary from flipping the delay.
	const margin = 0.75
	if gap := ideal - float64(p.delay); math.Abs(gap) > margin && p.lapsed(&p.delayedAt, 500*time.Millisecond) {
		p.delay += int(math.Copysign(1, gap))
	}
}

// roundTrip returns the worst link's.
func (p *peer) roundTrip() time.Duration {
	var worst time.Duration
	for m := range p.others().All() {
		worst = max(worst, p.members[m].meter.roundTrip)
	}
	return worst
}
