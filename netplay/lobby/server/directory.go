package server

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// directory holds the rooms by code. It and the rooms do no I/O and read no clock.
type directory struct {
	cfg   Config
	rooms map[string]*room
}

func newDirectory(cfg Config) *directory { return &directory{cfg: cfg, rooms: map[string]*room{}} }

// enter finds or makes the place that a hello asks for.
func (d *directory) enter(h wire.Hello, from *client, now time.Time) (*member, error) {
	switch h.Action {
	case wire.Create:
		return d.create(h, from, now)
	case wire.Resume, wire.Reconnect:
		return d.resume(h)
	}
	// Once the guesses are used up a right code fails too, or the limit would
	// tell right from wrong for free.
	if from.guesses.TokensAt(now) < 1 {
		return nil, wire.RateLimit
	}
	r := d.rooms[h.Code]
	switch {
	case r == nil:
		from.guesses.AllowN(now, 1)
		return nil, wire.NoRoom
	case r.game != h.Game:
		from.guesses.AllowN(now, 1)
		return nil, wire.WrongGame
	case h.Action == wire.Watch:
		return r.addSpectator(h, now)
	}
	return r.addPlayer(h, now)
}

func (d *directory) create(h wire.Hello, from *client, now time.Time) (*member, error) {
	if from.rooms >= clientRooms {
		return nil, wire.RateLimit
	}
	if len(d.rooms) >= d.cfg.MaxRooms {
		return nil, wire.Busy
	}
	code := drawCode()
	for d.rooms[code] != nil {
		code = drawCode()
	}
	r := &room{code: code, game: h.Game, spec: *h.Spec, creator: from, created: now, log: d.cfg.Log.With("room", code)}
	d.rooms[code] = r
	from.rooms++
	r.log.Info("room opened", "game", r.game, "players", r.spec.Players)
	return r.addPlayer(h, now)
}

// holder returns the member that a token belongs to, if any.
func (d *directory) holder(token string) *member {
	if r := d.rooms[token[:min(len(token), wire.CodeLength)]]; r != nil {
		for _, m := range r.members {
			if subtle.ConstantTimeCompare([]byte(m.token), []byte(token)) == 1 {
				return m
			}
		}
	}
	return nil
}

// resume answers a missing room as it does a wrong token, so that it cannot be
// used to search for codes.
func (d *directory) resume(h wire.Hello) (*member, error) {
	m := d.holder(h.Token)
	switch {
	case m == nil:
		return nil, wire.BadToken
	case m.room.game != h.Game:
		return nil, wire.WrongGame
	case m.process == h.Process:
		return m, nil
	case h.Action == wire.Reconnect:
		return nil, wire.Replaced
	}
	return m, m.room.takeOver(m, h.Process)
}

// handle acts on a member's message. It ignores one that the member may not
// send, since the room may have changed while it was on its way.
func (d *directory) handle(m *member, message wire.Message, now time.Time) {
	r := m.room
	switch message.Type {
	case wire.TypeSignal:
		r.relay(m, *message.Signal)
	case wire.TypeStart:
		if r.match == nil && r.host() == m {
			r.start()
			r.announce()
		}
	case wire.TypeMove:
		r.move(m, now)
	case wire.TypeBye:
		r.releaseSpectators(m)
		r.disconnect(m, now)
	case wire.TypeLeave:
		m.out.close()
		r.remove(m)
		if slices.ContainsFunc(r.members, (*member).plays) {
			r.announce()
		} else {
			d.close(r, "every player left")
		}
	}
}

// expire closes idle rooms, and drops spectators who have long been away.
func (d *directory) expire(now time.Time) {
	for _, r := range d.rooms {
		recent := func(m *member) bool { return m.awayFor(now) < d.cfg.IdleAfter }
		switch {
		case !slices.ContainsFunc(r.members, func(m *member) bool { return m.plays() && recent(m) }):
			d.close(r, "idle")
		case r.match == nil && now.Sub(r.created) > maxWaiting:
			d.close(r, "never started")
		default:
			before := len(r.members)
			r.members = slices.DeleteFunc(r.members, func(m *member) bool { return !m.plays() && !recent(m) })
			if len(r.members) < before {
				r.announce()
			}
		}
	}
}

func (d *directory) close(r *room, reason string) {
	for _, m := range r.members {
		m.dismiss(wire.Closed)
	}
	delete(d.rooms, r.code)
	r.creator.rooms--
	r.log.Info("room closed", "reason", reason)
}

func drawCode() string {
	const base = uint64(len(wire.CodeAlphabet))
	code, n := make([]byte, wire.CodeLength), draw()
	for i := range code {
		code[i], n = wire.CodeAlphabet[n%base], n/base
	}
	return string(code)
}

func draw() uint64 {
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:])
}
