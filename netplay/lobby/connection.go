package lobby

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

const (
	minRedial, maxRedial = 100 * time.Millisecond, 4 * time.Second
	// stalledRedial is the longest pause between dials while a match waits for them.
	stalledRedial = 250 * time.Millisecond
	// Outside a match, a room gives its server up after so many failed dials in
	// a row, about 30 s. A count, unlike a time, does not run out while a phone
	// has put the page to sleep.
	waitingRedials = 15
)

// connection is a room's way to the service: one socket at a time, to any of its nodes.
// It is safe for concurrent use.
//
// Invariant: it never dials plain HTTP for a room that was entered over HTTPS.
type connection struct {
	opts  Options
	hello wire.Hello // that the room was entered with

	sock   atomic.Pointer[socket]   // the latest, which is closed while offline
	others atomic.Pointer[[]string] // the service's addresses, without opts.Server
}

func (c *connection) online() bool { return c.sock.Load().ctx.Err() == nil }

// send does not block. A message is lost while the room is offline.
func (c *connection) send(m wire.Message) { c.sock.Load().send(m) }

// finish sends a last message, and gives the server a while to act on it and hang up.
func (c *connection) finish(last wire.Type, timeout time.Duration) {
	sock := c.sock.Load()
	sock.send(wire.Message{Type: last})
	chans.Sleep(sock.ctx, timeout)
	sock.close()
}

func (c *connection) setNodes(nodes []string) { c.others.Store(new(safeNodes(c.opts.Server, nodes))) }

// safeNodes returns the other addresses that are as secure as the first one.
func safeNodes(first string, nodes []string) (safe []string) {
	for _, node := range nodes {
		node, err := ParseServer(node)
		if err == nil && node != first && (strings.HasPrefix(node, "https:") || !strings.HasPrefix(first, "https:")) {
			safe = append(safe, node)
		}
	}
	// So that a dead node's clients spread over the rest.
	rand.Shuffle(len(safe), func(i, j int) { safe[i], safe[j] = safe[j], safe[i] })
	return safe
}

// redialStatus is what redialling needs to know of the room.
type redialStatus struct {
	token                       string
	searching, playing, stalled bool
}

// redial tries the service's nodes in turn, beginning after the one that was lost. It
// returns the new socket and its welcome.
func (c *connection) redial(ctx context.Context, status func() redialStatus) (*socket, wire.Message, error) {
	nodes := append([]string{c.opts.Server}, *c.others.Load()...)
	lost := slices.Index(nodes, c.sock.Load().server)
	hello := c.hello
	hello.Action, hello.Token = wire.Reconnect, status().token
	for tries, pause := 1, minRedial; chans.Sleep(ctx, jitter(pause)); tries++ {
		sock, welcome, err := dial(ctx, c.opts, nodes[(lost+tries)%len(nodes)], hello, wire.TypeWelcome)
		room := status()
		switch {
		case err == nil:
			c.opts.Log.Info("reached the server again", "server", sock.server)
			return sock, welcome, nil
		case err == ErrBadToken && room.searching && c.hello.Action == wire.Find:
			hello = c.hello // a queue keeps no place for a player who is away, so queue again
		case final(err) || tries >= waitingRedials && !room.playing:
			return nil, wire.Message{}, err
		}
		pause = min(2*pause, maxRedial)
		if room.stalled {
			pause = min(pause, stalledRedial)
		}
	}
	return nil, wire.Message{}, context.Cause(ctx)
}

// jitter keeps a server's clients from all returning at once.
func jitter(pause time.Duration) time.Duration { return pause/2 + rand.N(pause/2) }

// final reports whether dialling again would meet the same answer.
func final(err error) bool {
	lasting := []error{errNoReferee, errDraining, ErrReplaced, ErrKicked, ErrBanned, ErrClosed, ErrBadToken, ErrBadAccount, ErrNoAccount, ErrNoGame, ErrVersion, ErrWrongVersion, ErrNotRanked}
	return slices.ContainsFunc(lasting, func(target error) bool { return errors.Is(err, target) })
}

// probe closes the socket if it is dead, so that it is dialled again. Call it when a link
// goes quiet. A socket on a network that the machine has left gives no error, and waiting
// for silenceLimit would stall the match for seconds.
func (c *connection) probe(ctx context.Context) {
	sock := c.sock.Load()
	if c.online() && sock.isDead(ctx) {
		c.opts.Log.Info("the network has changed")
		sock.close()
	}
}
