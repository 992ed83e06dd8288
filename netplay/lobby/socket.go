package lobby

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// silenceLimit is how long a socket may go without a message, pings included.
const silenceLimit = 5 * wire.PingEvery / 2

// socket is one WebSocket to the server.
type socket struct {
	server string // its node's base URL
	ws     *webSocket
	out    chan []byte
	heard  chan struct{}   // gets a value with each message
	ctx    context.Context // ends when the socket is closed
	close  context.CancelFunc
}

func newSocket(server string, ws *webSocket) *socket {
	s := &socket{server: server, ws: ws, out: make(chan []byte, 256), heard: make(chan struct{}, 1)}
	s.ctx, s.close = context.WithCancel(context.Background())
	go s.write()
	return s
}

// dial connects, says hello and returns the server's answer.
func dial(parent context.Context, opts Options, server string, hello wire.Hello, want wire.Type) (*socket, wire.Message, error) {
	if err := opts.signIn(parent, &hello); err != nil {
		return nil, wire.Message{}, err
	}
	ctx, cancel := context.WithTimeout(parent, opts.Timeout)
	defer cancel()
	unreachable := func(cause error) error {
		if parent.Err() != nil {
			return parent.Err()
		}
		opts.Log.Debug("cannot reach the server", "server", server, "reason", cause)
		return fmt.Errorf("%w at %s: check the address and your connection", ErrUnreachable, server)
	}

	open := dialWebSocket
	if hello.Action == wire.Reconnect {
		open = raceWebSockets
	}
	ws, err := open(ctx, server+"/"+wire.Path)
	if err != nil {
		return nil, wire.Message{}, cmp.Or(parent.Err(), blocked(server), unreachable(err))
	}
	s := newSocket(server, ws)
	s.send(wire.Message{Type: wire.TypeHello, Hello: &hello})

	// A server that has accepted the socket may be waiting for its store's election.
	ctx, cancel = context.WithTimeout(parent, 2*opts.Timeout)
	defer cancel()
	answer, err := s.read(ctx)
	switch {
	case err != nil:
		err = unreachable(err)
	case answer.Error == wire.BadMessage: // the hello has passed this side's checks, so it is one that the server does not know
		err = ErrVersion
	case answer.Type == wire.TypeError:
		err = refused(answer)
	case answer.Type != want:
		err = ErrVersion
	default:
		return s, answer, nil
	}
	s.close()
	return nil, wire.Message{}, err
}

// send never blocks. A socket that cannot keep up is closed, to be dialled again.
func (s *socket) send(m wire.Message) {
	if !chans.TrySend(s.out, wire.Encode(m)) {
		s.close()
	}
}

func (s *socket) write() {
	defer s.ws.close()
	defer s.close()
	for {
		select {
		case <-s.ctx.Done():
			return
		case data := <-s.out:
			if s.ws.write(s.ctx, data) != nil {
				return
			}
		}
	}
}

func (s *socket) read(ctx context.Context) (wire.Message, error) {
	data, err := s.ws.read(ctx)
	if err != nil {
		return wire.Message{}, err
	}
	chans.Notify(s.heard)
	return wire.Decode(data)
}

// serve answers pings and passes the other messages on. It returns why the socket has
// ended, and closes it.
func (s *socket) serve(handle func(wire.Message)) error {
	defer s.close()
	for {
		ctx, cancel := context.WithTimeout(s.ctx, silenceLimit)
		m, err := s.read(ctx)
		cancel()
		switch {
		case err != nil:
			return err
		case m.Type == wire.TypeError:
			return refused(m)
		case m.Type == wire.TypePing:
			s.send(wire.Message{Type: wire.TypePong})
		default:
			handle(m)
		}
	}
}

// pongWait is the head start of a ping over the new connection that races it.
const pongWait = 300 * time.Millisecond

// isDead pings the server, and reports whether a new connection to it opens before anything
// comes over this one. A time limit alone would give up a socket that is only slow.
func (s *socket) isDead(ctx context.Context) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	select {
	case <-s.heard:
	default:
	}
	s.send(wire.Message{Type: wire.TypePing})
	go func() {
		defer cancel()
		select {
		case <-s.heard:
		case <-s.ctx.Done():
		case <-ctx.Done():
		}
	}()
	for pause := pongWait; chans.Sleep(ctx, pause); pause = stalledRedial {
		if ws, err := raceWebSockets(ctx, s.server+"/"+wire.Path); err == nil {
			ws.close()
			return ctx.Err() == nil
		}
	}
	return false
}

// raceEvery is how long a connection may take before another is begun beside it.
const raceEvery = 500 * time.Millisecond

// raceWebSockets is dialWebSocket for a network that may be changing. A connection that was
// begun on the old one, or on none, never ends. It fails once all that it has begun have.
func raceWebSockets(ctx context.Context, url string) (*webSocket, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type result struct {
		ws  *webSocket
		err error
	}
	results := make(chan result)
	attempt := func() {
		ws, err := dialWebSocket(ctx, url)
		select {
		case results <- result{ws, err}:
		case <-ctx.Done():
			if err == nil {
				ws.close()
			}
		}
	}
	go attempt()
	for running, more := 1, time.Tick(raceEvery); ; {
		select {
		case r := <-results:
			running--
			if r.err == nil || running == 0 {
				return r.ws, r.err
			}
		case <-more:
			running++
			go attempt()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
