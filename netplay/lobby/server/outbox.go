package server

import (
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// outbox holds what a socket has yet to send. None of its methods blocks.
type outbox struct {
	bell chan struct{} // rings when there is something to take

	mu       sync.Mutex
	queue    [][]byte
	bytes    int
	closed   bool
	pingedAt time.Time // zero unless a pong is due
}

func newOutbox() *outbox { return &outbox{bell: make(chan struct{}, 1)} }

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
	o.ring()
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
	o.ring()
}

func (o *outbox) ring() {
	select {
	case o.bell <- struct{}{}:
	default:
	}
}

// take returns the next message, or nil and whether there may yet be one.
func (o *outbox) take() (data []byte, open bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) == 0 {
		o.queue = nil
		return nil, !o.closed
	}
	data, o.queue = o.queue[0], o.queue[1:]
	o.bytes -= len(data)
	return data, true
}

func (o *outbox) ping() {
	o.mu.Lock()
	o.pingedAt = time.Now()
	o.mu.Unlock()
	o.send(wire.Message{Type: wire.TypePing})
}

// pong returns the round trip, if a ping was waiting for its answer.
func (o *outbox) pong() (trip time.Duration, asked bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	trip, asked = time.Since(o.pingedAt), !o.pingedAt.IsZero()
	o.pingedAt = time.Time{}
	return trip, asked
}
