package worlds

import (
	"crypto/rand"
	"errors"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds/record"
	"github.com/retick/retick/netplay/world"
)

// session is a hero's time in a line, until its last save is stored.
type session struct {
	id, client string
	player     string // an ID
	handshake  string // of its latest link

	unflushed *world.Save // its latest save, unless the hero's own record has it
	committed bool        // whether the checkpoint has that save
	flushedAt time.Time
}

// refusal turns an error into a reply. After nil or errSuperseded, the caller tries again.
func refusal(err error) reply {
	if reason, ok := errors.AsType[wire.Refusal](err); ok {
		return reply{Refusal: reason}
	} else if err == nil || errors.Is(err, errSuperseded) {
		return reply{}
	}
	return reply{Refusal: wire.BadHero, Detail: text.Clean(err.Error(), text.MaxChat)}
}

func (l *line) take(m message) reply {
	c := m.Call
	s := l.sessions[c.Key]
	switch {
	case s != nil && (c.Evict || c.Build != l.build):
		l.evict(c.Key)
		return refusal(l.store())
	case s != nil:
		if c.After != s.id {
			// It may have played elsewhere, while this node was taken for dead.
			if hero, err := edit[record.Hero](l.node.ctx, l.node, l.node.cfg.Heroes, c.Key, nil); err != nil {
				return refusal(err)
			} else if hero.Session != s.id {
				l.checkpoint = superseded
				return refusal(l.store())
			}
		}
		r := l.join(m, s, nil, true)
		if r == (reply{}) { // it has just left
			return refusal(l.store())
		}
		return r
	case c.Held:
		return refusal(l.release(c.Key, c.After))
	case l.closing: // its number will soon be free, so that its players can stay together
		return reply{}
	case c.Build != l.build || len(l.sessions) == l.places:
		return reply{Refusal: wire.Full}
	case !l.node.count(c.Client, 1):
		return reply{Refusal: wire.RateLimit}
	}

	s = &session{id: rand.Text()[:12], client: c.Client, player: c.ID, flushedAt: time.Now()}
	hero, err := l.claim(c, s.id)
	r := refusal(err)
	if err == nil {
		r = l.join(m, s, hero.Saved, false)
		if r.ICE != nil {
			l.sessions[c.Key] = s
			return r
		}
		_ = l.release(c.Key, s.id) // else the hero's next call does this
	}
	l.node.count(c.Client, -1)
	return r
}

// claim begins a session. If the last was cut short, its line's checkpoint has the hero's progress.
func (l *line) claim(c *call, id string) (*record.Hero, error) {
	n := l.node
	hero, err := edit[record.Hero](n.ctx, n, n.cfg.Heroes, c.Key, nil)
	if err == nil && hero.Session == c.After && hero.In != nil && hero.In.Run != l.place.Run {
		err = n.recoverRun(l.build.Name, hero.In.Run)
	}
	if err != nil {
		return nil, err
	}
	return edit(n.ctx, n, n.cfg.Heroes, c.Key, func(h *record.Hero) bool { return h.Claim(c.After, id, l.place) })
}

// release ends a session that the store has and the line has not.
func (l *line) release(key, id string) error {
	_, err := edit(l.node.ctx, l.node, l.node.cfg.Heroes, key, func(h *record.Hero) bool { return h.Save(id, h.Saved, true) })
	return err
}

// join gives a hero a new link. If it is to resume and is gone, the reply is empty.
func (l *line) join(m message, s *session, saved []byte, resume bool) reply {
	n, c := l.node, m.Call
	link, ice := n.cfg.Connect(c.Asked, func(signal wire.Signal) { n.send(m.From, message{Handshake: m.Handshake, ToPlayer: &signal}) })
	err := errSuperseded
	l.do(func() {
		if !resume || l.core.Has(c.Key) {
			err = errPanicked // stays if Join panics
			err = l.core.Join(world.Guest{Key: c.Key, Name: c.Player, Options: c.Options, Saved: saved}, link)
		}
	})
	if err != nil {
		link.Close()
		if errors.Is(err, world.ErrFull) {
			err = wire.Full
		}
		return refusal(err)
	}
	n.hangUp(s.handshake)
	n.mu.Lock()
	defer n.mu.Unlock()
	s.handshake, n.links[m.Handshake] = m.Handshake, link
	return reply{ICE: &ice}
}

// hangUp closes a handshake's link, if it has one, once its last packets have gone.
func (n *Node) hangUp(handshake string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	link := n.links[handshake]
	delete(n.links, handshake)
	if link != nil {
		n.tasks.Go(func() {
			if !chans.Sleep(n.stopping, linger) {
				time.Sleep(linger / 10)
			}
			link.Close()
		})
	}
}

// evict takes out a hero that plays on elsewhere. Its player is told that it was
// replaced, since one that is told of a removal comes back.
func (l *line) evict(key string) {
	l.do(func() {
		if l.core.Has(key) {
			_ = l.core.Join(world.Guest{Key: key}, nowhere{}) // it is to go either way
			l.core.Remove(key)
		}
	})
}

// nowhere is a link that never comes up.
type nowhere struct{}

func (nowhere) Send(netplay.PeerID, netplay.Lane, []byte) {}
func (nowhere) Receive() (netplay.Packet, bool)           { return netplay.Packet{}, false }
func (nowhere) Up(netplay.PeerID) bool                    { return false }

// end forgets a session, and any save of it that could be taken for the next one's.
func (l *line) end(key string) {
	s := l.sessions[key]
	delete(l.sessions, key)
	l.mu.Lock()
	delete(l.fresh, key)
	l.mu.Unlock()
	l.node.count(s.client, -1)
	l.node.hangUp(s.handshake)
	l.vacatedAt = time.Now()
}
