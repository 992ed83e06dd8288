package wire

import (
	"strings"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// Spec is what a room's host chose.
type Spec struct {
	Seats    int         `json:"seats"`
	Players  int         `json:"players"`
	Team     sim.SeatSet `json:"team,omitempty"`
	Options  string      `json:"options,omitempty"`
	LateJoin bool        `json:"lateJoin,omitempty"`
	Public   bool        `json:"public,omitempty"`
	Referee  bool        `json:"referee,omitempty"`
	// SaveID moves to the next Match when that starts.
	SaveID replay.SaveID `json:"save,omitzero"`
}

// PlayerSeats returns the seats that are for people.
func (s Spec) PlayerSeats() sim.SeatSet { return sim.Setup{Seats: s.Players}.AllSeats() }

func (s Spec) Teams() (teams []sim.SeatSet) {
	if s.Team != 0 {
		return []sim.SeatSet{s.Team, s.PlayerSeats() &^ s.Team}
	}
	for seat := range s.PlayerSeats().All() {
		teams = append(teams, sim.SeatsOf(seat))
	}
	return teams
}

// Room is the whole state of a room, as one member sees it.
type Room struct {
	Spec Spec `json:"spec"`
	// ReadyEpoch counts the times that all ready marks were cleared.
	ReadyEpoch int      `json:"terms"`
	Members    []Member `json:"members"`
	Self       int      `json:"self"` // an index of Members
	// Searching is set while a queue looks for players. The others then have no names.
	Searching bool `json:"searching,omitempty"`
	Locked    bool `json:"locked,omitempty"` // by a passphrase
	// Refereed is set if the next match will have a referee.
	Refereed bool     `json:"refereed,omitempty"`
	Match    *Match   `json:"match,omitempty"`
	Results  []Result `json:"results,omitempty"`
	// Kicked is the last member that the host removed.
	Kicked Key `json:"kicked,omitempty"`
}

// Key names a member for as long as its room lasts. It is never 0.
type Key int

// Member is a machine in a room. A player's Peer is fixed when a match starts.
type Member struct {
	Key Key `json:"key"`
	rtc.Peer
	// Player is its account's ID, or one made from its profile. It may be empty.
	Player    string      `json:"player,omitempty"`
	Name      string      `json:"name"`
	Seats     sim.SeatSet `json:"seats"` // none for a spectator
	Connected bool        `json:"connected"`
	Host      bool        `json:"host,omitempty"`
	Ready     bool        `json:"ready,omitempty"`
	// InMatch is set from a match's start until the member is back from it.
	InMatch bool `json:"inMatch,omitempty"`
	Rating  int  `json:"rating,omitempty"`
	// Direct is set for a player who lets strangers link with it.
	Direct bool `json:"direct,omitempty"`
	// Source is the player that a spectator links with.
	Source *netplay.PeerID `json:"source,omitempty"`
}

// Match is fixed when it starts, except for Epoch.
type Match struct {
	Round    int           `json:"round"`       // counts the room's matches, from 1
	Seed     uint64        `json:"seed,string"` // JavaScript's numbers hold only 53 bits
	Machines []Machine     `json:"machines"`
	Vacant   sim.SeatSet   `json:"vacant"`
	SaveID   replay.SaveID `json:"save,omitzero"`
	// Ranked names a ranked match, and is otherwise empty.
	Ranked string `json:"ranked,omitempty"`
	// Refereed is set if it has a referee. Epoch counts the nodes that have taken that on.
	Refereed bool   `json:"refereed,omitempty"`
	Epoch    uint16 `json:"epoch,omitempty"`
	// Strangers is set if its players may not know each other.
	Strangers bool `json:"strangers,omitempty"`
	// Hosted is set for a world that machine 0 runs.
	Hosted bool `json:"hosted,omitempty"`
}

// Machine is the seats of one PeerID.
type Machine struct {
	Seats sim.SeatSet `json:"seats"`
}

// Seats returns each machine's, by PeerID.
func (m *Match) Seats() (seats []sim.SeatSet) {
	for _, machine := range m.Machines {
		seats = append(seats, machine.Seats)
	}
	return seats
}

type Outcome string

const (
	Won       Outcome = "won"
	Lost      Outcome = "lost"
	Drew      Outcome = "drew"
	Forfeited Outcome = "forfeited"
	Unrated   Outcome = "unrated"
)

// Result is one player's part of a ranked result that has been stored.
type Result struct {
	Member  Key     `json:"member"`
	Player  string  `json:"player,omitempty"`
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Rating  int     `json:"rating"`
	Change  int     `json:"change"`
}

// Linked reports whether two members have a link, and so learn each other's addresses. Players
// form a full mesh, but strangers link only if both have chosen to. A spectator links with one
// player, unless a referee feeds it. A hosted world is a star. The match is nil only if neither member is in one.
func (m *Match) Linked(a, b Member) bool {
	switch {
	case !a.InMatch || !b.InMatch || a.ID == b.ID:
		return false
	case m.Hosted:
		return a.ID == 0 || b.ID == 0
	case a.Seats != 0 && b.Seats != 0:
		return !m.Strangers || a.Direct && b.Direct
	}
	return !m.Refereed && (a.watches(b) || b.watches(a))
}

func (m Member) watches(player Member) bool { return m.Source != nil && *m.Source == player.ID }

// Neighbours returns the members that Self has a link with.
func (r Room) Neighbours() []Member {
	var neighbours []Member
	for _, m := range r.Members {
		if r.Match.Linked(r.Members[r.Self], m) {
			neighbours = append(neighbours, m)
		}
	}
	return neighbours
}

// A room's code is CodeLength characters of CodeAlphabet. The alphabet has
// none of 0, O, Q, 1, I and L, and one each of B/8, G/6, S/5, V/U and Z/2.
const (
	CodeAlphabet = "ABCDEFGHJKMNPRSTVWXYZ3479"
	CodeLength   = 4
)

// ValidCode reports whether a server could have drawn code.
func ValidCode(code string) bool {
	return len(code) == CodeLength && strings.Trim(code, CodeAlphabet) == ""
}

// TokenLength is the length of a resume token: the room's code, and then 26
// random characters that hold 130 bits.
const TokenLength = CodeLength + 26
