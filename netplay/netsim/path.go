package netsim

import (
	"time"

	"github.com/retick/retick/rng"
)

const (
	// overhead is what SCTP, DTLS, UDP and IP add to a message, in bytes.
	overhead = 97
	// segment is the most payload that one datagram carries.
	segment = 1150
	// maxBacklog is the queue of a full link, past which it drops.
	maxBacklog = 250 * time.Millisecond
)

// Path is one direction of a link. It decides the fate of each datagram.
type Path struct {
	link   Link
	random rng.Source
	losing bool          // the last datagram was lost
	busy   time.Duration // when the link will have sent what it has queued
}

// NewPath returns a path whose draws follow from the seed.
func NewPath(link Link, seed uint64) *Path { return &Path{link: link, random: rng.New(seed)} }

// Fate returns how long a datagram of size bytes that is sent at now takes to
// arrive, or false if it is lost.
func (p *Path) Fate(now time.Duration, size int) (time.Duration, bool) {
	delay := p.link.RTT / 2
	if p.link.Kbit > 0 {
		if p.busy-now > maxBacklog {
			return 0, false
		}
		p.busy = max(p.busy, now) + time.Duration(float64(size)*8e6/p.link.Kbit)
		delay += p.busy - now
	}
	if p.lose() {
		return 0, false
	}
	if p.link.Jitter > 0 {
		delay += time.Duration(p.unit() * float64(p.link.Jitter))
	}
	return delay, true
}

// lose draws from a two-state chain that has the link's mean loss and run.
func (p *Path) lose() bool {
	loss := p.link.LossPercent / 100
	switch {
	case loss == 0 || loss == 1:
		return loss == 1
	case p.link.Burst > 0:
		// A loss of more than half forces longer runs than a short Burst asks.
		burst := max(p.link.Burst, loss/(1-loss))
		if p.losing {
			loss = 1 - 1/burst
		} else {
			loss /= burst * (1 - loss)
		}
	}
	p.losing = p.unit() < loss
	return p.losing
}

func (p *Path) duplicates() bool { return p.link.DupPercent > 0 && p.unit() < p.link.DupPercent/100 }

// unit draws a number from 0 to below 1.
func (p *Path) unit() float64 { return float64(p.random.Uint64()>>11) / (1 << 53) }

// lossy returns the delay of a message, which is lost if any of its parts is.
func (p *Path) lossy(now time.Duration, size int) (delay time.Duration, ok bool) {
	ok = true
	for ; size > 0; size -= segment {
		d, arrives := p.Fate(now, min(size, segment)+overhead)
		delay, ok = max(delay, d), ok && arrives
	}
	return delay, ok
}

// reliable returns the delay of a message whose lost parts are sent again.
func (p *Path) reliable(now time.Duration, size int) (delay time.Duration) {
	const giveUp = time.Hour // the link loses everything
	for ; size > 0; size -= segment {
		var waited time.Duration
		for timeout := p.timeout(); waited < giveUp; timeout = min(2*timeout, max(time.Second, p.timeout())) {
			// Each try takes its capacity now, so that one late try does not
			// reserve the link until then.
			backlog := p.busy
			p.busy = 0
			d, arrives := p.Fate(now, min(size, segment)+overhead)
			queued := max(backlog-now, 0)
			p.busy += queued
			if arrives {
				waited += queued + d
				break
			}
			waited += timeout
			p.losing = p.unit() < p.link.LossPercent/100 // any burst is long over by then
		}
		delay = max(delay, waited)
	}
	return delay
}

// timeout is how long a sender waits before it first sends a part again.
func (p *Path) timeout() time.Duration { return p.link.RTT + 2*p.link.Jitter + 50*time.Millisecond }
