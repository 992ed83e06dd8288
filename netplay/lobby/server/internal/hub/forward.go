package hub

import (
	"maps"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// Event is a message for members whose sockets may be on another node.
type Event struct {
	Code string `json:"code"`
	// Revision is of the room as the sender saw it. Show that one before the message.
	Revision uint64       `json:"revision"`
	To       wire.Key     `json:"to,omitempty"` // 0 for all
	Message  wire.Message `json:"message"`
}

// speaker is one member's chat, or its emotes. Each has a rate limit, which reconnecting
// does not reset.
type speaker struct {
	code   string
	member wire.Key
	emote  bool
}

// Forward passes on a member's signal or chat, or the round trip that came with its pong.
// It ignores any other message. It returns the socket's place, or the zero one.
func (h *Hub) Forward(from Socket, m wire.Message, roundTrip time.Duration) (_ Place, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := h.listeners[from]
	if l == nil {
		return Place{}, nil
	}
	a := h.audiences[l.Code]
	switch m.Type {
	case wire.TypeSignal:
		err = h.signal(a, l, *m.Signal)
	case wire.TypeChat:
		err = h.chat(a, l, m.Chat.Clean())
	case wire.TypePong:
		// The room is told only of a change that a player would notice.
		if roundTrip > 0 && (l.Ping == 0 || (roundTrip-l.Ping).Abs() > max(l.Ping/5, 5*time.Millisecond)) {
			l.Ping = roundTrip
			h.tellPing(a, l)
		}
	}
	return l.Place, err
}

func (h *Hub) signal(a *audience, l *listener, s wire.Signal) error {
	from := a.Room.Members.ByKey(l.key)
	to := a.Room.Route(from, s)
	if to == nil {
		return wire.NotLinked
	}
	s.From = from.Peer
	h.send(a, to.Key, wire.Message{Type: wire.TypeSignal, Signal: &s})
	return nil
}

func (h *Hub) chat(a *audience, l *listener, c wire.Chat) error {
	who := speaker{l.Code, l.key, c.Emote}
	switch {
	case c.Text == "" || a.Room.Search != nil:
		return nil
	case time.Now().Before(h.nextChat[who]):
		return wire.TooSoon
	}
	h.nextChat[who], c.From = time.Now().Add(c.Gap()), l.key
	message := wire.Message{Type: wire.TypeChat, Chat: &c}
	if a.Room.Ranked == nil || a.Room.Members.ByKey(l.key).Seats != 0 {
		h.send(a, 0, message)
		return nil
	}
	// Anyone can watch a ranked match, and must not be able to distract its players.
	for _, m := range a.Room.Members {
		if m.Seats == 0 {
			h.send(a, m.Key, message)
		}
	}
	return nil
}

// Prune forgets the limits on chat that have run out.
func (h *Hub) Prune() {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.nextChat, func(_ speaker, next time.Time) bool { return time.Now().After(next) })
}

func (h *Hub) tellPing(a *audience, l *listener) {
	h.send(a, 0, wire.Message{Type: wire.TypeLatency, Latency: &wire.Latency{Member: l.key, Micros: l.Ping.Microseconds()}})
}

// repeatPings is for a room's newcomer.
func (h *Hub) repeatPings(a *audience) {
	for _, l := range a.listeners {
		if l.Ping != 0 {
			h.tellPing(a, l)
		}
	}
}

// send gets a message to one member of a room, or to all, whichever nodes they are on.
func (h *Hub) send(a *audience, to wire.Key, message wire.Message) {
	e := Event{a.Key, a.Revision, to, message}
	a.deliver(e)
	told := []string{"", h.node}
	for _, m := range a.Room.Members {
		if (to == 0 || m.Key == to) && !slices.Contains(told, m.Socket.Node) {
			told = append(told, m.Socket.Node)
			h.publish(m.Socket.Node, wire.Encode(e))
		}
	}
}

// Deliver gives another node's event to the members on this one.
func (h *Hub) Deliver(e Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	a := h.audiences[e.Code]
	if a != nil {
		a.deliver(e)
	}
}

func (a *audience) deliver(e Event) {
	for _, l := range a.listeners {
		if e.To == 0 || e.To == l.key {
			l.Offer(e.Message)
		}
	}
}
