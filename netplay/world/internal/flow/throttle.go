// Package flow holds what paces a link: the [Throttle] on a line's
// updates, the [Queue] of a player's inputs, and a client's [Playout] clock.
package flow

import (
	"math"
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
	// The rate is judged once a window, by the quickest round trip in it.
	window = 400 * time.Millisecond
	// A link's own round trip is the least of the last two eras.
	era = 5 * time.Second
	// After unanswered without an acknowledgement, only the hero is sent, and seldom.
	unanswered, knockGap = 700 * time.Millisecond, 250 * time.Millisecond
	interval             = time.Second / wire.UpdateRate
	never                = time.Duration(math.MaxInt64)
)

// Throttle finds how much a link can carry without a queue, from its round trips. It
// ignores loss, which on a radio says nothing of capacity.
//
// An update has a slot, the time until the next. If it adds less than its slot to the
// link's own delay, the link has room. If it adds more, the next will queue behind it.
type Throttle struct {
	rate, tokens               float64
	filledAt, sentAt, answerAt time.Duration

	bases        [2]time.Duration // the least round trip of this era, and of the last
	era          time.Duration
	last, smooth time.Duration // round trips
	jitter       time.Duration // the mean fall from one to the next
	strained     bool          // the last window showed no room

	// These describe the window since `from`.
	from, least time.Duration
	delivered   int
	limited     bool
	changedAt   time.Duration // what was sent before says nothing of the present rate
}

// NewThrottle returns the throttle of a link that opened at now.
func NewThrottle(now time.Duration) Throttle {
	return Throttle{
		rate: firstRate, filledAt: now - interval, sentAt: now - knockGap, answerAt: now,
		bases: [2]time.Duration{never, never}, from: now, least: never, changedAt: now - window,
	}
}

// RTT returns the mean round trip, or 0 before the first.
func (t *Throttle) RTT() time.Duration { return t.smooth }

func (t *Throttle) slot() time.Duration {
	return max(interval, time.Duration(worthwhile/t.rate*float64(time.Second)))
}

// Budget returns the bytes that an update may take, or false if it should be left out.
// Behind says that the last one was cut short.
func (t *Throttle) Budget(now time.Duration, behind bool) (int, bool) {
	t.tokens = min(t.tokens+t.rate*(now-t.filledAt).Seconds(), t.rate*(t.slot()+interval/2).Seconds())
	t.filledAt = now
	if now-t.answerAt > unanswered+t.smooth {
		return 0, now-t.sentAt >= knockGap
	}
	// The link's own round trip is measured before anything is loaded on it. Otherwise a
	// crowd that came at once would take the queue that it made for the route.
	if t.bases[0] == never {
		return 0, now-t.sentAt > 3*interval/2
	}
	enough := t.tokens >= worthwhile || !behind && t.tokens >= 1.5*Overhead
	t.limited = t.limited || behind || !enough
	// A longer route looks like a queue. To tell them apart, a strained link carries only
	// the hero as each era begins. Links that share an uplink do so together.
	if t.strained && now%era < t.slot()+2*interval {
		return 0, enough
	}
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
	if t.bases[0] == never {
		t.last, t.smooth = rtt, rtt
	}
	if sentAt/era > t.era {
		t.era, t.bases = sentAt/era, [2]time.Duration{rtt, t.bases[0]}
	}
	// A fall of more than an interval is a queue that drained.
	t.jitter += (min(max(t.last-rtt, 0), interval) - t.jitter) / 32
	t.smooth += (rtt - t.smooth) / 8
	t.bases[0], t.least, t.last = min(t.bases[0], rtt), min(t.least, rtt), rtt
	if now-t.from < window {
		return
	}
	load := float64(t.least-min(t.bases[0], t.bases[1], t.least)-t.jitter) / float64(t.slot())
	t.strained = load > 0.4
	switch {
	case sentAt < t.changedAt+window/2:
	case load > 1:
		t.rate, t.changedAt = max(0.85*min(t.rate, float64(t.delivered)/(now-t.from).Seconds()), leastRate), now
	case t.limited && load < 0.6:
		t.rate, t.changedAt = min(t.rate*(1+(0.6-max(load, 0))/3), mostRate), now
	}
	t.from, t.least, t.delivered, t.limited = now, never, 0, false
}
