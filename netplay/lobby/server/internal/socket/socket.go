// Package socket is the server's end of one client's WebSocket, with the limits on its
// messages and the pings that show it to be alive. It knows nothing of rooms.
package socket

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// HelloTimeout bounds the wait for a socket's first message.
const HelloTimeout = 10 * time.Second

const (
	messageRate, messageBurst = 50, 512 // a second, and at once
	writeTimeout              = 10 * time.Second
	silenceLimit              = 4 * wire.PingEvery
	// busyEvery is less than a client waits for the answer to a ping.
	busyEvery = 200 * time.Millisecond
)

// Conn is one socket. One goroutine reads it, and any may send to it.
type Conn struct {
	outbox
	ws       *websocket.Conn
	messages *rate.Limiter
	silence  *time.Timer   // cuts the socket; a context for each read would make garbage
	written  chan struct{} // closed once the outbox is, and the socket with it
	detach   func() bool
}

// Accept answers a request for a socket, which is cut when ctx ends. If origins is nil, a
// page of any origin may connect: there are no cookies here for another site to borrow.
// After an error, the request has been answered.
func Accept(ctx context.Context, w http.ResponseWriter, r *http.Request, origins []string) (*Conn, error) {
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: origins == nil, OriginPatterns: origins})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(wire.MaxClientMessage)
	c := &Conn{ws: ws, messages: rate.NewLimiter(messageRate, messageBurst), written: make(chan struct{})}
	c.flush, c.silence, c.detach = c.write, time.AfterFunc(HelloTimeout, c.cut), context.AfterFunc(ctx, c.cut)
	return c, nil
}

// Finish closes the socket, and waits until its last messages are sent.
func (c *Conn) Finish() {
	c.silence.Stop()
	c.Close()
	<-c.written
	c.detach()
}

func (c *Conn) cut() { c.ws.CloseNow() }

// Read returns the next message. If none comes within the timeout, the socket is cut.
func (c *Conn) Read(timeout time.Duration) (wire.Message, error) {
	c.silence.Reset(timeout)
	_, data, err := c.ws.Read(context.Background())
	c.silence.Stop()
	if err != nil {
		return wire.Message{}, err
	}
	m, err := wire.Decode(data)
	switch {
	case err != nil && err != wire.BadVersion && err != wire.Outdated:
		err = wire.BadMessage
	case !c.messages.Allow():
		err = wire.RateLimit
	}
	return m, err
}

// Serve pings the client and passes its messages to handle, until that or the socket fails.
// With a pong that answers a ping comes the round trip, and with any other message 0.
func (c *Conn) Serve(handle func(m wire.Message, roundTrip time.Duration) error) error {
	var pingedAt atomic.Pointer[time.Time] // nil unless a pong is due
	pings := newRepeater(wire.PingEvery, func() {
		pingedAt.Store(new(time.Now()))
		c.Send(wire.Message{Type: wire.TypePing})
	})
	pings.start(0)
	defer pings.stop()
	// handle may wait long for the store. A client whose ping went unread meanwhile would
	// take the socket for dead, so it gets pongs unasked.
	busy := newRepeater(busyEvery, func() { c.Offer(wire.Message{Type: wire.TypePong}) })
	for {
		m, err := c.Read(silenceLimit)
		if err != nil {
			return err
		}
		var roundTrip time.Duration
		switch m.Type {
		case wire.TypePing:
			c.Offer(wire.Message{Type: wire.TypePong})
			continue
		case wire.TypePong:
			sentAt := pingedAt.Swap(nil)
			if sentAt != nil {
				roundTrip = max(time.Since(*sentAt), time.Microsecond)
			}
		}
		busy.start(busyEvery)
		err = handle(m, roundTrip)
		busy.stop()
		if err != nil {
			return err
		}
	}
}

// write sends what is queued, and hangs up if that was the last.
func (c *Conn) write() {
	stall := time.AfterFunc(writeTimeout, c.cut)
	defer stall.Stop()
	data, open := c.take()
	for ; data != nil; data, open = c.take() {
		stall.Reset(writeTimeout)
		if c.ws.Write(context.Background(), websocket.MessageText, data) != nil {
			c.cut()
		}
	}
	if !open {
		// The closing handshake keeps a reset from overtaking the last message.
		c.ws.Close(websocket.StatusNormalClosure, "")
		close(c.written)
	}
}

// repeater is a ticker that needs no goroutine to wait for it.
type repeater struct {
	timer *time.Timer
	on    atomic.Bool
}

func newRepeater(gap time.Duration, job func()) *repeater {
	r := new(repeater)
	r.timer = time.AfterFunc(time.Hour, func() {
		if r.on.Load() {
			job()
			r.timer.Reset(gap)
		}
	})
	r.timer.Stop()
	return r
}

func (r *repeater) start(after time.Duration) {
	r.on.Store(true)
	r.timer.Reset(after)
}

func (r *repeater) stop() {
	r.on.Store(false)
	r.timer.Stop()
}
