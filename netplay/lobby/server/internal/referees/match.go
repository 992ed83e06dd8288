package referees

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/hub"
	"github.com/retick/retick/netplay/lobby/server/internal/journal"
	"github.com/retick/retick/netplay/lobby/server/internal/link"
	"github.com/retick/retick/netplay/lobby/server/internal/replica"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/referee"
)

// docs/ranked.md and docs/server.md give these.
const (
	updateEvery = 10 * time.Millisecond
	watchDelay  = 10 * time.Second // of a ranked match
	// linger is how long a match that is over waits for its clients to fetch the rest and hang up.
	linger     = watchDelay + 5*time.Second
	retryEvery = 250 * time.Millisecond
)

// match is one referee's time in a match. Only run uses the referee and its links.
type match struct {
	host *Host
	room *room.Room // as it was when this node was named
	log  *slog.Logger

	ctx     context.Context // ends when the referee must fall silent
	stop    context.CancelFunc
	ended   chan struct{} // closed when the room names it no more
	latest  atomic.Pointer[replica.Snapshot]
	changed chan struct{}
	offers  chan Offer
}

func newMatch(h *Host, s replica.Snapshot) *match {
	m := &match{
		host: h, room: s.Room, log: h.cfg.Log.With("room", s.Key, "match", s.Room.Referee.Match, "epoch", s.Room.Match.Epoch),
		ended: make(chan struct{}), changed: make(chan struct{}, 1), offers: make(chan Offer, 2*netplay.MaxPeers),
	}
	m.ctx, m.stop = context.WithCancel(h.ctx)
	m.latest.Store(&s)
	chans.Notify(m.changed)
	return m
}

func (m *match) is(r *room.Room) bool {
	return r.Referee.Match == m.room.Referee.Match && r.Match.Epoch == m.room.Match.Epoch
}

func (m *match) run() {
	defer m.stop()
	verdicts := startJudging(m)
	defer verdicts.finish(nil)
	log, stored, err := m.takeOver()
	verdicts.add(stored)
	if m.ctx.Err() != nil || errors.Is(err, journal.ErrSealed) {
		return
	}
	clients := newClients(m.accept, &m.host.floods)
	defer clients.close()
	var ref *referee.Referee
	if err == nil {
		ref, err = referee.New(m.config(clients, stored))
	}
	if err != nil {
		verdicts.finish(err)
		return
	}
	if m.admit(clients) {
		m.referee(ref, clients, newSaver(log), verdicts)
	}
}

// admit links the players whom a queue has matched, and tells the room who has come once all have,
// or have had their time. It reports whether the match is on. Until then the referee does not run,
// so no one can get a start on a player who never comes.
func (m *match) admit(clients *clients) bool {
	own, late := m.room, false
	deadline := time.NewTimer(room.EnterWithin)
	defer deadline.Stop()
	for {
		r := m.latest.Load().Room
		if r.Search == nil {
			chans.Notify(m.changed) // for the referee to see the room too
			return true
		}
		linked := clients.linked(len(r.Match.Machines))
		if late || len(linked) == len(r.Match.Machines) {
			m.changeRoom(func(r *room.Room) { r.Admit(own.Referee.Match, own.Match.Epoch, linked, time.Now()) })
		}
		select {
		case <-clients.wake:
		case <-m.changed:
		case <-deadline.C:
			late = true
		case o := <-m.offers:
			clients.offer(o)
		case <-m.ended:
			return false
		case <-m.ctx.Done():
			return false
		}
	}
}

func (m *match) config(t netplay.Transport, stored [][]byte) referee.Config {
	r := m.room
	game := m.host.cfg.Games.Find(r.Game, r.Version)
	cfg := referee.Config{
		Machines: r.Match.Seats(), Vacant: r.Match.Vacant, TickRate: game.TickRate, Transport: t,
		Epoch: uint32(r.Match.Epoch), Log: stored, NoCommands: game.NoCommands,
	}
	if r.Match.Ranked != "" {
		cfg.WatchDelay, cfg.NoPause, cfg.NoLookAhead = watchDelay, true, true
	}
	return cfg
}

