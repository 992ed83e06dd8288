// Package hub knows which of a node's sockets is in which room. It shows each socket its
// room, and passes on the messages that change no record: signals, chat and pings.
package hub

import (
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/replica"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

// Socket is what the hub needs of a client's connection. None of its methods blocks.
type Socket interface {
	Send(wire.Message)
	Offer(wire.Message) // may drop the message
	Close()
}

// Place is a socket's claim to a member of a room.
type Place struct {
	Code, Token string
	Guest       room.Guest
	Ping        time.Duration // as the room was last told
}

// Hub holds the sockets that are in rooms. It is safe for concurrent use.
//
// Invariants: an attached socket has a member in its audience's snapshot, and has been
// sent that snapshot. Messages are queued under the lock, so a member always hears of a
// peer before it gets a signal from that peer.
type Hub struct {
	node    string
	publish func(node string, data []byte)

	mu        sync.Mutex
	listeners map[Socket]*listener
	audiences map[string]*audience // by code; none is empty
	nextChat  map[speaker]time.Time
	nodeURLs  []string
}

// audience is this node's sockets in one room, and what they were last shown.
type audience struct {
	replica.Snapshot
	listeners []*listener
}

type listener struct {
	Socket
	Place
	key       wire.Key
	searching bool
	entering  bool // its search has a match, and waits for the links
}

// New returns the empty hub of a node. publish sends another node what is for its
// [Hub.Deliver], and must not block.
func New(node string, publish func(node string, data []byte)) *Hub {
	return &Hub{
		node: node, publish: publish,
		listeners: map[Socket]*listener{}, audiences: map[string]*audience{}, nextChat: map[speaker]time.Time{},
	}
}

// Attach welcomes a socket to a room in which its place has been stored. Call Show
// afterwards with a fresh snapshot, since one that came in between went to no one.
func (h *Hub) Attach(socket Socket, place Place, ice wire.ICE, s replica.Snapshot) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.show(s)
	a := h.audiences[place.Code]
	if a == nil {
		a = &audience{Snapshot: s}
		h.audiences[place.Code] = a
	}
	l := &listener{Socket: socket, Place: place, searching: !place.Guest.Since.IsZero()}
	h.listeners[socket], a.listeners = l, append(a.listeners, l)
	if h.showTo(l, a.Room, &wire.Welcome{Code: place.Code, Token: place.Token, ICE: ice}) {
		h.repeatPings(a)
		h.tellNodes(l)
	}
}

// Place returns a socket's place, or the zero one.
func (h *Hub) Place(socket Socket) Place {
	h.mu.Lock()
	defer h.mu.Unlock()
	if l := h.listeners[socket]; l != nil {
		return l.Place
	}
	return Place{}
}

// Detach takes a socket out of its room, and returns the place that it had, or the zero one.
func (h *Hub) Detach(socket Socket) Place {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := h.listeners[socket]
	if l == nil {
		return Place{}
	}
	h.detach(l)
	return l.Place
}

func (h *Hub) detach(l *listener) {
	delete(h.listeners, l.Socket)
	a := h.audiences[l.Code]
	a.listeners = slices.DeleteFunc(a.listeners, func(other *listener) bool { return other == l })
	if len(a.listeners) == 0 {
		delete(h.audiences, l.Code)
	}
}

// Show sends a room to its sockets, unless they have seen that revision or a newer one.
func (h *Hub) Show(s replica.Snapshot) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.show(s)
}

func (h *Hub) show(s replica.Snapshot) {
	a := h.audiences[s.Key]
	if a == nil || s.Revision <= a.Revision {
		return
	}
	before := a.Room
	a.Snapshot = s
	for _, l := range slices.Clone(a.listeners) {
		h.showTo(l, s.Room, nil)
	}
	newcomer := func(m *room.Member) bool { return before.Members.BySocket(m.Socket) == nil }
	if s.Room != nil && slices.ContainsFunc(s.Room.Members, newcomer) {
		h.repeatPings(a)
	}
}

// showTo sends a socket its room. If it has no place there any more, it is told why and
// closed, and the result is false.
func (h *Hub) showTo(l *listener, r *room.Room, welcome *wire.Welcome) bool {
	var m *room.Member
	if r != nil {
		m = r.Members.ByToken(l.Guest.Token)
	}
	switch {
	case m != nil && m.Socket == l.Guest.Socket:
		l.key, l.searching, l.entering = m.Key, r.Search != nil, r.Search != nil && r.Match != nil
		kind := wire.TypeRoom
		if welcome != nil {
			kind = wire.TypeWelcome
		}
		l.Send(wire.Message{Type: kind, Welcome: welcome, Room: r.View(m)})
		return true
	case m != nil && m.Process != l.Guest.Process:
		l.Send(wire.Message{Type: wire.TypeError, Error: wire.Replaced})
	case r != nil && r.Bans.Has(l.key):
		l.Send(wire.Message{Type: wire.TypeError, Error: wire.Kicked})
	case m == nil && l.entering:
		l.Send(wire.Message{Type: wire.TypeError, Error: wire.NotLinked})
	case r == nil && !l.searching:
		l.Send(wire.Message{Type: wire.TypeError, Error: wire.Closed})
	}
	// With no reason given the client dials again, and so learns where it stands.
	l.Close()
	h.detach(l)
	return false
}

// SetNodeURLs gives every member the addresses to try if this node goes.
func (h *Hub) SetNodeURLs(urls []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Equal(urls, h.nodeURLs) {
		h.nodeURLs = urls
		for _, l := range h.listeners {
			h.tellNodes(l)
		}
	}
}

func (h *Hub) tellNodes(l *listener) {
	if h.nodeURLs != nil {
		l.Send(wire.Message{Type: wire.TypeNodes, Nodes: h.nodeURLs})
	}
}
