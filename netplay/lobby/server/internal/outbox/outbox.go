// Package outbox hands each result to the owner's hook at least once. A result is stored before its
// players see it, and deleted only after the hook has taken it, so no crash can lose one.
//
// Any node may deliver any result. It first takes a lease in the record, so that they seldom both do.
package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
	"github.com/retick/retick/netplay/lobby/server/results"
	"github.com/retick/retick/sim"
)

// The comment on [results.Hook] gives these.
const (
	couriers             = 4
	hookTimeout          = 20 * time.Second
	minRetry, maxRetry   = time.Second, 5 * time.Minute
	leaseTime, pollEvery = hookTimeout + 10*time.Second, 500 * time.Millisecond
)

// format is the version of the stored record.
const format = 1

type record struct {
	Format int           `json:"format"`
	Match  results.Match `json:"match"`
	schedule
}

// schedule says when a result is next to be tried.
type schedule struct {
	Tries int       `json:"tries,omitempty"`
	Due   time.Time `json:"due,omitzero"`
	// Node is delivering it now. If that dies, it is due at once.
	Node string `json:"node,omitempty"`
}

type Config struct {
	Node    string
	DB      *records.DB
	Hook    results.Hook
	Running func(node string) bool // whether it may still be up
	Log     *slog.Logger
}

// Outbox is safe for concurrent use. A nil one, of a server with no hook, keeps nothing.
type Outbox struct {
	cfg    Config
	bucket kv.Bucket
	wake   chan struct{}

	mu      sync.Mutex
	waiting map[string]schedule // by match, as the watch has them
	busy    map[string]bool     // those that this node is delivering
}

// Start delivers results until ctx ends.
func Start(ctx context.Context, cfg Config) (o *Outbox, err error) {
	if cfg.Hook == nil {
		return nil, nil
	}
	o = &Outbox{cfg: cfg, wake: make(chan struct{}, 1), waiting: map[string]schedule{}, busy: map[string]bool{}}
	if o.bucket, err = cfg.DB.Open("outbox"); err != nil {
		return nil, err
	}
	if err := o.bucket.Watch(ctx, o.see); err != nil {
		return nil, err
	}
	go o.run(ctx)
	return o, nil
}

func decode(data []byte) (r record, ok bool) {
	err := json.Unmarshal(data, &r)
	return r, err == nil && r.Format == format
}

func (o *Outbox) see(e kv.Entry) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.waiting, e.Key)
	if r, ok := decode(e.Value); ok {
		o.waiting[e.Key] = r.schedule
		chans.Notify(o.wake)
	}
}

// Add stores a result, unless it is waiting already.
func (o *Outbox) Add(ctx context.Context, match results.Match) error {
	if o == nil {
		return nil
	}
	_, err := o.cfg.DB.Update(ctx, o.bucket, kv.Entry{Key: match.ID}, func(old []byte) ([]byte, error) {
		if old != nil {
			return old, nil
		}
		return wire.Encode(record{Format: format, Match: match}), nil
	})
	return err
}

// Waiting counts the service's results that the hook has yet to take.
func (o *Outbox) Waiting() int {
	if o == nil {
		return 0
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.waiting)
}

func (o *Outbox) run(ctx context.Context) {
	for poll := time.Tick(pollEvery); ; {
		for _, id := range o.take() {
			go o.deliver(ctx, id) // nothing waits for it, since a hook may never return
		}
		select {
		case <-ctx.Done():
			return
		case <-poll:
		case <-o.wake:
		}
	}
}

func (o *Outbox) due(s schedule) bool {
	return !time.Now().Before(s.Due) || s.Node != "" && !o.cfg.Running(s.Node)
}

// take marks as many of the due results busy as there are free couriers. New ones come first, so
// that a few which the hook always refuses hold up no others.
func (o *Outbox) take() (ids []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for id, s := range o.waiting {
		if !o.busy[id] && o.due(s) {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return o.waiting[a].Due.Compare(o.waiting[b].Due) })
	ids = ids[:min(len(ids), couriers-len(o.busy))]
	for _, id := range ids {
		o.busy[id] = true
	}
	return ids
}

var errNotDue = errors.New("another node was first")

func (o *Outbox) deliver(ctx context.Context, id string) {
	defer func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.busy, id)
	}()
	leased, err := o.reschedule(ctx, id, o.due, func(s *schedule) { *s = schedule{s.Tries + 1, time.Now().Add(leaseTime), o.cfg.Node} })
	if err != nil {
		return
	}
	defer chans.Notify(o.wake)
	// If a write below fails, the lease runs out, and the result is delivered again.
	err = o.call(ctx, leased.Match)
	if err == nil {
		_ = o.cfg.DB.Delete(ctx, o.bucket, id)
	} else if ctx.Err() == nil {
		pause := min(minRetry<<min(leased.Tries-1, 16), maxRetry)
		o.cfg.Log.Warn("cannot deliver a result yet", "match", id, "tries", leased.Tries, "again_in", pause, "reason", err)
		held := func(s schedule) bool { return s.Tries == leased.Tries }
		_, _ = o.reschedule(ctx, id, held, func(s *schedule) { s.Due, s.Node = time.Now().Add(pause), "" })
	}
}

func (o *Outbox) reschedule(ctx context.Context, id string, when func(schedule) bool, change func(*schedule)) (r record, err error) {
	_, err = o.cfg.DB.Update(ctx, o.bucket, kv.Entry{Key: id}, func(old []byte) ([]byte, error) {
		var ok bool
		r, ok = decode(old)
		if !ok || !when(r.schedule) {
			return nil, errNotDue
		}
		change(&r.schedule)
		return wire.Encode(r), nil
	})
	return r, err
}

func (o *Outbox) call(ctx context.Context, match results.Match) (err error) {
	defer sim.CatchPanic(&err)
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	return o.cfg.Hook(ctx, match)
}
