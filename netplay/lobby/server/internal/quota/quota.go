// Package quota decides which of the clients' reports count: each part of a member's match once, and
// only so much from one client. It does no I/O.
package quota

import (
	"maps"
	"math"
	"math/bits"
	"sync"
	"time"

	"golang.org/x/time/rate"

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

// maxClients bounds those that a [Rate] remembers. It refuses any more.
const maxClients = 100_000

// Rate is a token bucket for each client. It is safe for concurrent use.
type Rate struct {
	limit rate.Limit
	burst int

	mu      sync.Mutex
	clients map[string]*rate.Limiter
}

// NewRate returns one that gives each client so much a second, and at once.
func NewRate(perSecond, burst float64) *Rate {
	return &Rate{limit: rate.Limit(perSecond), burst: int(min(math.Ceil(burst), math.MaxInt32)), clients: map[string]*rate.Limiter{}}
}

// Allow takes an amount from a client's bucket, if that has it.
func (r *Rate) Allow(client string, amount int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.clients[client] == nil && len(r.clients) < maxClients {
		r.clients[client] = rate.NewLimiter(r.limit, r.burst)
	}
	bucket := r.clients[client]
	return bucket != nil && bucket.AllowN(time.Now(), amount)
}

// Prune forgets the clients that are no different from new ones.
func (r *Rate) Prune() {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.clients, func(_ string, bucket *rate.Limiter) bool { return bucket.Tokens() >= float64(r.burst) })
}
