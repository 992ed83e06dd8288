package netsim

import (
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
