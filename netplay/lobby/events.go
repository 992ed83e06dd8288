package lobby

import (
	"errors"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// A match is looked at every watchEvery. After a probe of the socket, the next waits for probeEvery.
const watchEvery, probeEvery = 50 * time.Millisecond, 500 * time.Millisecond

// run reads one socket after another until the room ends, or the server is gone for good.
func (r *Room) run(sock *socket) {
	status := func() redialStatus {
		r.mu.Lock()
		defer r.mu.Unlock()
		return redialStatus{token: r.view.Token, searching: r.view.Searching, playing: r.begun() != nil, stalled: r.match.stalled()}
	}
	for {
		err := sock.serve(r.receive)
		chans.Notify(r.wake)
		if r.Err() != nil {
			return
		}
		r.opts.Log.Info("lost the server", "reason", err)
		if !final(err) {
			var welcome wire.Message
			sock, welcome, err = r.conn.redial(r.ctx, status)
			if err == nil {
				r.mu.Lock()
				r.match.expectLostSignals()
				if r.Err() == nil {
					r.conn.sock.Store(sock)
				} else {
					sock.close() // Close did not see it, and waits for this loop
				}
				r.mu.Unlock()
				r.receive(welcome)
				continue
			}
		}
		if errors.Is(err, ErrBadToken) {
			err = ErrClosed // the room expired, or the server kept nothing
		}
		r.mu.Lock()
		r.lost = err
		playing := r.begun() != nil
		r.mu.Unlock()
		if err == ErrReplaced || err == ErrKicked || errors.Is(err, ErrBanned) || !playing {
			r.fail(err)
		}
		return
	}
}

// receive hands a message from the server to the part that it is for.
func (r *Room) receive(m wire.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Err() != nil {
		return
	}
	switch m.Type {
	case wire.TypeWelcome:
		if r.match != nil && m.Welcome.Code != r.view.Code { // it has queued again
			r.tasks.Go(r.match.close)
			r.match = nil
		}
		r.view.Welcome, r.view.invitation = *m.Welcome, r.opts.invitation(r.conn.sock.Load().server, m.Welcome.Code)
		r.match.setICE(r.view.ICE)
		fallthrough
	case wire.TypeRoom:
		r.view.setRoom(*m.Room)
		r.update()
	case wire.TypeICE:
		r.view.ICE = *m.ICE
		r.match.setICE(r.view.ICE)
	case wire.TypeSignal:
		r.match.deliver(*m.Signal)
	case wire.TypeNodes:
		r.conn.setNodes(m.Nodes)
	case wire.TypeLatency:
		r.view.setPing(*m.Latency)
	case wire.TypeCensus:
		r.view.census = *m.Census
		r.view.census.Link = webLink(m.Census.Link)
		chans.Notify(r.wake)
	case wire.TypeChat:
		r.chat.add(*m.Chat, r.view.member(m.Chat.From))
		chans.Notify(r.wake)
	case wire.TypeRefused:
		// NotLinked means that the room changed under a signal, which the game knows nothing of.
		if m.Error != wire.NotLinked && len(r.refusals) < cap(r.refusals) {
			r.refusals <- refused(m)
		}
	}
}

// update begins, follows or drops this machine's match, as the view now has it. It needs r.mu.
func (r *Room) update() {
	v := &r.view
	if v.Searching && v.unready() {
		r.conn.send(v.ready(true)) // a search asks only whether the player is still there
	}
	inMatch := v.self().InMatch
	past := r.match != nil && (!inMatch || r.match.Round != v.Match.Round)
	if past && !r.match.trailing() {
		r.tasks.Go(r.match.close)
		r.match, past = nil, false
	}
	switch {
	case !inMatch || past:
	case v.Match.Round == r.finished:
		r.conn.send(wire.Message{Type: wire.TypeFinish, Finish: r.finished}) // the server has not heard yet
	case r.match == nil:
		m := newMatch(v, r.opts, r.wake, r.conn.send)
		r.match = m
		r.tasks.Go(func() { r.watch(m) })
		fallthrough
	default:
		r.match.link(v.Neighbours())
		r.match.followReferee(v.Match.Epoch)
	}
	close(r.changed)
	r.changed = make(chan struct{})
	chans.Notify(r.wake)
}

// watch does what a match needs of the server as time passes.
func (r *Room) watch(m *match) {
	for probedAt := (time.Time{}); chans.Sleep(r.ctx, watchEvery); {
		r.mu.Lock()
		playing := r.match == m
		if playing && m.needsNewSource() {
			r.conn.send(wire.Message{Type: wire.TypeMove})
		}
		probe, over := m.stalled(), !playing || r.lost != nil
		r.mu.Unlock()
		if over {
			return
		}
		if probe && time.Since(probedAt) >= probeEvery {
			r.conn.probe(r.ctx)
			probedAt = time.Now()
		}
	}
}
