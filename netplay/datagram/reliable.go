package datagram

import (
	"bytes"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/inbox"
	"github.com/retick/retick/netplay/internal/wire"
)

// The reliable lane numbers its segments, and sends each again until it is acknowledged. It has no
// congestion control beyond its window and its backoff: a match finds the link's rate by itself.
const (
	// window is how far past the first unacknowledged segment one may be sent.
	window = 256
	// maxBacklog bounds the bytes that a sender holds. Each segment counts segmentCost more.
	maxBacklog, segmentCost = 4 * inbox.InFlight, 64
	// resendsAtOnce bounds those of one poll, so that a blackout does not end in a burst.
	resendsAtOnce = 32

	firstTimeout, minTimeout, maxTimeout = 200 * time.Millisecond, 30 * time.Millisecond, time.Second
)

type segment struct {
	data []byte // nil once it is acknowledged
	last bool   // of its packet

	sentAt time.Time
	tries  int
}

// sender is the sending end.
//
// Invariant: sent <= min(len(queue), window), and queue[0] is not acknowledged.
type sender struct {
	queue   []segment
	first   uint32 // the number of queue[0]
	sent    int    // how many of the queue have been
	backlog int

	roundTrip, deviation time.Duration // 0 until measured
}

// add queues a packet, and reports whether there was room.
func (s *sender) add(packet []byte) bool {
	for rest := bytes.Clone(packet); len(rest) > 0; {
		n := min(len(rest), maxPayload)
		s.queue = append(s.queue, segment{data: rest[:n], last: n == len(rest)})
		s.backlog += n + segmentCost
		rest = rest[n:]
	}
	return s.backlog <= maxBacklog
}

// flush sends the segments that the window has room for.
func (s *sender) flush(l *link, now time.Time) {
	for ; s.sent < min(len(s.queue), window); s.sent++ {
		s.transmit(l, s.sent, now)
	}
}

func (s *sender) transmit(l *link, i int, now time.Time) {
	seg := &s.queue[i]
	seg.sentAt = now
	seg.tries++
	l.write(append(wire.Flags(wire.U32(l.begin(kindSegment), s.first+uint32(i)), seg.last), seg.data...), now)
}

// resend sends the segments that are overdue. Each try waits twice as long as the last.
func (s *sender) resend(l *link, now time.Time) {
	timeout := firstTimeout
	if s.roundTrip > 0 {
		timeout = s.roundTrip + max(4*s.deviation, minTimeout)
	}
	for i, left := 0, resendsAtOnce; i < s.sent && left > 0; i++ {
		if seg := &s.queue[i]; seg.data != nil && now.Sub(seg.sentAt) >= min(timeout<<min(seg.tries-1, 5), max(timeout, maxTimeout)) {
			s.transmit(l, i, now)
			left--
		}
	}
}

func (s *sender) takeAck(l *link, r *wire.Reader, now time.Time) {
	// The differences wrap round, so one for an earlier segment is out of range.
	one, before := r.U32()-s.first, r.U32()-s.first
	if r.Finish() != nil {
		return
	}
	if one < uint32(s.sent) {
		// The answer to a segment that was sent twice could be to either.
		if seg := &s.queue[one]; seg.data != nil && seg.tries == 1 {
			s.measure(max(now.Sub(seg.sentAt), time.Microsecond))
		}
		s.release(int(one))
	}
	if before <= uint32(s.sent) {
		for i := range int(before) {
			s.release(i)
		}
	}
	for s.sent > 0 && s.queue[0].data == nil {
		s.queue, s.first, s.sent = s.queue[1:], s.first+1, s.sent-1
	}
	s.flush(l, now)
}

func (s *sender) release(i int) {
	if seg := &s.queue[i]; seg.data != nil {
		s.backlog -= len(seg.data) + segmentCost
		seg.data = nil
	}
}

func (s *sender) measure(sample time.Duration) {
	if s.roundTrip == 0 {
		s.roundTrip, s.deviation = sample, sample/2
	}
	s.deviation += ((sample - s.roundTrip).Abs() - s.deviation) / 4
	s.roundTrip += (sample - s.roundTrip) / 8
}

// receiver is the receiving end.
//
// Invariant: early holds only segments after next, and less than a window after it.
type receiver struct {
	next   uint32
	early  map[uint32]segment
	packet []byte // the segments so far of one that is not whole
}

func (c *receiver) take(l *link, r *wire.Reader, now time.Time) {
	var seg segment
	number := r.U32()
	r.Flags(&seg.last)
	seg.data = r.Tail()
	// Only with room for all that this segment could release is it taken. Otherwise it comes again.
	const mostReleased = window*(maxPayload+segmentCost) + netplay.MaxPacketSize
	ahead, room := int32(number-c.next), inbox.Size[netplay.Reliable]-l.inbox.Unread(netplay.Reliable)
	switch {
	case r.Finish() != nil || len(seg.data) == 0 || ahead >= window || ahead >= 0 && room < mostReleased:
		return
	case ahead > 0:
		if c.early == nil {
			c.early = map[uint32]segment{}
		}
		seg.data = bytes.Clone(seg.data)
		c.early[number] = seg
	case ahead == 0 && !c.advance(l, seg):
		l.reset(0, 0)
		return
	}
	l.write(wire.U32(wire.U32(l.begin(kindAck), number), c.next), now)
}

// advance takes the next segment and the early ones that follow it. It reports false for a packet that is too long.
func (c *receiver) advance(l *link, seg segment) bool {
	for have := true; have; seg, have = c.early[c.next] {
		delete(c.early, c.next)
		c.next++
		c.packet = append(c.packet, seg.data...)
		if len(c.packet) > netplay.MaxPacketSize {
			return false
		}
		if seg.last {
			l.inbox.Push(netplay.Reliable, c.packet)
			c.packet = c.packet[:0]
		}
	}
	return true
}
