package server

import (
	"sync/atomic"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// outbox is the rooms' view of a socket. Its methods need Server.mu.
type outbox struct {
	queue  chan []byte
	bytes  atomic.Int64 // in the queue; the socket's writer lowers it
	closed bool
}

func newOutbox() *outbox { return &outbox{queue: make(chan []byte, outboxSize)} }

// send never blocks: a client that does not read is cut off, and may reconnect.
func (o *outbox) send(m wire.Message) {
	if o.closed {
		return
	}
	if len(o.queue) == outboxSize || o.bytes.Load() > outboxBytes {
		o.close()
		return
	}
	data := wire.Encode(m)
	o.bytes.Add(int64(len(data)))
	o.queue <- data
}

// offer sends a message that may be lost. It leaves half of the queue free, so
// that one member cannot get another cut off.
func (o *outbox) offer(m wire.Message) {
	if len(o.queue) < outboxSize/2 && o.bytes.Load() < outboxBytes/2 {
		o.send(m)
	}
}

func (o *outbox) refuse(reason wire.Refusal) {
	o.send(wire.Message{Type: wire.TypeError, Error: reason})
	o.close()
}

// close hangs up once the queue is sent.
func (o *outbox) close() {
	if !o.closed {
		o.closed = true
		close(o.queue)
	}
}
