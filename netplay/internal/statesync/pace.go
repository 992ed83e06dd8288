package statesync

import (
	"slices"
	"time"
)

// Rates are in bytes a second.
const (
	firstRate, leastRate, mostRate = 64 << 10, 8 << 10, 8 << 20
	// A state takes this share of a link's capacity, less a reserve for the inputs.
	share, reserve = 0.92, 12 << 10
	// probeCost is the bytes of a burst's two probes on the wire.
	probeCost = 220

	// probeLag is the least time from a burst to the probe after it.
	probeLag = 6 * time.Millisecond
	// The time between bursts, before and after one has been seen to queue. A burst that fills
	// the link delays an input by the gap less a tick. The longer gap finds the rate sooner.
	searchGap, steadyGap = 24 * time.Millisecond, 16 * time.Millisecond
	// A probe that is late by less than this has met no queue.
	queueNoise = 3 * time.Millisecond

	// baseMemory is how long the shortest round trip is remembered, at least. The bursts rest once
	// in that time, or a small lasting queue would be taken for part of the link, and grow.
	baseMemory, rest = 2 * time.Second, 60 * time.Millisecond
	// Bursts stop when the probes of this much more than a round trip are unanswered.
	overdue = 60 * time.Millisecond

	// A link that polices its rate drops packets and builds no queue. The rate stays below
	// policedRate through a relay, which allows 512 KiB, and once this share of the probes is lost.
	heavyLoss   = 0.25
	policedRate = 384 << 10
)

// pace finds how fast a state can go without a queue building up in front of the inputs.
//
// The state leaves in bursts. A probe goes just before each, and another in a later update. Probes
// take the lossy lane, so they are delayed as inputs are, and never by a lost chunk. If the probe
// that leaves a time T after a burst of B bytes is late by Q, the link has carried the burst in T+Q,
// and so can carry at least B/(T+Q). That becomes the rate. On an idle link it is two or three times
// the last, but it does not pass the link's capacity. Behind a queue it is less, which drains the queue.
type pace struct {
	rate      float64
	estimates [4]float64 // the latest. Noise only ever delays a probe, so the highest counts
	queued    bool       // a burst has been seen to queue
	policed   bool

	burst             int // the last one's bytes, until a probe has followed it
	burstAt, probedAt time.Duration
	lag               time.Duration // from the last burst to the probe after it
	total, passed     int           // bytes sent in all, and before the newest probe that was answered

	probes       [256]sentProbe // by number, modulo the length
	sent, newest uint16         // the numbers of the last probe, and of the newest that was answered
	loss         float64
	trips        roundTrips
}

type sentProbe struct {
	number uint16 // 0 once it is answered
	at     time.Duration
	total  int           // bytes sent before it
	burst  int           // bytes of the burst that it follows, if any
	lag    time.Duration // since that burst
}

func newPace() *pace { return &pace{rate: firstRate} }

// upcoming returns about the bytes of the next two bursts.
func (p *pace) upcoming() int { return int(p.rate*2*max(searchGap, 2*p.lag).Seconds()) + chunkSize }

// probeDue reports whether the last burst's probe should leave now.
func (p *pace) probeDue(now time.Duration) bool { return p.burst > 0 && now-p.burstAt >= probeLag }

// probe notes that a probe leaves, and returns its number, which is never 0.
func (p *pace) probe(now time.Duration) uint16 {
	p.sent = max(p.sent+1, 1)
	next := sentProbe{number: p.sent, at: now, total: p.total}
	if p.probeDue(now) {
		next.burst, next.lag = p.burst, now-p.burstAt
		p.burst, p.lag = 0, next.lag
	}
	p.probes[int(p.sent)%len(p.probes)], p.probedAt = next, now
	return p.sent
}

// allowance returns the most bytes for a burst now.
func (p *pace) allowance(now time.Duration) int {
	if p.total == 0 { // most states are small, and need no more
		return 2 * chunkSize
	}
	gap, waited := searchGap, now-p.burstAt
	if p.queued {
		gap = steadyGap
	}
	bytesIn := func(d time.Duration) int { return int(p.rate * d.Seconds()) }
	flight := max(bytesIn(p.trips.base()+2*p.trips.jitter+overdue), 4*chunkSize)
	resting := p.queued && now%baseMemory < rest
	if resting || p.burst > 0 || waited < gap || bytesIn(waited) < chunkSize || p.total-p.passed >= flight {
		return 0
	}
	// Time lost to a wait is not made up, but a machine that updates seldom sends more at once.
	longest := max(gap+probeLag/2, 2*min(p.lag, now-p.probedAt))
	return max(bytesIn(min(waited, longest))-probeCost, chunkSize)
}

// noteBurst notes that a burst has left.
func (p *pace) noteBurst(now time.Duration, size int) {
	p.burst, p.burstAt, p.total = size, now, p.total+size
}

// onAnswer takes the answer to a probe, and the time when it would have come had the other
// machine answered at once.
func (p *pace) onAnswer(number uint16, at time.Duration) {
	answered := &p.probes[int(number)%len(p.probes)]
	if number == 0 || answered.number != number {
		return
	}
	answered.number = 0
	p.countLoss(number)
	p.passed = max(p.passed, answered.total)
	queue := p.trips.add(at, max(at-answered.at, 0), answered.burst == 0)
	if answered.burst == 0 {
		return
	}
	p.queued = p.queued || queue > queueNoise
	copy(p.estimates[1:], p.estimates[:])
	p.estimates[0] = float64(answered.burst+probeCost) / (answered.lag + queue).Seconds()
	p.rate = min(max(share*slices.Max(p.estimates[:])-reserve, leastRate), mostRate)
	if p.policed {
		p.rate = min(p.rate, policedRate)
	}
}

// countLoss counts the probes that an answer has overtaken as lost, until their own answers come.
func (p *pace) countLoss(number uint16) {
	const weight = 1.0 / 32
	ahead := int(int16(number - p.newest))
	if ahead < 0 {
		p.loss = max(p.loss-weight, 0)
		return
	}
	p.newest = number
	for range ahead - 1 {
		p.loss += (1 - p.loss) * weight
	}
	p.loss -= p.loss * weight
	p.policed = p.policed || p.loss > heavyLoss
}

// roundTrips tells the time that a probe has spent in queues from the rest of its round trip.
type roundTrips struct {
	least     [2]time.Duration // in this period of baseMemory, and in the one before
	periodEnd time.Duration
	last      time.Duration
	jitter    time.Duration // the mean change from one to the next
}

func (r *roundTrips) base() time.Duration { return min(r.least[0], r.least[1]) }

// add takes a round trip, and returns how much of it was a queue. Only a probe that follows
// no burst shows the link's own jitter.
func (r *roundTrips) add(now, trip time.Duration, idle bool) (queue time.Duration) {
	if r.periodEnd == 0 {
		r.least[0], r.last = trip, trip
	}
	if now >= r.periodEnd {
		r.least, r.periodEnd = [2]time.Duration{trip, r.least[0]}, now+baseMemory
	}
	r.least[0] = min(r.least[0], trip)
	if idle {
		// One great change, as when a queue empties, is no jitter.
		r.jitter += (min((trip-r.last).Abs(), 2*r.jitter+queueNoise) - r.jitter) / 8
		r.last = trip
	}
	return max(trip-r.base()-r.jitter/2, 0)
}
