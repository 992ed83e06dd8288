package dispatch

import (
	"errors"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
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
	if err := queue.CheckParty(queue.NewSearch(h, time.Now()), h.Party); err != nil {
		return err
	}
	guest.Since, guest.Ready, guest.RoundTrips = time.Now(), false, h.RoundTrips
	if h.Party.Size > 0 {
		guest.Party = wire.Party{Code: records.Digest(h.Party.Code), Size: h.Party.Size}
	}
	if guest.Rating, err = d.Ratings.Rating(d.ctx, guest.Profile, h.Queue); err != nil {
		return err
	}
	playing := func(r *room.Room) bool { return r.PlaysRanked(guest.Profile) }
	if h.Ranked && (queue.Waiting(d.Replica.Searches(queue.Key(queue.NewSearch(h, time.Now()))), guest) || slices.ContainsFunc(d.Replica.Rooms(), playing)) {
		return wire.Queued
	}
	return d.search(c, h, guest)
}

// search seats a guest in the best search that fits it alone, or else in a new one.
func (d *Rooms) search(c *Client, h wire.Hello, guest room.Guest) error {
	fresh, alone := queue.NewSearch(h, time.Now()), room.Members{{Guest: guest}}
	key := queue.Key(fresh)
	best := d.cfg.Rules.Best(d.Replica.Searches(key), fresh, alone[0], time.Now())
	if err := d.joinSearch(c, best, guest, alone); err != wire.Full {
		return err
	}
	return d.create(c, h, guest, func(r *room.Room, guest room.Guest) error {
		r.Spec, r.Lock, r.Search = fresh.Spec, nil, new(*fresh.Search)
		return d.cfg.Rules.Join(r, key, guest, alone, time.Now())
	})
}

// joinSearch gives [wire.Full] for a search that is nil, or fits no more.
func (d *Rooms) joinSearch(c *Client, search *room.Room, guest room.Guest, group room.Members) error {
	if search == nil {
		return wire.Full
	}
	place := newPlace(search.Code, guest)
	return d.welcome(c, place, d.change(search.Code, wire.Full, func(r *room.Room) error {
		return d.cfg.Rules.Join(r, queue.Key(search), place.Guest, group, time.Now())
	}))
}

// move takes a client to a better search, where it keeps seats for the rest of its party. It
// leaves its own first, so that no player is ever in two.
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
	var group room.Members
	var best *room.Room
	err := d.changeAs(c, place.Code, func(r *room.Room, m *room.Member) error {
		if r.Search == nil {
			return wire.Started
		}
		h, guest = wire.Hello{Game: r.Game, GameVersion: r.Version, Spec: &r.Spec, Queue: r.Search.Queue, Ranked: r.Search.Ranked}, m.Guest
		group, best = queue.Group(r, m), d.cfg.Rules.Best(d.Replica.Searches(queue.Key(r)), r, m, time.Now())
		if best == nil {
			return wire.Started
		}
		return r.Withdraw(m, time.Now())
	})
	if errors.Is(err, wire.Started) { // its own search has filled meanwhile, or the other has
		d.welcome(c, place, nil)
		return
	}
	if err == nil {
		err = d.joinSearch(c, best, guest, group)
	}
	if err == wire.Full {
		err = d.search(c, h, guest)
	}
	if err != nil {
		c.Socket.Close() // the client will queue again
	}
}

// tellCensus is for the sweep alone.
func (d *Rooms) tellCensus(c *Client, census wire.Census) {
	if census.Newer > 0 {
		census.Link = d.cfg.UpdateLink
	}
	if c.census == nil || *c.census != census {
		c.census = &census
		c.Socket.Send(wire.Message{Type: wire.TypeCensus, Census: &census})
	}
}
