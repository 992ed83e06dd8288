package refereed

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/internal/timesync"
)

// Referee is the referee's number on a transport.
const Referee agree.Machine = link.MaxPeers

const (
	// News goes out at once and twice more, urgentGap apart. Otherwise the referee gets a packet every
	// calmGap, or watchGap from a spectator, and a player with a direct link every hintGap.
	urgentGap, hintGap, calmGap, watchGap = 6 * time.Millisecond, 15 * time.Millisecond, 24 * time.Millisecond, 50 * time.Millisecond
	repeats                               = 3
	// A submission of over one datagram is not repeated so soon.
	datagram, bulkGap = 1100, 40 * time.Millisecond
	// directFor is how long a direct link counts after its last hint.
	directFor = 500 * time.Millisecond
)

// Links sends to the referee and to the players with a direct link, and measures each of those.
type Links struct {
	clock     *clock.Clock
	transport link.Transport
	self      agree.Machine
	machines  int

	referee  timesync.Meter
	heardAt  time.Duration // the referee, or else the start
	epoch    uint32
	received uint16
	farthest time.Duration
	direct   timesync.Meters
	hintedAt [agree.MaxMachines]time.Duration

	submissions, hints cadence
	sequence           uint16
	buffer             []byte
	packets, bytes     int64
}

// cadence says when the next packet of a kind is due.
type cadence struct {
	sentAt time.Duration
	urgent int
}

func (c *cadence) due(now *clock.Clock, gap time.Duration) bool {
	if c.urgent == repeats || c.urgent > 0 && gap <= calmGap {
		gap = min(gap, urgentGap)
	}
	due := now.Due(&c.sentAt, gap)
	if due {
		c.urgent--
	}
	return due
}

// NewLinks returns the links of a machine in a match with so many players' machines.
func NewLinks(c *clock.Clock, transport link.Transport, self agree.Machine, machines int) *Links {
	return &Links{clock: c, transport: transport, self: self, machines: machines, heardAt: c.Now()}
}

// OnRuling measures the link to the referee. It reports whether the ruling is the newest so far.
func (l *Links) OnRuling(p *rulings.Ruling, waited time.Duration) (fresh bool) {
	known := l.referee != timesync.Meter{} && p.Epoch == l.epoch
	if p.Epoch != l.epoch {
		l.referee, l.epoch = timesync.Meter{}, p.Epoch // it may be on another node
	}
	l.referee.Received()
	if known && l.Quiet() < time.Second && int16(p.Sequence-l.received) <= 0 {
		return false
	}
	l.heardAt, l.received = l.clock.Now(), p.Sequence
	if p.HasReport {
		l.referee.Arrived(0)
		l.referee.OnReport(&p.Report, l.clock.Real()-waited)
		l.farthest = p.Farthest
	}
	return true
}

// OnHint measures a direct link. It reports whether that has been silent for a while.
func (l *Links) OnHint(from agree.Machine, p *rulings.Hint, waited time.Duration) (returned bool) {
	meter := &l.direct[from]
	returned, l.hintedAt[from] = l.clock.Since(l.hintedAt[from]) > directFor, l.clock.Now()
	meter.Received()
	if p.HasReport {
		meter.Arrived(0)
		meter.OnReport(&p.Report, l.clock.Real()-waited)
	}
	return returned
}

// Quiet returns how long the referee has not been heard.
func (l *Links) Quiet() time.Duration { return l.clock.Since(l.heardAt) }

// RoundTrip returns that to the referee, or 0 until it is measured.
func (l *Links) RoundTrip() time.Duration {
	trip, _ := l.referee.RoundTrip()
	return trip
}

// Paths describes the quickest way that some players' inputs come by, and which of those is through
// the referee.
func (l *Links) Paths(from agree.Set) (paths timesync.Meters, indirect agree.Set) {
	for m := range from.All() {
		paths[m] = l.referee.Onward(l.farthest)
		through, _ := paths[m].RoundTrip()
		if trip, _ := l.direct[m].RoundTrip(); trip > 0 && trip <= through && l.clock.Since(l.hintedAt[m]) <= directFor {
			paths[m] = l.direct[m]
		} else {
			indirect |= agree.Only(m)
		}
	}
	return paths, indirect
}

// Rulings describes, as the path from machine 0, the longest way that a ruling has: from any player,
// this one included, through the referee, with a wait for the next packet on each link.
func (l *Links) Rulings() timesync.Meters {
	const waits = 2 * (calmGap + rulings.CalmGap)
	return timesync.Meters{l.referee.Onward(max(l.farthest, l.RoundTrip()) + waits)}
}

// News has the next packets go out at once.
func (l *Links) News() { l.submissions.urgent, l.hints.urgent = repeats, repeats }

// SubmissionDue reports whether it is time for Submit.
func (l *Links) SubmissionDue() bool {
	gap := calmGap
	if l.self.Spectator() {
		gap = watchGap
	}
	return l.transport.Up(Referee) && l.submissions.due(l.clock, gap)
}

// Submit numbers a submission, adds any report that is due, and sends it.
func (l *Links) Submit(p *rulings.Submission, delay int) {
	l.sequence++
	p.Sequence, p.HasReport = l.sequence, l.referee.Sending(l.clock, p.Checksum.Frame)
	if p.HasReport {
		p.Report = l.referee.Report(l.clock, p.Checksum.Frame, delay)
	}
	l.buffer = p.Append(l.buffer[:0], l.machines)
	l.send(Referee)
	if len(l.buffer) > datagram {
		l.submissions = cadence{sentAt: l.clock.Now() + bulkGap - calmGap}
	}
}

// HintDue reports whether it is time for Hint.
func (l *Links) HintDue() bool { return l.hints.due(l.clock, hintGap) }

// Hint sends some inputs to each player with a direct link.
func (l *Links) Hint(own rulings.Batch, delay int) {
	for to := range (agree.First(l.machines) &^ agree.Only(l.self)).All() {
		if !l.transport.Up(to) {
			continue
		}
		hint := rulings.Hint{Own: own, HasReport: l.direct[to].Sending(l.clock, 0)}
		if hint.HasReport {
			hint.Report = l.direct[to].Report(l.clock, 0, delay)
		}
		l.buffer = hint.Append(l.buffer[:0])
		l.send(to)
	}
}

func (l *Links) send(to agree.Machine) {
	l.packets, l.bytes = l.packets+1, l.bytes+int64(len(l.buffer))
	l.transport.Send(to, false, l.buffer)
}

// Sent counts all that has been sent.
func (l *Links) Sent() (packets, bytes int64) { return l.packets, l.bytes }

// Meter returns that of the link to the referee.
func (l *Links) Meter() *timesync.Meter { return &l.referee }
