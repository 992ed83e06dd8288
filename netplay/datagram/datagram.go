// Package datagram makes a [netplay.Transport] of anything that carries small datagrams and may lose,
// repeat or reorder them, such as UDP. It adds what a match needs besides: a link that is up or down,
// packets of up to 16 KiB, and a reliable lane.
//
// It opens no socket. Give it a function that sends a datagram, and pass it each one that comes.
//
// It does not encrypt. A sender cannot be forged by anyone who does not see the datagrams, but can
// by anyone who does. docs/transports.md has the format.
package datagram

import (
	"fmt"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
)

// MaxSize is the most bytes in a datagram, which no path of the internet has to split.
const MaxSize = 1200

// timerEvery is how often the links look for something to send again.
const timerEvery = 10 * time.Millisecond

// Transport holds one machine's links to the others. Its methods are safe for concurrent use, except that
// only one goroutine at a time may call Receive.
type Transport struct {
	wake chan struct{}
	stop chan struct{}

	mu       sync.Mutex
	closed   bool
	links    []*link // by PeerID, and nil for this machine
	turn     int     // the peer that Receive asks first
	received []byte
}

var _ netplay.Transport = (*Transport)(nil)

// New returns the transport of one of so many machines, and starts to link with the others. It
// links again whenever a link breaks, or a peer restarts. Close it afterwards.
//
// send must not block, keep the datagram or call the transport. It is called from several goroutines, one at a time.
func New(self netplay.PeerID, machines int, send func(to netplay.PeerID, datagram []byte)) (*Transport, error) {
	if machines > netplay.MaxPeers || int(self) >= machines {
		return nil, fmt.Errorf("there is no machine %d among %d: number them from 0, and use at most %d", self, machines, netplay.MaxPeers)
	}
	t := &Transport{wake: make(chan struct{}, 1), stop: make(chan struct{}), links: make([]*link, machines), received: make([]byte, 0, netplay.MaxPacketSize)}
	for id := range netplay.PeerID(machines) {
		if id != self {
			t.links[id] = newLink(func(datagram []byte) { send(id, datagram) })
		}
	}
	go t.runTimers()
	return t, nil
}

func (t *Transport) runTimers() {
	ticker := time.NewTicker(timerEvery)
	defer ticker.Stop()
	for {
		t.mu.Lock()
		for _, l := range t.links {
			if l != nil && l.poll(time.Now()) {
				chans.Notify(t.wake)
			}
		}
		t.mu.Unlock()
		select {
		case <-ticker.C:
		case <-t.stop:
			return
		}
	}
}

// link needs t.mu. It returns nil for a peer that there is none to.
func (t *Transport) link(id netplay.PeerID) *link {
	if int(id) >= len(t.links) {
		return nil
	}
	return t.links[id]
}

// Deliver takes a datagram that has come from a peer's address, and does not keep it. One that
// is not this package's, or not of the peer's present link, is ignored.
func (t *Transport) Deliver(from netplay.PeerID, datagram []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l := t.link(from); l != nil && l.take(datagram, time.Now()) {
		chans.Notify(t.wake)
	}
}

// Send implements [netplay.Transport]. It discards a packet that is empty or too large.
func (t *Transport) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l := t.link(to); l != nil && l.up() && len(data) > 0 && len(data) <= netplay.MaxPacketSize {
		l.send(lane, data, time.Now())
	}
}

// Receive implements [netplay.Transport]. Peers take turns, so one that floods cannot delay the others.
func (t *Transport) Receive() (netplay.Packet, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for range t.links {
		t.turn = (t.turn + 1) % len(t.links)
		if l := t.links[t.turn]; l != nil {
			if packet, ok := l.inbox.Pop(t.received, netplay.PeerID(t.turn)); ok {
				return packet, true
			}
		}
	}
	return netplay.Packet{}, false
}

// Up implements [netplay.Transport]. A link is down after 5 s of silence.
func (t *Transport) Up(id netplay.PeerID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	l := t.link(id)
	return l != nil && l.up()
}

// Wake receives a value after a packet arrives, or a link goes up or down.
func (t *Transport) Wake() <-chan struct{} { return t.wake }

// Close tells the peers, and ends every link. Reliable packets that have not arrived are lost. Nothing is sent afterwards.
func (t *Transport) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return
	}
	for _, l := range t.links {
		if l != nil && l.up() {
			l.write(l.begin(kindBye), time.Now())
		}
	}
	t.closed, t.links = true, nil
	close(t.stop)
}
