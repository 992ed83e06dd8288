// Package room holds the rules of a room. A room is one stored record, which any node
// of a service can load, change and store again. The package does no I/O and reads no clock.
package room

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/ranked"
	"github.com/retick/retick/sim"
)

// format is the version of the stored record.
const format = 1

// Room is a series of matches, and the machines that wait for them, play them or
// watch them. A method that returns an error may have changed the room, which must
// then not be stored.
//
// Invariants: a room is searching (Search is set), playing (Match is set) or waiting. It is both of the
// first two while a queue's players link with their referee, and then has a member in each seat. Ranked and Referee are set only with Match. A member is InMatch only while there is a Match.
type Room struct {
	Format  int    `json:"format"`
	Code    string `json:"code"`
	Game    string `json:"game"`
	Version string `json:"version,omitempty"`
	// Creator names the client whose limit on rooms this one counts against.
	Creator      string    `json:"creator"`
	WaitingSince time.Time `json:"staged"`

	Spec wire.Spec `json:"spec"`
	// ReadyEpoch counts the times that all ready marks were cleared.
	ReadyEpoch int      `json:"terms,omitempty"`
	Members    Members  `json:"members"`
	LastKey    wire.Key `json:"lastKey"`
	Bans       Bans     `json:"bans,omitempty"`
	Lock       *Lock    `json:"lock,omitempty"`

	Rounds   int         `json:"rounds,omitempty"`
	Match    *wire.Match `json:"match,omitempty"`
	Attempts attempts    `json:"attempts,omitempty"`
	Referee  *Referee    `json:"referee,omitempty"`
	// Strangers is set once the room has been a search, or public, and is that no more.
	Strangers bool `json:"strangers,omitempty"`

	Search  *Search       `json:"search,omitempty"`
	Ranked  *ranked.Match `json:"trial,omitempty"` // until its result is stored
	Results []wire.Result `json:"results,omitempty"`
}

// New returns an empty room. It must get a player before it is stored.
func New(code string, h wire.Hello, creator string, now time.Time) *Room {
	return &Room{Format: format, Code: code, Game: h.Game, Version: h.GameVersion, Creator: creator, WaitingSince: now, Spec: *h.Spec, Lock: newLock(h.Passphrase)}
}

func NewCode() string {
	const base = uint64(len(wire.CodeAlphabet))
	code, n := make([]byte, wire.CodeLength), random()
	for i := range code {
		code[i], n = wire.CodeAlphabet[n%base], n/base
	}
	return string(code)
}

// random returns a number that no one can predict.
func random() uint64 {
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:])
}

// Decode reads a record. One of another format gives [wire.BadVersion].
func Decode(data []byte) (*Room, error) {
	r := new(Room)
	err := json.Unmarshal(data, r)
	if r.Format != format {
		return nil, wire.BadVersion
	}
	// An older server did not mark the rooms that its queues made.
	r.Strangers = r.Strangers || r.Members.has(func(m *Member) bool { return !m.Since.IsZero() })
	return r, err
}

// Encode returns the record, or nil if the room is to be deleted: it has no player,
// and no ranked result still to store.
func (r *Room) Encode() []byte {
	if !r.Members.has((*Member).plays) && r.Ranked == nil {
		return nil
	}
	return wire.Encode(r)
}

// Open returns the players' seats that no member has.
func (r *Room) Open() sim.SeatSet { return r.Spec.PlayerSeats() &^ r.Members.seats() }

// Has reports whether a player has a place in the room, or a part in a result that is yet to be stored.
func (r *Room) Has(player string) bool {
	return r.Members.has(func(m *Member) bool { return m.Player == player }) ||
		r.Ranked != nil && slices.ContainsFunc(r.Ranked.Players, func(p *ranked.Player) bool { return p.Player == player })
}

// PlaysRanked reports whether a profile is in the room's ranked match, with a socket, and that is undecided.
func (r *Room) PlaysRanked(profile string) bool {
	return r.Ranked != nil && r.Search == nil && !r.Ranked.Decided &&
		r.Members.has(func(m *Member) bool { return m.Profile == profile && m.plays() && m.InMatch && m.connected() })
}

// host returns the player who came first of those who have not gone, or nil. So a
// dropped socket does not hand the room to another. A search has no host.
func (r *Room) host() *Member {
	if r.Search != nil {
		return nil
	}
	return r.Members.find(func(m *Member) bool { return m.plays() && !m.Gone })
}
