package referees

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/replica"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/rtc"
)

// A player may send so many packets a second, and at once. That is well over what a game of 240
// ticks sends, and what comes together after a blackout. A packet counts once for each KiB.
const packetRate, packetBurst = 1000, 2000

// A spectator has its own limits, since there are many and an honest one sends 20 a second.
const spectatorRate, spectatorBurst = 40, 200

// connection is a link whose peer is [wire.ClientEnd].
type connection interface {
	netplay.Transport
	Deliver(wire.Signal)
	Close()
}

// clients is a referee's transport: a link for each member who has called. One goroutine uses it.
//
// Links take turns, and each has a queue of its own, so a flood delays no other's packets. Even
// a packet that is thrown away has been decrypted, so a link that floods is cut.
type clients struct {
	accept  func(latest *atomic.Pointer[Offer], wake chan struct{}) connection
	floods  *atomic.Int64
	wake    chan struct{}
	closing sync.WaitGroup

	known []*client // one for each PeerID that has called
	turn  int
}

type client struct {
	peer    rtc.Peer
	link    connection // nil once it is cut
	offer   *atomic.Pointer[Offer]
	packets *rate.Limiter
}

func newClients(accept func(*atomic.Pointer[Offer], chan struct{}) connection, floods *atomic.Int64) *clients {
	return &clients{accept: accept, floods: floods, wake: make(chan struct{}, 1)}
}

func (cs *clients) find(id netplay.PeerID) *client {
	for _, c := range cs.known {
		if c.peer.ID == id {
			return c
		}
	}
	return nil
}

// offer passes an offer to its member's link. A newer process gets a new one.
func (cs *clients) offer(o Offer) {
	from := o.Signal.From
	c := cs.find(from.ID)
	if c == nil {
		c = &client{packets: rate.NewLimiter(packetRate, packetBurst)}
		if from.ID >= netplay.FirstSpectator {
			c.packets = rate.NewLimiter(spectatorRate, spectatorBurst)
		}
		cs.known = append(cs.known, c)
	}
	switch {
	case from.Attempt < c.peer.Attempt, c.link == nil && c.packets.Tokens() < float64(c.packets.Burst()):
		return
	case c.link == nil || from != c.peer:
		cs.cut(c)
		c.peer, c.offer = from, new(atomic.Pointer[Offer])
		c.offer.Store(&o)
		c.link = cs.accept(c.offer, cs.wake)
	}
	c.offer.Store(&o)
	c.link.Deliver(o.Signal)
}

// follow cuts the links of the processes that are in the match no more. It returns the
// machines that have no member in it.
func (cs *clients) follow(s replica.Snapshot) (gone []netplay.PeerID) {
	inMatch := func(test func(rtc.Peer) bool) bool {
		return slices.ContainsFunc(s.Room.Members, func(m *room.Member) bool { return m.InMatch && test(m.Peer) })
	}
	for _, c := range cs.known {
		// The node that checked the offer may have known more.
		if c.link != nil && c.offer.Load().Revision <= s.Revision && !inMatch(func(p rtc.Peer) bool { return p == c.peer }) {
			cs.cut(c)
		}
	}
	for id := range netplay.PeerID(len(s.Room.Match.Machines)) {
		if cs.link(id) == nil && !inMatch(func(p rtc.Peer) bool { return p.ID == id }) {
			gone = append(gone, id)
		}
	}
	return gone
}

func (cs *clients) cut(c *client) {
	if c.link != nil {
		cs.closing.Go(c.link.Close)
		c.link = nil
	}
}

func (cs *clients) close() {
	for _, c := range cs.known {
		cs.cut(c)
	}
	cs.closing.Wait()
}

func (cs *clients) link(id netplay.PeerID) connection {
	if c := cs.find(id); c != nil {
		return c.link
	}
	return nil
}

// linked lists those of the first so many machines whose links are up.
func (cs *clients) linked(machines int) (ids []netplay.PeerID) {
	for id := range netplay.PeerID(machines) {
		if cs.Up(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (cs *clients) anyUp() bool {
	return slices.ContainsFunc(cs.known, func(c *client) bool { return cs.Up(c.peer.ID) })
}

func (cs *clients) Up(id netplay.PeerID) bool {
	l := cs.link(id)
	return l != nil && l.Up(wire.ClientEnd)
}

func (cs *clients) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if l := cs.link(to); l != nil {
		l.Send(wire.ClientEnd, lane, data)
	}
}

func (cs *clients) Receive() (netplay.Packet, bool) {
	for range cs.known {
		cs.turn = (cs.turn + 1) % len(cs.known)
		c := cs.known[cs.turn]
		if c.link == nil {
			continue
		}
		p, ok := c.link.Receive()
		switch {
		case !ok:
		case !c.packets.AllowN(time.Now(), 1+len(p.Data)>>10):
			cs.floods.Add(1)
			cs.cut(c)
		// A referee hears only a place's highest attempt, so a false one would shut out the place's next holder.
		case rulings.AttemptOf(p.Data) <= c.peer.Attempt:
			p.From = c.peer.ID
			return p, true
		}
	}
	return netplay.Packet{}, false
}
