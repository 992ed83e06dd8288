package netsim

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
)

// Wrap returns a transport that passes what it sends through one direction of
// the link, in real time, before inner gets it. Delayed packets leave when the
// transport is next used, so update the match at least once a tick.
func Wrap(inner netplay.Transport, link Link, seed uint64) netplay.Transport {
	if link == (Link{}) {
		return inner
	}
	return &wrapper{inner, newQueue(link, rng.New(seed)), time.Now()}
}

// WrapBoth is [Wrap] for what inner receives too. So it adds the whole round trip, for
// a world's client, whose server adds nothing.
func WrapBoth(inner netplay.Transport, link Link, seed uint64) netplay.Transport {
	if link == (Link{}) {
		return inner
	}
	return &receiver{Wrap(inner, link, seed), newQueue(link, rng.New(^seed)), time.Now()}
}

type receiver struct {
	netplay.Transport
	inbox *queue
	start time.Time
}

func (r *receiver) Receive() (netplay.Packet, bool) {
	now := time.Since(r.start)
	for p, ok := r.Transport.Receive(); ok; p, ok = r.Transport.Receive() {
		r.inbox.push(now-p.Waited, p.From, p.Lane, p.Data)
	}
	f, ok := r.inbox.pop(now)
	return netplay.Packet{From: f.peer, Lane: f.lane, Data: f.data, Waited: now - f.due}, ok
}

// Up outlasts the link by the packets that are still on their way.
func (r *receiver) Up(peer netplay.PeerID) bool {
	return r.Transport.Up(peer) || slices.ContainsFunc(r.inbox.flights, func(f flight) bool { return f.peer == peer })
}

type wrapper struct {
	netplay.Transport
	outbox *queue
	start  time.Time
}

func (w *wrapper) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	w.outbox.push(time.Since(w.start), to, lane, data)
	w.flush()
}

func (w *wrapper) Receive() (netplay.Packet, bool) {
	w.flush()
	return w.Transport.Receive()
}

func (w *wrapper) flush() {
	now := time.Since(w.start)
	for f, ok := w.outbox.pop(now); ok; f, ok = w.outbox.pop(now) {
		w.Transport.Send(f.peer, f.lane, f.data)
	}
}
