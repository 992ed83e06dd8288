package lobby

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/netplay/world"
)

// MaxLine is the highest number of a world's line.
const MaxLine = 999

// Visit says where and how to enter a world.
type Visit struct {
	// Line asks for a line, or else the next with room. 0 means the hero's own, if it is
	// still in one, or else the first with room.
	Line int
	// Options is the game's own text for [world.Rules.Join], such as a choice of hero.
	Options string
}

// WorldLink is a connection to a line, for [world.NewClient].
type WorldLink struct {
	mesh  *rtc.Mesh
	opts  Options
	hello wire.Hello
	nodes []string // the one that answered is the first
}

var _ netplay.Transport = (*WorldLink)(nil)

// EnterWorld puts the hero of opts.Profile in a line, or resumes it if it is in one,
// and returns once the connection is up. The game and version are the [world.Game]'s.
// ctx bounds only the call.
func EnterWorld(ctx context.Context, opts Options, visit Visit) (*WorldLink, error) {
	hello := wire.Hello{Action: wire.World, Visit: new(wire.Visit(visit))}
	if err := opts.complete(&hello); err != nil {
		return nil, err
	}
	return connect(ctx, opts, hello, opts.Server)
}

func connect(ctx context.Context, opts Options, hello wire.Hello, node string) (*WorldLink, error) {
	sock, answer, err := dial(ctx, opts, node, hello, wire.TypeRoute)
	if err != nil {
		return nil, err
	}
	// The socket is only for signals. Play does not depend on it.
	defer sock.close()
	route := answer.Route
	hello.Visit = &wire.Visit{Line: route.Line, Options: hello.Visit.Options}
	w := &WorldLink{opts: opts, hello: hello, nodes: []string{node}}
	for _, other := range append(safeNodes(opts.Server, answer.Nodes), opts.Server) {
		if other != node {
			w.nodes = append(w.nodes, other)
		}
	}
	w.mesh = rtc.New(rtc.Config{
		Self: rtc.Peer{ID: world.ClientPeer}, ICEServers: route.ICE.Servers, Loopback: opts.Loopback || route.ICE.Loopback, Log: opts.Log,
		Signal: func(s rtc.Signal) {
			if s.Kind == rtc.Offer { // the server learns this machine's address from its packets
				sock.send(wire.Message{Type: wire.TypeSignal, Signal: &wire.Signal{Signal: s}})
			}
		},
	})
	w.mesh.Link(rtc.Peer{ID: world.ServerPeer})

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	go func() { fail(w.hear(sock)) }()
	defer time.AfterFunc(3*opts.Timeout, func() { fail(errNoLine) }).Stop()
	for !w.Up(world.ServerPeer) {
		select {
		case <-w.Wake():
		case <-ctx.Done():
			w.Close()
			return nil, context.Cause(ctx)
		}
	}
	return w, nil
}

// errNoLine is ErrNoRoute in words that fit a world. The %.0w wraps it and prints nothing.
var errNoLine = fmt.Errorf("cannot connect to the world: the network may be down, or a firewall may block WebRTC%.0w", ErrNoRoute)

// hear passes the server's signals on until the socket ends.
func (w *WorldLink) hear(sock *socket) error {
	for {
		m, err := sock.read(sock.ctx)
		switch {
		case err != nil:
			return ErrUnreachable
		case m.Type == wire.TypeError:
			return refused(m)
		case m.Type == wire.TypeSignal:
			w.mesh.Deliver(m.Signal.Signal)
		}
	}
}

// Redial returns a new connection to the same hero, in the same line if there is room.
// It tries the service's nodes in turn for about a minute. Close the old one first.
func (w *WorldLink) Redial(ctx context.Context) (*WorldLink, error) {
	began := time.Now()
	for tries, pause := 0, minRedial; chans.Sleep(ctx, jitter(pause)); tries, pause = tries+1, min(2*pause, maxRedial) {
		next, err := connect(ctx, w.opts, w.hello, w.nodes[tries%len(w.nodes)])
		temporary := errors.Is(err, ErrUnreachable) || errors.Is(err, ErrNoRoute) || err == ErrBusy || err == ErrRateLimit
		// Time alone would run out while a phone has put the page to sleep.
		if !temporary || tries >= len(w.nodes) && time.Since(began) > time.Minute {
			return next, err
		}
	}
	return nil, ctx.Err()
}

// Line returns the number of the line that the hero is in.
func (w *WorldLink) Line() int { return w.hello.Visit.Line }

// Send implements [netplay.Transport].
func (w *WorldLink) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	w.mesh.Send(to, lane, data)
}

// Receive implements [netplay.Transport].
func (w *WorldLink) Receive() (netplay.Packet, bool) { return w.mesh.Receive() }

// Up implements [netplay.Transport]. A connection that has gone down stays down.
func (w *WorldLink) Up(id netplay.PeerID) bool { return w.mesh.Up(id) }

// Wake receives a value after a packet arrives or the connection goes down.
func (w *WorldLink) Wake() <-chan struct{} { return w.mesh.Wake() }

// Close hangs up. Unless [world.Client.Leave] came first, the hero waits for a minute.
func (w *WorldLink) Close() { w.mesh.Close() }
