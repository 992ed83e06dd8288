package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// outbox is the rooms' view of a socket. Its methods need Server.mu.
type outbox struct {
	queue  chan []byte
	closed bool
}

func newOutbox() *outbox { return &outbox{queue: make(chan []byte, outboxSize)} }

// send never blocks: a client that does not read is cut off, and may reconnect.
func (o *outbox) send(m wire.Message) {
	if o.closed {
		return
	}
	select {
	case o.queue <- wire.Encode(m):
	default:
		o.close()
	}
}

// offer sends a message that may be lost. It leaves most of the queue free, so
// that one member cannot get another cut off.
func (o *outbox) offer(m wire.Message) {
	if len(o.queue) < outboxSize/2 {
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

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		http.Error(w, "the server is stopping", http.StatusServiceUnavailable)
		return
	}
	s.tasks.Add(1)
	s.mu.Unlock()
	defer s.tasks.Done()

	// Any origin may connect, so that a page on a static host can. There are
	// no cookies here for another site to borrow.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	defer ws.CloseNow()
	ws.SetReadLimit(wire.MaxClientMessage)

	out := newOutbox()
	written := make(chan struct{})
	go func() {
		defer close(written)
		write(s.ctx, ws, out.queue)
	}()
	err = s.converse(ws, out, r)

	s.mu.Lock()
	if reason, ok := errors.AsType[wire.Refusal](err); ok {
		s.cfg.Log.Debug("refused", "client", r.RemoteAddr, "reason", reason)
		out.refuse(reason)
	}
	out.close()
	s.mu.Unlock()
	<-written
}

// converse reads a socket until it ends. A [wire.Refusal] is for the client.
func (s *Server) converse(ws *websocket.Conn, out *outbox, r *http.Request) error {
	s.mu.Lock()
	from, err := s.guard.admit(r.RemoteAddr, time.Now())
	s.mu.Unlock()
	if err != nil {
		return err
	}
	var m *member
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.guard.release(from)
		if m != nil && m.out == out {
			m.room.disconnect(m, time.Now())
		}
	}()

	first, err := read(s.ctx, ws, helloTimeout)
	if err != nil {
		return err
	}
	if first.Type != wire.TypeHello {
		return wire.BadMessage
	}
	s.mu.Lock()
	if m, err = s.rooms.enter(*first.Hello, from, time.Now()); err == nil {
		m.room.connect(m, out, s.ice(r))
	}
	s.mu.Unlock()
	if err != nil {
		return err
	}

	limit := rate.NewLimiter(socketRate, socketBurst)
	for {
		message, err := read(s.ctx, ws, silenceLimit)
		if err != nil {
			return err
		}
		if !limit.Allow() {
			return wire.RateLimit
		}
		s.mu.Lock()
		if m.out == out { // else another socket has taken over
			s.rooms.handle(m, message, time.Now())
		}
		s.mu.Unlock()
	}
}

func read(ctx context.Context, ws *websocket.Conn, timeout time.Duration) (wire.Message, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, data, err := ws.Read(ctx)
	if err != nil {
		return wire.Message{}, err
	}
	m, err := wire.Decode(data)
	if err != nil && err != wire.BadVersion {
		err = wire.BadMessage
	}
	return m, err
}

var ping = wire.Encode(wire.Message{Type: wire.TypePing})

// write sends the queue and the pings, and then hangs up.
func write(ctx context.Context, ws *websocket.Conn, queue <-chan []byte) {
	defer ws.CloseNow()
	ticker := time.NewTicker(wire.PingEvery)
	defer ticker.Stop()
	for greeted := false; ; greeted = true {
		var pings <-chan time.Time
		if greeted { // the answer to a hello is the first message
			pings = ticker.C
		}
		data, open := ping, true
		select {
		case data, open = <-queue:
		case <-pings:
		}
		if !open {
			// The handshake keeps a reset from overtaking the last message.
			ws.Close(websocket.StatusNormalClosure, "")
			return
		}
		limited, cancel := context.WithTimeout(ctx, writeTimeout)
		err := ws.Write(limited, websocket.MessageText, data)
		cancel()
		if err != nil {
			return
		}
	}
}