// takeOver fences the earlier referees off, and loads what they stored. It returns that even if
// it is too late to play on, since it may decide the match.
func (m *match) takeOver() (*journal.Log, [][]byte, error) {
	var parts []journal.Part
	for i, name := range m.room.Referee.Journals {
		parts = append(parts, journal.Part{Journal: name, Room: m.room.Code, Match: m.room.Referee.Match, Epoch: i + 1})
	}
	for began := time.Now(); ; {
		log, stored, playedAt, err := m.host.logs.TakeOver(m.ctx, parts)
		if err != nil {
			lasting := errors.Is(err, journal.ErrSealed) || errors.Is(err, journal.ErrDamaged) || time.Since(began) > room.TakeOverWithin
			if lasting || !chans.Sleep(m.ctx, retryEvery) {
				return nil, nil, err
			}
			continue
		}
		// Later than this, a player may have given up, and would forfeit by the server's fault.
		// One who has yet to be linked gives up sooner.
		within := room.TakeOverWithin
		if playedAt.IsZero() && m.room.Ranked != nil {
			playedAt, within = m.room.Ranked.Began, within/2
		}
		if gap := time.Since(playedAt); !playedAt.IsZero() && gap > within {
			return nil, stored, fmt.Errorf("it has had no referee for %v", gap.Round(time.Second))
		}
		if len(parts) > 1 {
			m.log.Info("took a match over", "segments", len(stored))
			m.host.takeovers.Add(1)
		}
		return log, stored, nil
	}
}

// referee runs the match until it has wound up, or must fall silent.
func (m *match) referee(ref *referee.Referee, clients *clients, saver *saver, verdicts *judging) {
	ticker := time.NewTicker(updateEvery)
	defer ticker.Stop()
	var closedAt time.Time
	for ended := m.ended; ; {
		select {
		case <-clients.wake:
		case <-ticker.C:
		case o := <-m.offers:
			clients.offer(o)
		case <-m.changed:
			for _, id := range clients.follow(*m.latest.Load()) {
				ref.Dismiss(id)
			}
		case err := <-saver.done:
			if errors.Is(err, journal.ErrSealed) {
				return
			}
			verdicts.add(saver.finish(ref, err))
		case <-ended:
			ended = nil
		case <-m.ctx.Done():
		}
		if m.ctx.Err() != nil {
			return
		}
		now := time.Now()
		ref.Update(now)
		status := ref.Status()
		saver.start(m, ref, status.Phase == referee.Running, now)
		switch {
		case !closedAt.IsZero():
			if now.Sub(closedAt) <= linger && clients.anyUp() {
				continue
			}
			// Only now, so that the clients hear the reason before their room moves on.
			if status.TooLong {
				verdicts.finish(netplay.ErrTooLong)
			}
			return
		case status.HeldFor > room.TakeOverWithin:
			verdicts.finish(fmt.Errorf("for %v it has heard no player, or could not store its log", room.TakeOverWithin))
			fallthrough
		case ended == nil, status.TooLong:
			ref.Close()
			closedAt = now
		}
	}
}

// accept makes a link whose signals go to the member of the latest offer.
func (m *match) accept(latest *atomic.Pointer[Offer], wake chan struct{}) connection {
	return m.host.cfg.Links.Accept(link.Options{Asked: latest.Load().Asked, Wake: wake, Signal: func(s wire.Signal) {
		o := latest.Load()
		s.Round, s.From, s.To = o.Signal.Round, o.Signal.To, o.Signal.From
		m.host.cfg.Tell(o.Node, hub.Event{Code: o.Code, To: o.Member, Message: wire.Message{Type: wire.TypeSignal, Signal: &s}})
	}})
}

// persist tries a write until the store has taken it, or the node stops.
func (m *match) persist(write func() error) {
	for errors.Is(write(), wire.Unavailable) && chans.Sleep(m.host.ctx, retryEvery) {
	}
}

func (m *match) changeRoom(change func(*room.Room)) {
	m.persist(func() error { return m.host.cfg.Change(m.room.Code, change) })
}
