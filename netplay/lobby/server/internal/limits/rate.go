package limits

import (
	"maps"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Rate is a token bucket for each client, or each room. It remembers maxClients, and refuses any more.
// It is safe for concurrent use.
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

// Spent reports whether a client's bucket lacks even 1.
func (r *Rate) Spent(client string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	bucket := r.clients[client]
	return bucket != nil && bucket.Tokens() < 1
}

// Prune forgets the clients that are no different from new ones.
func (r *Rate) Prune() {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.clients, func(_ string, bucket *rate.Limiter) bool { return bucket.Tokens() >= float64(r.burst) })
}
