package dispatch

import (
	"cmp"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/hub"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/internal/relay"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

// Client is a socket that has asked for a place in a room. Set its exported fields, and
// pass it to [Rooms.Enter].
type Client struct {
	Socket hub.Socket
	Host   string // by which it asked for this server
	From   *limits.Client
	// Player is zero for one that takes its place back with a token.
	Player players.Player

	id room.Socket
	// busy is held while a room is changed for the client, since a sweep may move it too.
	busy           sync.Mutex
	changes, moves *rate.Limiter
	renewedAt      time.Time     // its TURN credentials
	ping           time.Duration // carried from one search to the next
	census         *wire.Census  // as the sweep last told it
}

// Enter finds or makes the place that a hello asks for. Call Leave when the socket
// ends, even after an error.
func (d *Rooms) Enter(c *Client, h wire.Hello) error {
	c.busy.Lock()
	defer c.busy.Unlock()
	c.changes, c.moves, c.renewedAt = rate.NewLimiter(changeRate, changeBurst), rate.NewLimiter(moveRate, 1), time.Now()
	d.mu.Lock()
	d.accepted++
	c.id = room.Socket{Node: d.cfg.Node, Number: d.accepted}
	d.clients[c.id] = c
	d.mu.Unlock()

	guest := room.Guest{
		Name: wire.CleanName(cmp.Or(c.Player.Name, h.Name)), Process: h.Process, Profile: c.Player.Key, Player: c.Player.ID,
		Socket: c.id, Ready: h.Ready, Direct: h.Direct,
	}
	if h.Action == wire.Find || h.Action == wire.Create && (h.Spec.Public || h.Spec.Referee) {
		if !h.Refereed {
			return wire.Outdated
		} else if err := d.refereeRefusal(); err != nil {
			return err
		}
	}
	switch h.Action {
	case wire.Create:
		return d.create(c, h, guest, func(r *room.Room, g room.Guest) error { return r.Join(g, h.Seats, time.Now()) })
	case wire.Find:
		return d.enqueue(c, h, guest)
	case wire.Resume, wire.Reconnect:
		return d.resume(c, h, guest)
	case wire.Watch:
		h.Seats = 0
	}
	return d.join(c, h, guest)
}

// Leave tells a client's room that its socket has ended. If that fails, or the node is
// stopping, a sweep does it.
func (d *Rooms) Leave(c *Client) {
	c.busy.Lock()
	defer c.busy.Unlock()
	place := d.Hub.Detach(c.Socket)
	d.mu.Lock()
	delete(d.clients, c.id)
	d.mu.Unlock()
	if place.Code != "" && d.ctx.Err() == nil {
		d.expire(place.Code)
	}
}

// client returns the one with a socket on this node, or nil.
func (d *Rooms) client(id room.Socket) *Client {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.clients[id]
}

// newPlace draws a token. It begins with the room's code, so a token alone finds its room.
func newPlace(code string, guest room.Guest) hub.Place {
	return placeOf(code+rand.Text()[:wire.TokenLength-wire.CodeLength], guest)
}

func placeOf(token string, guest room.Guest) hub.Place {
	guest.Token = records.Digest(token)
	return hub.Place{Code: token[:min(len(token), wire.CodeLength)], Token: token, Guest: guest}
}

// welcome attaches a client to its place, unless storing that place gave an error.
func (d *Rooms) welcome(c *Client, place hub.Place, err error) error {
	if err == nil {
		place.Ping = c.ping
		d.Hub.Attach(c.Socket, place, d.cfg.ICE(c.Host, place.Token), d.Replica.Get(place.Code))
		d.Hub.Show(d.Replica.Get(place.Code))
	}
	return err
}

var errCodeTaken = errors.New("the code is in use")

// create opens a room, in which seat puts its first player.
func (d *Rooms) create(c *Client, h wire.Hello, guest room.Guest, seat func(*room.Room, room.Guest) error) error {
	release, err := d.Replica.Reserve(c.From.Name, c.From.MaxRooms, d.cfg.MaxRooms)
	if err != nil {
		return err
	}
	defer release()
	for {
		place := newPlace(room.NewCode(), guest)
		err := d.edit(place.Code, func(r *room.Room) (*room.Room, error) {
			if r == nil {
				r = room.New(place.Code, h, c.From.Name, time.Now())
				return r, seat(r, place.Guest)
			} else if r.Members.ByToken(place.Guest.Token) == nil {
				return nil, errCodeTaken
			}
			return r, nil // an earlier try was stored after all
		})
		// A record that cannot be read is a newer server's room, and takes its code too.
		if err != errCodeTaken && err != wire.BadVersion {
			return d.welcome(c, place, err)
		}
	}
}

func (d *Rooms) join(c *Client, h wire.Hello, guest room.Guest) error {
	// A wrong passphrase costs a client what a wrong code does. Each room has a limit too, against many clients.
	known := d.Replica.Get(h.Code).Room
	refund, ok := c.From.Guess(known != nil && known.Game == h.Game && known.Search == nil && h.Passphrase == "")
	allow := sync.OnceValue(func() bool { return d.unlocks.Allow(h.Code, c.From) })
	if !ok {
		return wire.RateLimit
	}
	place := newPlace(h.Code, guest)
	err := d.change(h.Code, wire.NoRoom, func(r *room.Room) error {
		if err := r.Admits(h); err != nil {
			return err
		}
		if err := r.Unlock(place.Guest, h.Seats, h.Passphrase, allow); err != nil {
			return err
		}
		return r.Join(place.Guest, h.Seats, time.Now())
	})
	if err != wire.NoRoom && err != wire.WrongGame && err != wire.WrongPassphrase {
		refund()
	}
	return d.welcome(c, place, err)
}

// resume answers a missing room as it does a wrong token, so that it cannot be used to
// search for codes.
func (d *Rooms) resume(c *Client, h wire.Hello, guest room.Guest) error {
	place := placeOf(h.Token, guest)
	return d.welcome(c, place, d.change(place.Code, wire.BadToken, func(r *room.Room) error {
		m := r.Members.ByToken(place.Guest.Token)
		switch {
		case h.Action == wire.Reconnect && r.Members.Reclaimed(place.Guest.Token):
			return wire.Replaced
		case m == nil:
			return wire.BadToken
		}
		if err := cmp.Or(d.cfg.Players.Bans.Check(m.Player), r.Admits(h)); err != nil {
			return err
		}
		return r.Return(place.Guest, h.Action == wire.Resume, time.Now())
	}))
}

// Sender is a member, and its room as it was then. Neither may be changed.
type Sender struct {
	Room   *room.Room
	Member *room.Member
}

// ByToken returns the member that has a token, or [wire.BadToken].
func (d *Rooms) ByToken(token string) (s Sender, err error) {
	place := placeOf(token, room.Guest{})
	err = d.change(place.Code, wire.BadToken, func(r *room.Room) error {
		s = Sender{r, r.Members.ByToken(place.Guest.Token)}
		if s.Member == nil {
			return wire.BadToken
		}
		return nil
	})
	return s, err
}

// ByClient returns a client's member, if it has one.
func (d *Rooms) ByClient(c *Client) (s Sender, ok bool) {
	s.Room = d.Replica.Get(d.Hub.Place(c.Socket).Code).Room
	if s.Room != nil {
		s.Member = s.Room.Members.BySocket(c.id)
	}
	return s, s.Member != nil
}

const (
	// Each change to a room is a synced write. Rates are per second.
	changeRate, changeBurst = 5, 32
	moveRate                = 1
	// A link may have to be dialled again at any time, so credentials are renewed early.
	renewEvery = relay.CredentialTTL / 3
)

// Handle acts on a message from a client that has entered. With a pong comes its round trip.
func (d *Rooms) Handle(c *Client, message wire.Message, roundTrip time.Duration) error {
	c.busy.Lock()
	defer c.busy.Unlock()
	place, err := d.Hub.Forward(c.Socket, message, roundTrip)
	if place.Code == "" {
		return nil
	}
	if time.Since(c.renewedAt) > renewEvery {
		c.renewedAt = time.Now()
		c.Socket.Send(wire.Message{Type: wire.TypeICE, ICE: new(d.cfg.ICE(c.Host, place.Token))})
	}
	switch message.Type {
	case wire.TypeSignal:
		if message.Signal.To.ID == netplay.Referee {
			return d.callReferee(c, place.Code, *message.Signal)
		}
		return err
	case wire.TypeBye, wire.TypeLeave, wire.TypeCancel:
		d.Hub.Detach(c.Socket)
		defer c.Socket.Close()
	case wire.TypeMove:
		if !c.moves.Allow() {
			return nil
		}
	case wire.TypeReady, wire.TypeSpec, wire.TypeSwap, wire.TypeKick, wire.TypeStart, wire.TypeRoundTrips:
		if !c.changes.Allow() {
			return wire.TooSoon
		}
	case wire.TypeFinish:
	default:
		return err // it changes no record
	}
	defer d.storeResults(place.Code)
	return d.changeAs(c, place.Code, func(r *room.Room, m *room.Member) error { return r.Handle(m, message, time.Now()) })
}
