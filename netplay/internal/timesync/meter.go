package timesync

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/sim"
)

const (
	// reportGap is the longest time between reports.
	reportGap = 125 * time.Millisecond
	// maxRoundTrip bounds a sample, whatever a peer echoes.
	maxRoundTrip = 5 * time.Second
	// sampleSlack is how far rounding and unequal clocks may put a sample off.
	sampleSlack = 20 * time.Millisecond
	// aheadUnits is the wire's resolution of a tick.
	aheadUnits = 16
)

// Meter measures the link to one member: its round trip, its loss, and how far each end
// has to predict the other. The zero value has measured nothing.
type Meter struct {
	roundTrip time.Duration // smoothed; 0 until measured
	jitter    time.Duration // the mean distance of a sample from roundTrip
	delay     int           // the member's input delay

	// ahead is how far this machine is past the member's newest input when that arrives,
	// smoothed, in ticks: the depth of a rollback on this link. theirs is the member's own.
	ahead, theirs       float64
	hasAhead, hasTheirs bool

	stamp     uint16 // the member's newest
	stampedAt time.Duration
	hasStamp  bool

	sent, received   uint16  // packets; received counts from the member's last report
	theirSent        uint16  // as of that report
	expected, missed float64 // decaying sums

	firstAt     time.Duration // the real time of the first report
	hasReported bool
	reportedAt  time.Duration
	reported    sim.Frame // the checkpoint that went with the last report
}

// Sending counts a packet to the member, and says whether it needs a report: with each new
// checkpoint, since the two travel together, and otherwise every [reportGap].
func (m *Meter) Sending(c *clock.Clock, checkpoint sim.Frame) (report bool) {
	m.sent++
	return checkpoint != m.reported || c.Since(m.reportedAt) > reportGap
}

// Report returns the report that goes with a checkpoint, from a machine with an input delay.
func (m *Meter) Report(c *clock.Clock, checkpoint sim.Frame, delay int) Report {
	m.reported, m.reportedAt = checkpoint, c.Now()
	if !m.hasReported {
		m.firstAt, m.hasReported = c.Real(), true
	}
	return Report{
		Stamp:    uint16(c.Real().Milliseconds()),
		Measured: m.hasStamp && m.hasAhead,
		Echo:     m.stamp + uint16((c.Real() - m.stampedAt).Round(time.Millisecond).Milliseconds()),
		Ahead:    int16(min(max(m.ahead*aheadUnits, math.MinInt16), math.MaxInt16)),
		Delay:    uint8(delay),
		Sent:     m.sent,
	}
}

// Received counts a packet from the member.
func (m *Meter) Received() { m.received++ }

// Arrived takes how many ticks this machine was past a new input when that arrived.
func (m *Meter) Arrived(ahead float64) {
	if !m.hasAhead {
		m.ahead, m.hasAhead = ahead, true
	}
	m.ahead += (ahead - m.ahead) * (1.0 / 8)
}

// OnReport takes the member's report, and the real time at which it arrived.
func (m *Meter) OnReport(r *Report, arrival time.Duration) {
	expected := int16(r.Sent - m.theirSent)
	if m.hasStamp && expected <= 0 && arrival-m.stampedAt < time.Second {
		return // a later report has overtaken it
	}
	if m.hasStamp && expected > 0 {
		const keep = 0.95 // about two seconds' worth
		m.expected = m.expected*keep + float64(expected)
		m.missed = m.missed*keep + float64(expected) - float64(m.received)
	}
	m.theirSent, m.received = r.Sent, 0
	m.stamp, m.stampedAt, m.hasStamp = r.Stamp, arrival, true
	m.delay = int(r.Delay)
	if !r.Measured {
		return
	}
	m.theirs, m.hasTheirs = float64(r.Ahead)/aheadUnits, true
	sample := time.Duration(int16(uint16(arrival.Milliseconds())-r.Echo)) * time.Millisecond
	// Until it hears this process, the member echoes the clock of the one before: another
	// referee's, or this machine's before a restart.
	age := arrival - m.firstAt
	if !m.hasReported || age < maxRoundTrip && (sample < -sampleSlack || sample > age+sampleSlack) {
		return
	}
	sample = min(max(sample, time.Microsecond), maxRoundTrip)
	if m.roundTrip == 0 {
		m.roundTrip = sample
	}
	m.jitter += ((sample - m.roundTrip).Abs() - m.jitter) / 8
	m.roundTrip += (sample - m.roundTrip) / 8
}

// Behind reports whether the member's inputs, which reach some ticks past the head, come
// from the future of this machine with its delay. They do after a pause or a join.
func (m *Meter) Behind(past sim.Frame, delay int) bool {
	const slack = 2
	return m.hasAhead && int(past)-m.delay/2 > delay/2+slack
}

// RoundTrip returns the smoothed round trip, which is 0 until it is measured, and how much it varies.
func (m *Meter) RoundTrip() (trip, jitter time.Duration) { return m.roundTrip, m.jitter }

// Onward returns the meter of a path over this link and then another, of some round trip.
func (m Meter) Onward(trip time.Duration) Meter {
	m.roundTrip += trip
	return m
}

// Loss returns the share of the member's recent packets that did not arrive.
func (m *Meter) Loss() float64 { return min(max(m.missed, 0)/max(m.expected, 1), 1) }

// lead returns how many ticks this machine should give up for both ends to roll back
// equally far.
func (m *Meter) lead() (ticks float64, known bool) {
	return (m.ahead - m.theirs) / 2, m.hasAhead && m.hasTheirs
}

// Meters has a meter for each machine.
type Meters [agree.MaxMachines]Meter

// RoundTrips returns the shortest and the longest round trip to some machines.
func (ms *Meters) RoundTrips(to agree.Set) (shortest, longest time.Duration) {
	shortest = maxRoundTrip
	for m := range to.All() {
		shortest, longest = min(shortest, ms[m].roundTrip), max(longest, ms[m].roundTrip)
	}
	return shortest, longest
}
