// Package flow holds what paces a link: the [Throttle] on a line's
// updates, the [Queue] of a player's inputs, and a client's [Playout] clock.
package flow

import (
	"time"

	"github.com/retick/retick/netplay/world/internal/wire"
)

// Overhead is what SCTP, DTLS, UDP and IP add to a packet, in bytes.
const Overhead = 97

const (
	// Rates are in bytes a second, with overhead.
	firstRate, leastRate, mostRate = 8_000, 1_000, 32_000
	// worthwhile is the least that a link with a backlog sends at once. Smaller updates
	// would be mostly overhead.
	worthwhile = 300
	window     = 400 * time.Millisecond
	// queued is the delay, beyond the link's own and its jitter, that shows a queue.
	queued = 30 * time.Millisecond
	// After unanswered without an acknowledgement, only probes are sent.
	unanswered, probeGap = 700 * time.Millisecond, 250 * time.Millisecond
	interval             = time.Second / wire.UpdateRate
)

// Throttle finds how much a link can carry without a queue, from its round trips. It
// ignores loss, which on a radio says nothing of capacity.
type Throttle struct {
	rate, tokens               float64
	filledAt, sentAt, answerAt time.Duration

	base, last, smooth time.Duration // round trips: the least, the latest and the mean
	jitter             time.Duration // the mean fall from one to the next
	timed              bool

	// These describe the window since `from`.
	from      time.Duration
	least     time.Duration
	samples   int
	delivered int
	limited   bool
	cutAt     time.Duration // what was sent before says nothing of the present rate
}

// NewThrottle returns the throttle of a link that opened at now.
func NewThrottle(now time.Duration) Throttle {
	return Throttle{rate: firstRate, filledAt: now - interval, answerAt: now, from: now, cutAt: now}
}

// RTT returns the mean round trip, or 0 before the first.
func (t *Throttle) RTT() time.Duration { return t.smooth }

// Budget returns the bytes that an update may take, or false if it should be left out.
// Behind says that the last one was cut short.
func (t *Throttle) Budget(now time.Duration, behind bool) (int, bool) {
	t.tokens = min(t.tokens+t.rate*(now-t.filledAt).Seconds(), max(1.5*t.rate/wire.UpdateRate, worthwhile))
	t.filledAt = now
	if now-t.answerAt > unanswered+t.base {
		return 0, now-t.sentAt >= probeGap
	}
	enough := t.tokens >= worthwhile || !behind && t.tokens >= 1.5*Overhead
	t.limited = t.limited || behind || !enough
	return int(t.tokens), enough
}

// Sent counts a packet of size bytes, without overhead.
func (t *Throttle) Sent(now time.Duration, size int) {
	t.sentAt, t.tokens = now, max(t.tokens-float64(size+Overhead), -wire.MaxPacket)
}

// Delivered counts acknowledged bytes, with overhead.
func (t *Throttle) Delivered(now time.Duration, bytes int) {
	t.answerAt = now
	t.delivered += bytes
}

// Timed takes the round trip of a packet, and now and then changes the rate.
func (t *Throttle) Timed(now, sentAt, rtt time.Duration) {
	rtt = max(rtt, 0)
	if !t.timed {
		t.timed, t.base, t.last, t.smooth = true, rtt, rtt, rtt
	}
	t.jitter += (max(t.last-rtt, 0) - t.jitter) / 16
	t.smooth += (rtt - t.smooth) / 8
	t.base, t.last = min(t.base, rtt), rtt
	if t.samples == 0 || rtt < t.least {
		t.least = rtt
	}
	t.samples++
	if now-t.from < window {
		return
	}
	switch {
	case t.least <= t.base+queued+3*t.jitter:
		if t.limited {
			t.rate = min(t.rate*1.08, mostRate)
		}
	case sentAt < t.cutAt+window:
	case t.rate == leastRate:
		// So little cannot keep a queue: the route has become longer.
		t.base, t.rate = t.least, 2*leastRate
	default:
		t.rate = max(0.8*min(t.rate, float64(t.delivered)/(now-t.from).Seconds()), leastRate)
		t.cutAt = now
	}
	t.from, t.samples, t.delivered, t.limited = now, 0, 0, false
}
