package server

import (
	"cmp"
	"crypto/rand"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

// room is a match, and the machines that wait for it, play it or watch it.
// Invariant: a room in the directory has a player.
type room struct {
	code, game string
	spec       wire.Spec
	creator    *client
	created    time.Time
	log        *slog.Logger

	members  []*member   // in order of arrival
	match    *wire.Match // nil until the start, and then fixed
	attempts [netplay.MaxPeers]uint16
}

// member is a machine's place in a room. It outlives sockets and processes.
type member struct {
	room           *room
	peer           wire.Peer // a player's is set at the start
	name           string
	seats          sim.SeatSet
	token, process string

	out    *outbox // nil while away
	leftAt time.Time

	source  *member // a spectator's player
	movedAt time.Time
}

func (m *member) plays() bool { return m.seats != 0 }

func (m *member) awayFor(now time.Time) time.Duration {
	if m.out != nil {
		return 0
	}
	return now.Sub(m.leftAt)
}

func (m *member) dismiss(reason wire.Refusal) {
	if m.out != nil {
		m.out.refuse(reason)
		m.out = nil
	}
}

func (m *member) describe() wire.Member {
	d := wire.Member{Peer: m.peer, Name: m.name, Seats: m.seats, Connected: m.out != nil}
	if m.source != nil {
		d.Source = &m.source.peer.ID
	}
	return d
}

func (r *room) add(h wire.Hello, peer wire.Peer, seats sim.SeatSet) *member {
	token := (r.code + rand.Text())[:wire.TokenLength]
	m := &member{room: r, peer: peer, name: wire.CleanName(h.Name), seats: seats, token: token, process: h.Process}
	r.members = append(r.members, m)
	return m
}

func (r *room) remove(m *member) {
	m.out = nil
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
	r.releaseSpectators(m)
}

// nextProcess numbers a new process under a PeerID.
func (r *room) nextProcess(id netplay.PeerID) (wire.Peer, error) {
	if r.attempts[id] == math.MaxUint16 {
		return wire.Peer{}, wire.Full
	}
	r.attempts[id]++
	return wire.Peer{ID: id, Attempt: r.attempts[id]}, nil
}

// takeOver hands a place to a new process. Before the start a player has no
// PeerID yet, and stays a founder.
func (r *room) takeOver(m *member, process string) error {
	if r.match != nil || !m.plays() {
		peer, err := r.nextProcess(m.peer.ID)
		if err != nil {
			return err
		}
		m.peer = peer
	}
	m.process = process
	m.dismiss(wire.Replaced)
	r.releaseSpectators(m)
	// The new process has no state to show yet, so others are asked first.
	r.assignSources()
	return nil
}

// connect gives a member its socket, and tells everyone.
func (r *room) connect(m *member, out *outbox, ice wire.ICE) {
	if m.out != nil {
		m.out.close()
	}
	m.out = out
	if r.match == nil && r.ready() {
		r.start()
	}
	r.publish(m, &wire.Welcome{Code: r.code, Token: m.token, ICE: ice})
}

func (r *room) disconnect(m *member, now time.Time) {
	m.out.close()
	m.out, m.leftAt = nil, now
	r.announce()
}

// host returns the connected player who came first, if there is one.
func (r *room) host() *member {
	for _, m := range r.members {
		if m.plays() && m.out != nil {
			return m
		}
	}
	return nil
}

func (r *room) announce() { r.publish(nil, nil) }

// publish sends the room to every member, as part of a welcome to the newcomer.
func (r *room) publish(newcomer *member, welcome *wire.Welcome) {
	r.assignSources()
	sorted := slices.SortedFunc(slices.Values(r.members), func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.seats.First(), b.seats.First()), cmp.Compare(a.peer.ID, b.peer.ID))
	})
	state, host := wire.Room{Spec: r.spec, Match: r.match}, r.host()
	for i, m := range sorted {
		state.Members = append(state.Members, m.describe())
		state.Members[i].Host = m == host
	}
	for i, m := range sorted {
		state.Self = i
		if m == newcomer {
			m.out.send(wire.Message{Type: wire.TypeWelcome, Welcome: welcome, Room: &state})
		} else if m.out != nil {
			m.out.send(wire.Message{Type: wire.TypeRoom, Room: &state})
		}
	}
}

// relay passes a signal on, if it is for a present process that the sender
// has a link with.
func (r *room) relay(from *member, s wire.Signal) {
	if r.match == nil {
		return
	}
	s.From = from.peer
	for _, to := range r.members {
		if to.peer == s.To && to.out != nil && wire.Linked(from.describe(), to.describe()) {
			to.out.offer(wire.Message{Type: wire.TypeSignal, Signal: &s})
		}
	}
}
