package room

import (
	"cmp"
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/glicko"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
)

// Socket names a connection to one node. The zero value is none.
type Socket struct {
	Node   string `json:"node"`
	Number uint64 `json:"number"`
}

// Guest is someone who asks for a place.
type Guest struct {
	Name    string `json:"name,omitempty"`
	Token   string `json:"token"` // a digest, so that the store holds no secret
	Process string `json:"process"`
	Profile string `json:"profile,omitempty"` // the key of its record
	Player  string `json:"player,omitempty"`  // its ID
	Socket  Socket `json:"socket,omitzero"`
	Ready   bool   `json:"ready,omitempty"`
	Direct  bool   `json:"direct,omitempty"`

	// These are set by a queue.
	Rating     glicko.Rating   `json:"rating,omitzero"`
	Since      time.Time       `json:"since,omitzero"`
	Party      wire.Party      `json:"party,omitzero"` // with a digest for its code
	RoundTrips wire.RoundTrips `json:"roundTrips,omitempty"`
}

func (g Guest) identity() string { return cmp.Or(g.Profile, g.Process) }

// Member is a machine's place in a room. It outlives sockets and processes.
type Member struct {
	Guest
	Key     wire.Key    `json:"key"`
	OwnName string      `json:"ownName,omitempty"` // if another had it first
	Peer    rtc.Peer    `json:"peer,omitzero"`     // a player's is set when a match starts
	Seats   sim.SeatSet `json:"seats,omitempty"`
	// FormerToken is the one that the place had until its profile took it back.
	FormerToken string `json:"formerToken,omitempty"`

	LeftAt time.Time `json:"leftAt,omitzero"`
	// Gone is set when the member has said goodbye, or has been away for holdPlace.
	Gone    bool     `json:"gone,omitempty"`
	InMatch bool     `json:"inMatch,omitempty"`
	Source  wire.Key `json:"source,omitempty"` // a spectator's player
}

func (m *Member) plays() bool     { return m.Seats != 0 }
func (m *Member) connected() bool { return m.Socket != Socket{} }

func (m *Member) awayFor(now time.Time) time.Duration {
	if m.connected() {
		return 0
	}
	return now.Sub(m.LeftAt)
}

// fold gives the same text for two names that read alike.
func fold(name string) string { return cases.Fold().String(norm.NFKC.String(joiners.Replace(name))) }

var joiners = strings.NewReplacer("\u200c", "", "\u200d", "")

// Members is a room's members, in order of arrival.
//
// Invariants: no two have the same key, token or seat. A spectator's Source is 0 or
// the key of a player in the list.
type Members []*Member

func (ms Members) has(test func(*Member) bool) bool { return slices.ContainsFunc(ms, test) }

func (ms Members) find(test func(*Member) bool) *Member {
	i := slices.IndexFunc(ms, test)
	if i < 0 {
		return nil
	}
	return ms[i]
}

func (ms Members) ByKey(key wire.Key) *Member {
	return ms.find(func(m *Member) bool { return m.Key == key })
}

// ByToken returns the member whose token has a digest, or nil.
func (ms Members) ByToken(digest string) *Member {
	return ms.find(func(m *Member) bool { return subtle.ConstantTimeCompare([]byte(m.Token), []byte(digest)) == 1 })
}

func (ms Members) BySocket(socket Socket) *Member {
	return ms.find(func(m *Member) bool { return m.Socket == socket })
}

// rename gives a member a name, or "Ada 2" if another reads as "Ada". Any number may have none.
func (ms Members) rename(m *Member, name string) {
	taken := func(other *Member) bool { return other != m && name != "" && fold(other.Name) == fold(m.Name) }
	m.Name, m.OwnName = name, ""
	for n := 2; ms.has(taken); n++ {
		m.Name, m.OwnName = fmt.Sprint(text.Clean(name, text.MaxName-3), " ", n), name
	}
}

// forgetSpectator removes the place that a guest watched from before it lost its token.
func (ms *Members) forgetSpectator(g Guest) {
	old := ms.find(func(m *Member) bool { return m.identity() == g.identity() && !m.plays() && !m.connected() })
	if old != nil {
		ms.remove(old)
	}
}

// Reclaimed reports whether a token's place has gone to another process of its profile.
func (ms Members) Reclaimed(digest string) bool {
	return ms.has(func(m *Member) bool { return m.FormerToken == digest })
}

// heldFor returns the player that a guest's profile already has in the room, or nil.
// Two windows of one profile may be two players, so a connected one counts only in a
// ranked match, which has each profile once. Of several, it prefers the one with the
// guest's name, and then the last to have left.
func (ms Members) heldFor(g Guest, ranked bool) (held *Member) {
	for _, m := range ms {
		if g.Profile == "" || m.Profile != g.Profile || !m.plays() || m.connected() && !ranked {
			continue
		}
		if fold(cmp.Or(m.OwnName, m.Name)) == fold(g.Name) {
			return m
		}
		if held == nil || m.LeftAt.After(held.LeftAt) {
			held = m
		}
	}
	return held
}

func (ms *Members) remove(m *Member) {
	*ms = slices.DeleteFunc(*ms, func(other *Member) bool { return other == m })
	ms.releaseSpectators(m)
}

func (ms Members) seats() (taken sim.SeatSet) {
	for _, m := range ms {
		taken |= m.Seats
	}
	return taken
}

// present returns the seats of the members who have not gone.
func (ms Members) present() (seats sim.SeatSet) {
	for _, m := range ms {
		if !m.Gone {
			seats |= m.Seats
		}
	}
	return seats
}

// freeSeats finds count of the given seats for a newcomer. If need be it removes
// players who have long been away, so that they cannot block the room.
func (ms *Members) freeSeats(count int, among sim.SeatSet, now time.Time) (sim.SeatSet, error) {
	for _, m := range slices.Backward(slices.Clone(*ms)) {
		if (among&^ms.seats()).Len() < count && m.plays() && m.awayFor(now) > holdPlace {
			ms.remove(m)
		}
	}
	open := slices.Collect((among &^ ms.seats()).All())
	if len(open) < count {
		return 0, wire.Full
	}
	return sim.SeatsOf(open[:count]...), nil
}

// reseat moves every player who is outside the given seats to a free one of them.
func (ms Members) reseat(among sim.SeatSet) error {
	for _, m := range ms {
		for seat := range (m.Seats &^ among).All() {
			open := among &^ ms.seats()
			if open == 0 {
				return wire.Full
			}
			m.Seats ^= sim.SeatsOf(seat, open.First())
		}
	}
	return nil
}
