// Package dispatch connects the parts of a node that deal with rooms. It has no rules of
// its own. A member's request takes this path:
//
//  1. Package room, or package queue, applies it to the room's record.
//  2. Package records stores that, and runs step 1 again if another node was first.
//  3. Package replica keeps the new snapshot. Other nodes get it from their watch of the store.
//  4. Package hub shows it to the room's sockets.
package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/cluster"
	"github.com/retick/retick/netplay/lobby/server/internal/history"
	"github.com/retick/retick/netplay/lobby/server/internal/hub"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/link"
	"github.com/retick/retick/netplay/lobby/server/internal/outbox"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/ratings"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/internal/referees"
	"github.com/retick/retick/netplay/lobby/server/internal/replica"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// Config holds the parts that rooms share with the rest of the server.
type Config struct {
	Node    string
	Store   kv.Store
	DB      *records.DB
	Nodes   *cluster.Nodes
	Games   queue.Games
	Rules   queue.Rules
	Players *players.Directory
	History *history.Book
	Outbox  *outbox.Outbox
	// Site is this node's URL. UpdateLink is where an old game is sent.
	Site, UpdateLink string
	// ICE returns the servers for a member who has reached this node by a host.
	ICE   func(host, token string) wire.ICE
	Links *link.Listener
	// MaxMatches bounds the matches that this node referees, and ClientMatches those of one client's rooms.
	MaxRooms, MaxMatches, ClientMatches int
	IdleAfter                           time.Duration
	Log                                 *slog.Logger
}

// Rooms is one node's part in the service's rooms. It is safe for concurrent use.
type Rooms struct {
	Replica  *replica.Replica
	Hub      *hub.Hub
	Ratings  *ratings.Book
	Referees *referees.Host
	// Due gets a value when a sweep should not wait for its time.
	Due chan struct{}
	// Results counts the ranked results that this node has stored.
	Results atomic.Int64

	ctx      context.Context // ends when the node stops
	cfg      Config
	bucket   kv.Bucket
	errorLog rate.Sometimes
	unlocks  *limits.Unlocks
	storing  singleflight.Group

	mu       sync.Mutex
	clients  map[room.Socket]*Client
	accepted uint64 // numbers the sockets
}

// Start reads the rooms and the profiles, and follows their changes until ctx ends.
func Start(ctx context.Context, cfg Config) (d *Rooms, err error) {
	d = &Rooms{
		Replica: replica.New(), Hub: hub.New(cfg.Node, cfg.Store.Publish), Due: make(chan struct{}, 1), ctx: ctx, cfg: cfg,
		errorLog: rate.Sometimes{Interval: 10 * time.Second}, clients: map[room.Socket]*Client{}, unlocks: limits.NewUnlocks(),
	}
	if d.Ratings, err = ratings.Open(ctx, cfg.DB); err != nil {
		return nil, err
	}
	if d.bucket, err = cfg.DB.Open("rooms"); err != nil {
		return nil, err
	}
	d.Referees, err = referees.Start(ctx, referees.Config{
		Node: cfg.Node, DB: cfg.DB, Links: cfg.Links, Games: cfg.Games, KeepReplay: cfg.History.AddReplay, MaxMatches: cfg.MaxMatches, ClientMatches: cfg.ClientMatches,
		Replica: d.Replica, Change: d.changeMatch, Tell: d.tell, Running: d.hosting, Log: cfg.Log,
	})
	if err != nil {
		return nil, err
	}
	watch := func(e kv.Entry) { d.see(e, d.Replica.Get(e.Key), true) }
	return d, errors.Join(
		d.bucket.Watch(ctx, watch),
		records.Subscribe(ctx, cfg.Store, cfg.Node, d.hearEvent),
		records.Subscribe(ctx, cfg.Store, offerTopic(cfg.Node), d.Referees.Offer),
	)
}

// see passes on a record that the store gave after the replica had known.
func (d *Rooms) see(e kv.Entry, known replica.Snapshot, watched bool) {
	if e.Revision == 0 && known.Room != nil {
		e.Revision = known.Revision + 1 // a deletion whose revision the store has forgotten
	}
	snapshot, err := d.Replica.See(e, watched)
	if err != nil {
		d.errorLog.Do(func() { d.cfg.Log.Warn("cannot read a room, perhaps a newer server's", "room", e.Key, "reason", err) })
	}
	if r := snapshot.Room; watched && r != nil && r.NeedsReferee() && r.Search != nil {
		chans.Notify(d.Due) // it may have been left to this node
	}
	d.Referees.Follow(e.Key) // first, so that a referee is there when its clients hear of it
	d.Hub.Show(snapshot)
}

// hearEvent takes a message from another node. A member must hear of a peer before it
// gets a signal from that peer, so this node first catches up with the sender.
func (d *Rooms) hearEvent(e hub.Event) {
	if d.Replica.Get(e.Code).Revision < e.Revision && d.change(e.Code, wire.NoRoom, func(*room.Room) error { return nil }) != nil {
		return
	}
	d.Hub.Show(d.Replica.Get(e.Code))
	d.Hub.Deliver(e)
}

// edit stores what change makes of a room, which is nil if there is none. change may run
// several times. The room's sockets on this node are shown the result before edit returns.
func (d *Rooms) edit(code string, change func(r *room.Room) (*room.Room, error)) error {
	known := d.Replica.Get(code)
	var logChange func()
	var place referees.Reservation
	defer place.Release()
	entry, err := d.cfg.DB.Update(d.ctx, d.bucket, known.Entry, func(old []byte) (_ []byte, err error) {
		var r *room.Room
		rounds := 0
		if old != nil {
			if r, err = room.Decode(old); err != nil {
				return nil, err
			}
			rounds = r.Rounds
		}
		if r, err = change(r); err != nil {
			return nil, err
		}
		if err := d.findReferee(r, &place, r.Rounds > rounds); err != nil {
			return nil, err
		}
		next := r.Encode()
		logChange = func() {
			if old == nil && r.Search == nil {
				d.cfg.Log.Info("room opened", "room", code, "game", r.Game, "players", r.Spec.Players)
			}
			if r.Rounds > rounds {
				d.cfg.Log.Info("match started", "room", code, "game", r.Game, "machines", len(r.Match.Machines), "ranked", r.Ranked != nil, "refereed", r.Referee != nil)
			}
			if next == nil && r.Search == nil {
				d.cfg.Log.Info("room closed", "room", code)
			}
		}
		return next, nil
	})
	if entry.Key != "" {
		d.see(entry, known, false)
	}
	if err == nil {
		logChange()
	}
	return err
}

// change is edit for a room that must exist, or else gives missing.
func (d *Rooms) change(code string, missing error, change func(r *room.Room) error) error {
	if !wire.ValidCode(code) {
		return missing
	}
	return d.edit(code, func(r *room.Room) (*room.Room, error) {
		if r == nil {
			return nil, missing
		}
		return r, change(r)
	})
}

var errNotMember = errors.New("the socket has no place in the room")

// changeAs is change on behalf of the member that has a socket, if one still has.
func (d *Rooms) changeAs(c *Client, code string, change func(*room.Room, *room.Member) error) error {
	return d.change(code, errNotMember, func(r *room.Room) error {
		m := r.Members.BySocket(c.id)
		if m == nil {
			return errNotMember
		}
		return change(r, m)
	})
}
