package referee

import (
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

const (
	// maxPacketRate is the most packets that are read of one client in a second.
	maxPacketRate = 600

	// A player is sent a change of any input at once and twice more, urgentGap apart, and
	// otherwise a packet every calmGap. A packet of over one datagram is followed by bulkGap.
	urgentGap, calmGap, bulkGap = 6 * time.Millisecond, rulings.CalmGap, 50 * time.Millisecond
	repeats                     = 3
	datagram                    = 1100
	// The machines share sharedBudget bytes of runs in a packet. One that has more gets turnBudget.
	sharedBudget, turnBudget = 3 << 10, 6 << 10

	// watchBuffer is how far a spectator plays behind what it may be sent, for which the players'
	// inputs must have come and been stored.
	watchBuffer = 800 * time.Millisecond
)

// client is the link to a player or a spectator. The zero value has never been heard.
type client struct {
	attempt    uint16
	heardAt    time.Duration
	received   uint16 // the newest sequence number
	held       agree.Frames
	current    bool // held is by this referee's rulings
	meter      timesync.Meter
	checksum   rulings.Checksum
	advancedAt time.Duration // when its checkpoint last moved on

	countedAt time.Duration
	count     int // packets since then

	sent    uint16
	dueAt   time.Duration // nothing is sent before
	sentAt  time.Duration
	changes int // how many runs there were when it was last sent any
	turn    int // the machine that last had more than its share of a packet
	urgent  int // packets that are still to repeat them
}

// admits counts a packet, and reports whether it is within the rate.
func (c *client) admits(now *clock.Clock) bool {
	if now.Due(&c.countedAt, time.Second) {
		c.count = 0
	}
	c.count++
	return c.count <= maxPacketRate
}

func (c *client) heardWithin(now *clock.Clock, d time.Duration) bool { return now.Since(c.heardAt) < d }

// take notes a submission, and reports whether it is the newest of the client's newest process.
func (c *client) take(now *clock.Clock, in *rulings.Submission, waited time.Duration, epoch uint32) (fresh bool) {
	if in.Attempt < c.attempt {
		return false
	}
	if in.Attempt > c.attempt {
		*c = client{attempt: in.Attempt, countedAt: c.countedAt, count: c.count, sent: c.sent, dueAt: c.dueAt}
	}
	c.meter.Received()
	if c.heardWithin(now, time.Second) && int16(in.Sequence-c.received) <= 0 {
		return false
	}
	c.heardAt, c.received, c.held, c.current = now.Now(), in.Sequence, in.Held, in.Epoch == epoch
	if in.HasReport {
		c.meter.Arrived(0)
		c.meter.OnReport(&in.Report, now.Real()-waited)
		if in.Checksum.Frame > c.checksum.Frame {
			c.advancedAt = now.Now()
		}
		c.checksum = in.Checksum
	}
	return true
}

// catchingUp reports whether the client says that it is working through the log, and is still too far
// from a frame to give an input for it.
func (c *client) catchingUp(now *clock.Clock, frame sim.Frame) bool {
	return now.Since(c.advancedAt) < absentAfter && c.checksum.Frame+rollback.MaxWindow < frame
}

// due reports whether to send a packet, given how many runs the other machines have. A spectator
// is only ever answered, so one that is slow or gone costs nothing.
func (c *client) due(now *clock.Clock, spectator bool, changes int) bool {
	if changes != c.changes {
		c.changes, c.urgent = changes, repeats
	}
	switch {
	case now.Now() < c.dueAt || !c.heardWithin(now, time.Second):
		return false
	case spectator:
		return c.heardAt > c.sentAt && now.Since(c.sentAt) >= calmGap
	}
	return c.urgent > 0 || now.Since(c.sentAt) >= calmGap
}

// outgoing is reused, so that a packet allocates nothing.
type outgoing struct {
	rulings.Ruling
	runs, packet []byte
}

// send gives each client its packet, if one is due.
func (r *Referee) send(present agree.Set) {
	for id := range r.clients {
		c := &r.clients[id]
		if c.heardAt == 0 || !c.due(r.clock, id >= len(r.players), r.changes(id)) {
			continue
		}
		out := &r.outgoing
		r.describe(id, present&^agree.Only(agree.Machine(id)))
		out.packet = out.Append(out.packet[:0])
		r.cfg.Transport.Send(netplay.PeerID(id), netplay.Lossy, out.packet)
		c.sentAt, c.dueAt, c.urgent = r.clock.Now(), r.clock.Now()+urgentGap, c.urgent-1
		if len(out.packet) > datagram {
			c.dueAt += bulkGap
		}
	}
}

// shown returns the first frame whose rulings a player may not have yet.
func (r *Referee) shown(id int) sim.Frame {
	if r.cfg.NoLookAhead && id < len(r.players) {
		return min(r.timer.horizon(), r.streams[id].End())
	}
	return r.timer.horizon()
}

// changes counts the other machines' runs that a player may have. A later one must not hasten a
// packet, which would give it away.
func (r *Referee) changes(id int) (runs int) {
	last := r.shown(id) - 1
	for m := range r.streams {
		if s := &r.streams[m]; m != id {
			runs += min(s.Search(last)+1, s.Len())
		}
	}
	return runs
}

// describe fills in the outgoing packet for a client.
func (r *Referee) describe(id int, others agree.Set) {
	out, c, t := &r.outgoing, &r.clients[id], &r.timer
	c.sent++
	out.Running, out.Closed = t.phase == Running, t.phase == Closed && r.saved == r.ruled()
	out.TickRate, out.TooLong = uint8(r.clock.TickRate()), r.tooLong
	out.Epoch, out.Sequence, out.Confirmed, out.Clock = r.cfg.Epoch, c.sent, r.saved, t.now
	out.Asking, out.Stop, out.ResumesIn = r.pause.asking, r.pause.stop, r.pause.resumesIn
	out.Farewell, out.NoPause = id < len(r.players) && r.players[id].quit, r.cfg.NoPause
	upTo := r.shown(id)
	if id >= len(r.players) {
		delayed := t.now + t.stood - r.clock.Ticks(r.cfg.WatchDelay)
		if !out.Closed {
			out.Confirmed = min(r.saved, sim.Frame(max(min(delayed+1, t.now), 0)))
		}
		out.Clock, upTo = delayed-r.clock.Ticks(watchBuffer), out.Confirmed
	}
	out.Ruled, out.runs = 0, out.runs[:0]
	if c.current {
		out.pack(r.streams, c, upTo)
	}

	out.HasReport = c.meter.Sending(r.clock, 0)
	if !out.HasReport {
		return
	}
	out.Report, out.Farthest, out.Checked = c.meter.Report(r.clock, 0, 0), 0, others
	for m := range others.All() {
		trip, _ := r.clients[m].meter.RoundTrip()
		out.Farthest, out.Checksums[m] = max(out.Farthest, trip), r.clients[m].checksum
	}
	if id >= len(r.players) && r.cfg.WatchDelay > 0 {
		out.Checked = 0 // a checksum tells of the present
	}
}

// pack adds the rulings that a client lacks. Each machine gets a share of the packet, and those that
// have more take turns at the rest. So one who is catching up is sent several parts in a round trip.
func (out *outgoing) pack(streams []rulings.Stream, c *client, upTo sim.Frame) {
	const largestRun = rulings.MaxCommands + rulings.MaxInput + 32
	if out.runs == nil {
		out.runs = make([]byte, 0, sharedBudget+2*largestRun)
	}
	add := func(m, room int, upTo sim.Frame) (end sim.Frame) {
		out.runs, out.Batches[m], end = streams[m].Pack(out.runs, c.held[m], upTo, room)
		if end > c.held[m] {
			out.Ruled |= 1 << m
		}
		return end
	}
	next := -1
	for i := range streams {
		m := (c.turn + 1 + i) % len(streams)
		if add(m, sharedBudget/len(streams), upTo) < min(streams[m].End(), upTo) && next < 0 {
			next = m
		}
	}
	if next < 0 {
		return
	}
	c.turn = next
	if add(next, turnBudget, upTo) == c.held[next] {
		add(next, largestRun, c.held[next]+1)
	}
}
