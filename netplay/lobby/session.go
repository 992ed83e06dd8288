package lobby

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

const (
	minRedial, maxRedial = 100 * time.Millisecond, 4 * time.Second

	// A room that has not started gives its server up after so many failed
	// dials in a row, about 10 s. A count, unlike a time, does not run out
	// while a phone has put the page to sleep.
	waitingRedials = 8
)

// stayConnected serves one socket after another until the room ends.
func (r *Room) stayConnected(sock *socket) {
	for {
		err := r.serve(sock)
		sock.close()
		r.mu.Lock()
		r.sock = nil
		r.mu.Unlock()
		r.notify()
		if r.Err() != nil {
			return
		}
		r.opts.Log.Info("lost the server", "reason", err)
		if !final(err) {
			if sock, err = r.reconnect(); err == nil {
				continue
			}
		}
		if errors.Is(err, ErrBadToken) {
			err = ErrClosed // the room expired, or the server restarted
		}
		if errors.Is(err, ErrReplaced) || !r.hasStarted() {
			r.fail(err)
		}
		return
	}
}

// final reports whether dialling again would meet the same answer.
func final(err error) bool {
	switch err {
	case ErrReplaced, ErrClosed, ErrBadToken, ErrVersion:
		return true
	}
	return false
}

func (r *Room) hasStarted() bool {
	select {
	case <-r.started:
		return true
	default:
		return false
	}
}

func (r *Room) serve(sock *socket) error {
	for {
		m, err := sock.next()
		if err != nil {
			return err
		}
		switch m.Type {
		case wire.TypePing:
			sock.send(wire.Message{Type: wire.TypePong})
		case wire.TypeRoom:
			r.mu.Lock()
			r.update(*m.Room)
			r.mu.Unlock()
		case wire.TypeICE:
			r.mu.Lock()
			r.setICE(*m.ICE)
			r.mu.Unlock()
		case wire.TypeSignal:
			r.deliver(*m.Signal)
		case wire.TypeError:
			return refused(m.Error)
		}
	}
}

func (r *Room) reconnect() (*socket, error) {
	hello := wire.Hello{Version: wire.Version, Action: wire.Reconnect, Game: r.opts.Game, Process: r.process, Token: r.token}
	for failures, pause := 1, minRedial; ; failures, pause = failures+1, min(2*pause, maxRedial) {
		select {
		case <-r.ctx.Done():
			return nil, r.Err()
		case <-time.After(pause/2 + rand.N(pause/2)): // so that a server's clients do not all return at once
		}
		sock, welcome, err := dial(r.ctx, r.opts, hello)
		if err == nil {
			r.opts.Log.Info("reached the server again")
			r.attach(sock, welcome)
			return sock, nil
		}
		if final(err) || failures >= waitingRedials && !r.hasStarted() {
			return nil, err
		}
	}
}

func (r *Room) attach(sock *socket, welcome wire.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Err() != nil {
		sock.close()
		return
	}
	r.sock = sock
	r.setICE(welcome.Welcome.ICE)
	// Signals to and from everyone may have been lost, so forget who was there.
	for i := range r.state.Members {
		r.state.Members[i].Connected = false
	}
	r.update(*welcome.Room)
}
