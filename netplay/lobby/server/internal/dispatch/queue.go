package dispatch

import (
	"errors"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

func (d *Rooms) enqueue(c *Client, h wire.Hello, guest room.Guest) (err error) {
	if !c.From.Searches.Allow() {
		return wire.RateLimit
	}
	if h.Ranked {
		if h.Spec, err = d.cfg.Games.Spec(h); err != nil {
			return err
		}
	}
	guest.Since, guest.Ready = time.Now(), false
	if guest.Rating, err = d.Ratings.Rating(d.ctx, guest.Profile, h.Queue); err != nil {
		return err
	}
	if h.Ranked && queue.Waiting(d.Replica.Searches(queue.Key(queue.NewSearch(h, time.Now()))), guest) {
		return wire.Queued
	}
	return d.search(c, h, guest)
}

// search seats a guest in the best search that fits, or else in a new one.
func (d *Rooms) search(c *Client, h wire.Hello, guest room.Guest) error {
	fresh := queue.NewSearch(h, time.Now())
	key := queue.Key(fresh)
	best := queue.Best(d.Replica.Searches(key), fresh, guest, time.Now())
	if best != nil {
		place := newPlace(best.Code, guest)
		err := d.change(best.Code, wire.Full, func(r *room.Room) error { return queue.Join(r, key, place.Guest, time.Now()) })
		if err != wire.Full {
			return d.welcome(c, place, err)
		}
	}
	return d.create(c, h, guest, func(r *room.Room, guest room.Guest) error {
		r.Spec, r.Search = fresh.Spec, new(*fresh.Search)
		return queue.Join(r, key, guest, time.Now())
	})
}

// move takes a client to a better search. It leaves its own first, so that no player is
// ever in two.
func (d *Rooms) move(c *Client) {
	if !c.busy.TryLock() {
		return // the next sweep tries again
	}
	defer c.busy.Unlock()
	place := d.Hub.Detach(c.Socket)
	if place.Code == "" {
		return
	}
	c.ping = place.Ping
	var h wire.Hello
	var guest room.Guest
	err := d.changeAs(c, place.Code, func(r *room.Room, m *room.Member) error {
		if err := r.Withdraw(m); err != nil {
			return err
		}
		h, guest = wire.Hello{Game: r.Game, GameVersion: r.Version, Spec: &r.Spec, Queue: r.Search.Queue, Ranked: r.Search.Ranked}, m.Guest
		return nil
	})
	if errors.Is(err, wire.Started) { // its own search has filled meanwhile
		d.welcome(c, place, nil)
	} else if err != nil || d.search(c, h, guest) != nil {
		c.Socket.Close() // the client will queue again
	}
}
