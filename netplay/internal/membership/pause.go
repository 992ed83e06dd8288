package membership

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// Stance is what a heartbeat says of pausing.
type Stance struct {
	Asking  bool // it wants a pause
	Holding bool // it has seen all agree, and steps no further than the furthest member
	Head    sim.Frame
}

// Pause is this machine's part in pausing by agreement. A match is paused while every member
// asks for that, so any one of them can refuse or end it.
//
// It needs no vote, since a pause changes no input and no state. Each member that sees all
// asking stops, and then steps on to the furthest head that it hears of. Heads only rise to
// one that there already is, so all come to rest at the same frame.
//
// Invariant: while it is holding, either all ask or a countdown runs.
type Pause struct {
	clock *clock.Clock

	holding  bool
	asking   bool
	askedAt  time.Duration
	agreed   bool
	resumeAt time.Duration
	stop     sim.Frame

	askers, holders agree.Set // of the others
	settled         bool      // they all hold, so stop is final
}

// NewPause returns the pause of a match in which no one has asked for one.
func NewPause(c *clock.Clock) Pause { return Pause{clock: c} }

// Ask makes or withdraws this machine's request.
func (p *Pause) Ask(on bool) { p.asking, p.askedAt = on, p.clock.Now() }

// Holding reports whether this machine steps no further than Stop.
func (p *Pause) Holding() bool { return p.holding }

// Stop returns the furthest head of any member, while holding.
func (p *Pause) Stop() sim.Frame { return p.stop }

// Pending reports whether there is any talk of a pause, so that heartbeats must flow.
func (p *Pause) Pending() bool { return p.asking || p.holding || p.askers != 0 }

// Stance returns what to tell the others.
func (p *Pause) Stance(head sim.Frame) Stance {
	if !p.asking && !p.holding {
		return Stance{}
	}
	return Stance{p.asking, p.holding, head}
}

// Status returns who asks, and whether the match stands at its last frame with all of it
// confirmed. left is the time until it goes on, or 0 if no one has ended the pause.
func (p *Pause) Status(self agree.Machine, confirmed sim.Frame) (asking agree.Set, paused bool, left time.Duration) {
	asking = p.askers
	if p.asking {
		asking |= agree.Only(self)
	}
	if p.holding && !p.agreed {
		left = max(p.resumeAt-p.clock.Now(), time.Millisecond)
	}
	return asking, p.holding && p.settled && confirmed >= p.stop, left
}

// Update reads the members' heartbeats.
func (p *Pause) Update(g *Group, head sim.Frame) {
	others := g.Views.Others()
	p.askers, p.holders, p.stop = p.askers&others, p.holders&others, head
	// A calm packet that was overtaken hides a heartbeat for a moment, and is no news.
	for m := range g.Detector.where(others, func(c *contact) bool { return c.hasBeat }).All() {
		stance := g.Detector.members[m].beat.Stance
		p.askers, p.holders, p.stop = with(p.askers, m, stance.Asking), with(p.holders, m, stance.Holding), max(p.stop, stance.Head)
	}

	wasAgreed, now := p.agreed, p.clock.Now()
	p.agreed, p.settled = p.asking && p.askers == others, p.holders == others
	switch {
	case p.agreed:
		p.holding = true
	case wasAgreed:
		p.asking, p.resumeAt = false, now+wire.PauseResumeWait
	case now-p.askedAt > wire.PauseAskLasts:
		p.asking = false
	}
	// A member that neither asks nor holds is playing, and must not be kept waiting.
	if !p.agreed && (now >= p.resumeAt || others == 0 || p.askers|p.holders != others) {
		p.holding = false
	}
}

func with(set agree.Set, m agree.Machine, in bool) agree.Set {
	if in {
		return set | agree.Only(m)
	}
	return set &^ agree.Only(m)
}
