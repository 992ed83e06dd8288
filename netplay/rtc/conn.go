package rtc

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/internal/inbox"
)

var epoch = time.Now()

// reliableBacklog bounds the bytes that wait to be sent on the reliable lane.
const reliableBacklog = 2 * inbox.InFlight

// lossyRetransmits is not the customary 0, with which SCTP abandons packets that
// are merely reordered, and its FORWARD-TSN chunks double the packet rate.
const lossyRetransmits = 1

// quietAfter is far longer than a match leaves between two packets.
const quietAfter = 400 * time.Millisecond

var laneNames = [...]string{netplay.Lossy: "lossy", netplay.Reliable: "reliable"}

var (
	errClosed   = errors.New("the connection was closed")
	errNoRoute  = errors.New("no route to the peer works")
	errOversize = errors.New("the peer sent an oversize packet")
	errFlooded  = errors.New("too many reliable packets are unread")
	errBacklog  = errors.New("too many reliable packets are unsent")
)

// conn is one dial of a link: whether it is up, and its unread packets. So to replace a conn
// is to forget those.
//
// Invariant: once broken, it stays so, with its first cause.
type conn struct {
	link  *link
	dial  uint32
	begun time.Time
	pc    *peerConnection // the platform's: it has no policy, and calls back from any goroutine
	inbox inbox.Inbox

	opened     atomic.Int32  // lanes
	unanswered atomic.Uint32 // lossy packets offered since anything arrived
	askedAt    atomic.Int64  // when the first of those was, as a time since epoch
	silent     atomic.Bool
	broken     atomic.Pointer[error]

	// Only the link's goroutine uses these.
	described bool // the remote description is set
	sent      candidateBudget
	received  int // candidates
	closed    bool
}

func newConn(l *link, dial uint32) (c *conn, err error) {
	c = &conn{link: l, dial: dial, begun: time.Now()}
	api := l.mesh.api
	if l.inDoubt(c.begun) {
		api = l.mesh.hurriedAPI()
	}
	if c.pc, err = newPeerConnection(api, *l.mesh.servers.Load(), c); err != nil {
		return nil, err
	}
	return c, nil
}

// entered takes the connection's state, by its name in the WebRTC standard.
func (c *conn) entered(state string) {
	c.silent.Store(state == "disconnected")
	switch state {
	case "failed":
		c.fail(errNoRoute)
	case "closed":
		c.fail(errClosed)
	}
	chans.Notify(c.link.changed)
}

func (c *conn) up() bool {
	return c != nil && int(c.opened.Load()) == len(laneNames) && c.broken.Load() == nil
}

func (c *conn) alive() bool { return c.up() && !c.silent.Load() }

// quiet reports whether a connection is down, or has left packets unanswered for a while. ICE
// takes seconds to say so.
func (c *conn) quiet() bool {
	return !c.alive() || c.unanswered.Load() > 1 && time.Since(epoch)-time.Duration(c.askedAt.Load()) > quietAfter
}

// offerLossy counts a packet for the lossy lane, and reports whether to send it.
func (c *conn) offerLossy() bool {
	unanswered := c.unanswered.Add(1)
	if unanswered == 1 {
		c.askedAt.Store(int64(time.Since(epoch)))
	}
	return !withheld(unanswered)
}

func (c *conn) fail(err error) {
	if c.broken.CompareAndSwap(nil, &err) {
		chans.Notify(c.link.changed)
	}
}

func (c *conn) laneOpened() {
	c.opened.Add(1)
	chans.Notify(c.link.changed)
}

func (c *conn) gathered(candidate string) {
	if usable(candidate, c.link.mesh.cfg.Loopback) {
		chans.TrySend(c.link.gathered, localCandidate{c, candidate})
	}
}

func (c *conn) arrived(lane netplay.Lane, data []byte) {
	// Once a reliable packet is refused, none after it may be delivered.
	if len(data) == 0 || c.refusing() {
		return
	}
	c.unanswered.Store(0)
	if !c.inbox.Push(lane, data) {
		c.fail(errFlooded)
	}
	chans.Notify(c.link.mesh.cfg.Wake)
}

// refusing is false for a connection that merely closed: one lane may still be
// handing over packets when the other reports the end.
func (c *conn) refusing() bool {
	err := c.broken.Load()
	return err != nil && (*err == errFlooded || *err == errOversize)
}

func (c *conn) send(lane netplay.Lane, data []byte) {
	if !c.up() {
		return
	}
	channel := c.pc.lanes[lane]
	queued := channel.BufferedAmount()
	if lane == netplay.Lossy && (!c.offerLossy() || queued > lossyBacklog) {
		return
	}
	if queued > reliableBacklog {
		c.fail(errBacklog)
	} else if err := channel.Send(data); err != nil {
		c.fail(err)
	}
}

// flush waits a little for the reliable lane to empty.
func (c *conn) flush() {
	deadline := time.Now().Add(linger / 2)
	for c.alive() && c.pc.lanes[netplay.Reliable].BufferedAmount() > 0 && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
}

// close does not wait: pion may take seconds to wind up a half-made connection.
func (c *conn) close() {
	if c == nil || c.closed {
		return
	}
	c.closed = true
	c.fail(errClosed)
	c.link.mesh.tasks.Go(c.pc.close)
}
