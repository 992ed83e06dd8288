package reports

import (
	"maps"
	"math/bits"
	"sync"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// Parts is a set of what a member can report of one match.
type Parts uint8

// A process that failed to connect may be followed by one that plays, so those count apart.
const (
	Match Parts = 1 << iota // anything at all
	Failure
	Figures

	files Parts = 0b111 << 3 // a bit for each desync report
)

// Member names one for as long as its room lasts.
type Member struct {
	Code    string   `json:"code"`
	Creator string   `json:"creator"`
	Key     wire.Key `json:"key"`
}

// Claim is some parts of a member's match.
type Claim struct {
	Member
	Round int   `json:"round"`
	Parts Parts `json:"parts"`
}

// Ledger holds the claims so far. It is safe for concurrent use, and its zero value is empty.
//
// Invariant: it has at most a member's last two rounds, and grants nothing of an earlier one.
type Ledger struct {
	mu      sync.Mutex
	members map[Member][2]Claim // by the round's parity
}

// Take records a claim, and returns the parts of it that are new.
func (l *Ledger) Take(c Claim) Parts {
	return l.take(c, func(taken Parts) Parts { return c.Parts &^ taken })
}

// TakeFile claims the next of a match's desync reports, and returns its part, or 0 if there is none left.
func (l *Ledger) TakeFile(c Claim) Parts {
	return l.take(c, func(taken Parts) Parts { return 1 << bits.TrailingZeros8(uint8(files&^taken)) & files })
}

func (l *Ledger) take(c Claim, choose func(taken Parts) Parts) Parts {
	l.mu.Lock()
	defer l.mu.Unlock()
	rounds := l.members[c.Member]
	held := &rounds[c.Round&1]
	if c.Round < held.Round {
		return 0
	}
	if c.Round > held.Round {
		*held = Claim{Round: c.Round}
	}
	granted := choose(held.Parts)
	held.Parts |= granted
	if l.members == nil {
		l.members = map[Member][2]Claim{}
	}
	l.members[c.Member] = rounds
	return granted
}

// Prune forgets the members who are in their rooms no more.
func (l *Ledger) Prune(present func(Member) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.members, func(m Member, _ [2]Claim) bool { return !present(m) })
}
