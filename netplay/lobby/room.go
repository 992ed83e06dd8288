package lobby

import (
	"context"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// finishWait bounds the wait for the server to hear that this machine is back.
const finishWait = 2 * time.Second

// readyAgain is how soon a ready mark is repeated. A server with no referee to spare refuses it.
const readyAgain = 2 * time.Second

// Room is this machine's place in a room. Keep it open for as long as a match
// runs: it owns the transport, and reconnects its links. Its methods are safe for
// concurrent use, and only Wait, Finish, Close and Leave block.
type Room struct {
	opts     Options
	conn     *connection
	wake     chan struct{}
	refusals chan error
	ctx      context.Context // its cause is what Err returns
	end      context.CancelCauseFunc
	tasks    sync.WaitGroup
	closing  sync.Once

	mu       sync.Mutex
	view     view
	chat     chatLog
	match    *match        // nil outside a match
	finished int           // the last round that this machine is back from
	lost     error         // why the server is gone for good, which ends the room after its match
	changed  chan struct{} // closed and replaced when the server sends the room
}

func newRoom(conn *connection, sock *socket, welcome wire.Message) *Room {
	r := &Room{
		opts: conn.opts, conn: conn, wake: make(chan struct{}, 1), refusals: make(chan error, 8), changed: make(chan struct{}),
		view: view{entered: time.Now(), pings: map[wire.Key]time.Duration{}},
	}
	r.ctx, r.end = context.WithCancelCause(context.Background())
	conn.sock.Store(sock)
	conn.setNodes(nil)
	r.receive(welcome)
	r.tasks.Go(func() { r.run(sock) })
	if conn.hello.Action == wire.Find {
		r.tasks.Go(r.resurvey)
	}
	return r
}

// Code returns the four characters that others type to enter the room.
func (r *Room) Code() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.view.Code
}

// Server returns the base URL by which the room was entered.
func (r *Room) Server() string { return r.opts.Server }

// Invitation returns a link that opens the room in a browser, on [Options.Page].
// [Join] and [Watch] take it too.
func (r *Room) Invitation() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.view.invitation
}

// Token returns the secret that [Resume] needs. Store it, with [Room.Server],
// where a reloaded page or a restarted process will find it.
func (r *Room) Token() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.view.Token
}

// Wake receives a value after a packet arrives, a link goes up or down, or the
// roster or the chat changes. A driver that steps on it keeps up in a hidden tab.
func (r *Room) Wake() <-chan struct{} { return r.wake }

// Err returns nil while the room can be used, and then the reason why it cannot,
// such as [ErrReplaced]. Losing the server is no error during a match.
func (r *Room) Err() error { return context.Cause(r.ctx) }

// Wait blocks until a match has started and this machine is linked to its
// players, or to its referee. It returns the Config to run the match with, to which the caller
// may add its own settings, such as the input delay.
//
// Only ctx bounds the wait for players to join. Once the match has started, Wait
// gives [ErrNoRoute] if it can reach none of them.
func (r *Room) Wait(ctx context.Context) (netplay.Config, error) {
	var wait linkWait
	for r.Err() == nil {
		var poll <-chan time.Time
		var linked bool
		var err error
		r.mu.Lock()
		m, changed := r.begun(), r.changed
		if m != nil {
			linked, err = wait.check(m, &r.view, r.opts.Timeout)
			poll = time.After(linkPoll)
		} else if !r.opts.Staging && r.view.unready() {
			r.conn.send(r.view.ready(true))
			poll = time.After(readyAgain)
		}
		r.mu.Unlock()
		switch {
		case linked:
			return m.config(), nil
		case err == errMatchOver:
			r.finish(m)
			continue
		case err != nil:
			return netplay.Config{}, err
		}
		select {
		case <-ctx.Done():
			return netplay.Config{}, ctx.Err()
		case <-r.ctx.Done():
		case <-changed:
		case <-poll:
		}
	}
	return netplay.Config{}, r.Err()
}

// begun returns the match, or nil. A queue's players link with their referee while they are still
// searching, and the game hears of the match only once all have. It needs r.mu.
func (r *Room) begun() *match {
	if r.view.Searching {
		return nil
	}
	return r.match
}

// Finish brings this machine back from its match, and closes the links. Call it
// once the netplay.Match has ended. When every player is back the room can play
// again. Like Leave, it forfeits a ranked match that is still going on.
//
// It waits up to 2 s for the server to have heard. Until then the server would
// refuse a newcomer, since it takes the match to be running.
func (r *Room) Finish() {
	r.mu.Lock()
	m := r.begun()
	r.mu.Unlock()
	if m == nil {
		return
	}
	r.finish(m)
	ctx, cancel := context.WithTimeout(r.ctx, finishWait)
	defer cancel()
	for ctx.Err() == nil {
		r.mu.Lock()
		unheard := r.conn.online() && r.view.self().InMatch && r.view.Match.Round == m.Round
		changed := r.changed
		r.mu.Unlock()
		if !unheard {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (r *Room) finish(m *match) {
	r.mu.Lock()
	if r.match == m {
		r.match, r.finished = nil, m.Round
		r.update()
	}
	lost := r.lost
	r.mu.Unlock()
	m.close()
	if lost != nil {
		r.fail(lost)
	}
}

// Close ends the links and the connection to the server, within a few seconds.
// The place is kept for [Resume].
func (r *Room) Close() { r.close(wire.TypeBye) }

// Leave is like Close, but gives the place up. That forfeits a ranked match
// which is still going on.
func (r *Room) Leave() { r.close(wire.TypeLeave) }

func (r *Room) close(last wire.Type) {
	r.closing.Do(func() {
		r.mu.Lock()
		if r.view.Searching {
			last = wire.TypeCancel
		}
		r.mu.Unlock()
		r.fail(ErrClosed)
		r.conn.finish(last, time.Second)
		r.tasks.Wait()
	})
}

// fail ends the room and its links.
func (r *Room) fail(reason error) {
	r.mu.Lock()
	r.end(reason)
	m := r.match
	r.mu.Unlock()
	if m != nil {
		m.close()
	}
	chans.Notify(r.wake)
}
