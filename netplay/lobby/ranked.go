package lobby

import (
	"time"

	"github.com/retick/retick/netplay/internal/notary"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

const (
	// A ranked match is given up when no more of it has been signed for so long.
	// The first outlasts linking, and the second a countdown or a reload.
	firstProofWait = 40 * time.Second
	proofWait      = 20 * time.Second
	// stalledAfter is the age of a proof past which leaving is not quitting.
	stalledAfter = 1500 * time.Millisecond
	// reportEvery is how often a report is repeated until the server has taken it.
	reportEvery = 5 * time.Second
	// reportPatience is how long a closing room waits for that.
	reportPatience = 5 * time.Second
)

// claim is what this machine can prove of a ranked match. Room.mu guards it.
type claim struct {
	match    string
	proof    notary.Proof
	provedAt time.Time
	due      time.Time // when to report if nothing more is proved
	sentAt   time.Time
}

// terms lets a match keep the claim up to date.
func (r *Room) terms(p *play) *notary.Terms {
	c := p.claim
	return &notary.Terms{
		Charter: *p.match.Charter(p.spec),
		Key:     r.opts.Profile.key(r.opts.Server),
		Proved: func(proof notary.Proof, over bool) {
			r.mu.Lock()
			defer r.mu.Unlock()
			c.proof, c.provedAt, c.due = proof, time.Now(), time.Now().Add(proofWait)
			if over {
				r.report(c)
			}
		},
		Failed: func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.report(c)
		},
	}
}

// report gives this machine's last word, and needs r.mu.
func (r *Room) report(c *claim) {
	c.sentAt = time.Now()
	r.send(wire.Message{Type: wire.TypeReport, Report: &wire.Report{Match: c.match, Proof: c.proof}})
}

// wanted reports whether the server still lacks a claim. It needs r.mu.
func (r *Room) wanted(c *claim) bool {
	return c != nil && r.state.Match != nil && r.state.Match.Ranked == c.match && r.state.Results == nil && !r.self().Reported
}

// pressClaim reports when the match has stalled or the server asks, and again
// until the report is taken. It goes on after this machine is back in the room.
func (r *Room) pressClaim(c *claim) {
	for tick := time.Tick(250 * time.Millisecond); ; {
		select {
		case <-r.ctx.Done():
			return
		case <-tick:
		}
		r.mu.Lock()
		wanted := r.wanted(c)
		if wanted && r.sock != nil && time.Since(c.sentAt) > reportEvery && (!c.sentAt.IsZero() || r.state.Match.Asked || time.Now().After(c.due)) {
			r.report(c)
		}
		r.mu.Unlock()
		if !wanted {
			return
		}
	}
}

// reportOnExit makes sure that a player who leaves a match that is over, has
// stalled or has been stopped by another team is not taken for a quitter. It says
// whether a report is on its way, and needs r.mu.
func (r *Room) reportOnExit() bool {
	c := r.claim
	if !r.wanted(c) {
		return false
	}
	if c.sentAt.IsZero() && (r.state.Match.Asked || time.Since(c.provedAt) > stalledAfter) {
		r.report(c)
	}
	return !c.sentAt.IsZero()
}
