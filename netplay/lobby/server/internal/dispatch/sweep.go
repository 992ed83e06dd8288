package dispatch

import (
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

// sweepers is how many rooms a sweep changes at once.
const sweepers = 16

// Sweep applies the timeouts and the bans that are due, and moves this node's players to better searches.
// Every node sweeps every room, and whichever comes second finds nothing to do.
func (d *Rooms) Sweep() {
	d.Hub.Prune()
	d.unlocks.Prune()
	var jobs sync.WaitGroup
	defer jobs.Wait()
	slots, clock := make(chan struct{}, sweepers), d.clock()
	run := func(job func()) {
		slots <- struct{}{}
		jobs.Go(func() {
			job()
			<-slots
		})
	}
	queues, refusal := map[string][]*room.Room{}, d.refereeRefusal()
	for _, r := range d.Replica.Rooms() {
		if r.Due(clock) || r.Ranked != nil && r.Ranked.Decided || r.NeedsReferee() && d.Referees.Wants(r) && !d.leftToNearer(r) {
			run(func() { d.expire(r.Code) })
		}
		for _, m := range r.Members {
			switch here := m.Socket.Node == d.cfg.Node; {
			case (here || m.Socket == room.Socket{}) && d.cfg.Players.Bans.Has(m.Player):
				run(func() { d.expel(r.Code, m, wire.Banned) })
			case here && r.Search != nil && r.Match == nil && refusal == wire.Draining:
				run(func() { d.expel(r.Code, m, wire.Draining) })
			}
		}
		if r.Search != nil && r.Open() != 0 {
			key := queue.Key(r)
			queues[key] = append(queues[key], r)
		}
	}
	census := queue.Count(queues)
	for key, searches := range queues {
		for _, r := range searches {
			for _, m := range r.Members {
				c := d.client(m.Socket)
				if c == nil {
					continue
				}
				d.tellCensus(c, census.For(key, r, m, d.cfg.Rules))
				if d.cfg.Rules.Best(searches, r, m, clock.Now) != nil {
					run(func() { d.move(c) })
				}
			}
		}
	}
}

// expel has a member leave its room, and tells it why if it has a socket. The next sweep mends any failure.
func (d *Rooms) expel(code string, m *room.Member, reason wire.Refusal) {
	leave, last := wire.Message{Type: wire.TypeCancel}, wire.Message{Type: wire.TypeError, Error: reason}
	if reason == wire.Banned {
		ban, _ := d.cfg.Players.Bans.Of(m.Player)
		leave.Type, last.Detail = wire.TypeLeave, players.BanError{Until: ban.Until}.Detail()
	}
	if c := d.client(m.Socket); c != nil {
		c.Socket.Send(last)
		_ = d.Handle(c, leave, 0)
		return
	}
	_ = d.changeMatch(code, func(r *room.Room) {
		if m := r.Members.ByKey(m.Key); m != nil {
			_ = r.Handle(m, leave, time.Now())
		}
	})
}

func (d *Rooms) expire(code string) {
	err := d.change(code, wire.NoRoom, func(r *room.Room) error {
		r.Expire(d.clock())
		return nil
	})
	if err == nil { // else the next sweep tries again
		d.storeResults(code)
	}
}

func (d *Rooms) clock() room.Clock {
	alive := func(s room.Socket) bool {
		if s.Node == d.cfg.Node {
			return d.client(s) != nil
		}
		return d.cfg.Nodes.Running(s.Node)
	}
	return room.Clock{Now: time.Now(), IdleAfter: d.cfg.IdleAfter, Alive: alive, Running: d.hosting}
}
