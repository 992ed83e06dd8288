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

	// By default any origin may connect, so that a page on a static host can.
	// There are no cookies here for another site to borrow.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: s.cfg.Origins == nil, OriginPatterns: s.cfg.Origins})
	if err != nil {
		return // Accept has answered
	}
	defer ws.CloseNow()
	ws.SetReadLimit(wire.MaxClientMessage)

	out := newOutbox()
	written := make(chan struct{})
	go func() {
		defer close(written)
		write(s.ctx, ws, out)
	}()
	s.converse(ws, out, r)
	<-written
}

// converse runs a socket from its admission to its end, and closes out.
func (s *Server) converse(ws *websocket.Conn, out *outbox, r *http.Request) {
	var m *member
	s.mu.Lock()
	from, err := s.guard.admit(clientAddr(r, s.cfg.TrustedProxies), time.Now())
	s.mu.Unlock()
	if err == nil {
		m, err = s.greet(ws, out, r, from)
	}
	if err == nil {
		err = s.attend(ws, out, r, m)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if reason, ok := errors.AsType[wire.Refusal](err); ok {
		s.cfg.Log.Debug("refused", "client", r.RemoteAddr, "reason", reason)
		s.refusals[string(reason)]++
		out.refuse(reason)
	}
	out.close()
	if m != nil && m.out == out {
		m.room.disconnect(m, time.Now())
	}
	if from != nil {
		s.guard.release(from)
	}
}

// greet reads the hello and gives the client its place.
func (s *Server) greet(ws *websocket.Conn, out *outbox, r *http.Request, from *client) (*member, error) {
	first, err := read(s.ctx, ws, helloTimeout)
	if err != nil {
		return nil, err
	}
	if first.Type != wire.TypeHello {
		return nil, wire.BadMessage
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	m, err := s.rooms.enter(*first.Hello, from, time.Now())
	if err == nil {
		m.room.connect(m, out, s.ice(r, m))
	}
	return m, err
}

// attend reads a member's messages until the socket ends.
func (s *Server) attend(ws *websocket.Conn, out *outbox, r *http.Request, m *member) error {
	limit, renewed := rate.NewLimiter(socketRate, socketBurst), time.Now()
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
		// A link may have to be dialled again at any time.
		if m.out == out && time.Since(renewed) > s.renewEvery {
			renewed = time.Now()
			out.send(wire.Message{Type: wire.TypeICE, ICE: new(s.ice(r, m))})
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
func write(ctx context.Context, ws *websocket.Conn, out *outbox) {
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
		case data, open = <-out.queue:
			out.bytes.Add(-int64(len(data)))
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
