package server

import (
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// outbox holds what a socket has yet to send. None of its methods blocks.
type outbox struct {
	// flush takes until there is nothing. It runs only while there is, since the
	// collector's time, and so a join's, goes with the number of goroutines.
	flush func()

	mu               sync.Mutex
	queue            [][]byte
	bytes            int
	closed, flushing bool
	pingedAt         time.Time // zero unless a pong is due
}

// send cuts off a client that does not read. It may reconnect.
func (o *outbox) send(m wire.Message) {
	if !o.add(m, outboxSize, outboxBytes) {
		o.close()
	}
}

// offer sends a message that may be lost. It leaves half of the queue free, so
// that one member cannot get another cut off.
func (o *outbox) offer(m wire.Message) { o.add(m, outboxSize/2, outboxBytes/2) }

func (o *outbox) add(m wire.Message, mostMessages, mostBytes int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed || len(o.queue) >= mostMessages || o.bytes > mostBytes {
		return false
	}
	data := wire.Encode(m)
	o.queue, o.bytes = append(o.queue, data), o.bytes+len(data)
	o.wake()
	return true
}

func (o *outbox) refuse(reason wire.Refusal) {
	o.send(wire.Message{Type: wire.TypeError, Error: reason})
	o.close()
}

// close hangs up once the queue is sent.
func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.wake()
}

func (o *outbox) wake() {
	if !o.flushing {
		o.flushing = true
		go o.flush()
	}
}

// take returns the next message, or nil and whether there may yet be one.
func (o *outbox) take() (data []byte, open bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) == 0 {
		o.queue, o.flushing = nil, o.closed
		return nil, !o.closed
	}
	data, o.queue = o.queue[0], o.queue[1:]
	o.bytes -= len(data)
	return data, true
}

// ping reports whether the outbox is still open.
func (o *outbox) ping() bool {
	o.mu.Lock()
	o.pingedAt = time.Now()
	open := !o.closed
	o.mu.Unlock()
	o.send(wire.Message{Type: wire.TypePing})
	return open
}

// pong returns the round trip, if a ping was waiting for its answer.
func (o *outbox) pong() (trip time.Duration, asked bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	trip, asked = time.Since(o.pingedAt), !o.pingedAt.IsZero()
	o.pingedAt = time.Time{}
	return trip, asked
}
