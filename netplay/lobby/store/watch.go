//go:build !js

package store

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

const (
	// pollInterval bounds how long the loss of a bucket's latest change goes unnoticed.
	pollInterval = 500 * time.Millisecond

	pageRecords = 4096
	pageBytes   = 2 << 20
	// maxUnseen changes wait for a busy watcher. It reads the rest from the stream.
	maxUnseen = 1024
)

// A watcher hears each change as the stream repeats it, and reads what it has
// missed from any replica: one that lags only makes it late. It uses no JetStream
// consumer, since replacing one whose server has died can wait on an election.
type watcher struct {
	*bucket
	see func(kv.Entry)
	// Invariant: every record whose revision is at most seen has been shown.
	seen uint64
	// live holds the keys last shown with a value, for findForgotten.
	live map[string]bool
}

func (k *bucket) Watch(ctx context.Context, see func(kv.Entry)) error {
	ctx, cancel := within(ctx, k.ctx)
	changes := make(chan *nats.Msg, maxUnseen)
	sub, err := k.conn.Subscribe(k.changes+"*", func(m *nats.Msg) { chans.TrySend(changes, m) })
	if err != nil {
		cancel()
		return err
	}
	stop := func() { sub.Unsubscribe(); cancel() }
	w := &watcher{bucket: k, see: see, live: map[string]bool{}}
	if err := w.readAll(ctx, &w.seen, func(e kv.Entry) {
		if e.Value != nil || w.live[e.Key] {
			w.show(e)
		}
	}); err != nil {
		stop()
		return err
	}
	go func() {
		defer stop()
		w.follow(ctx, changes)
	}()
	return nil
}

func (w *watcher) show(e kv.Entry) {
	if e.Key == markKey {
		return
	}
	if e.Value != nil {
		w.live[e.Key] = true
	} else {
		delete(w.live, e.Key)
	}
	w.see(e)
}

func (w *watcher) follow(ctx context.Context, changes <-chan *nats.Msg) {
	poll := time.Tick(pollInterval)
	// The wall clock, unlike the monotonic one, counts time spent suspended.
	read := time.Now().Round(0)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
			return
		case <-poll:
		case m := <-changes:
			e := entry(m)
			if e.Revision == w.seen+1 && ctx.Err() == nil {
				w.seen++
				w.show(e)
			}
			if e.Revision <= w.seen {
				continue
			}
		}
		// A failure is the connection's or the cluster's, and the next poll tries again.
		if w.readOn(ctx, &w.seen, w.show) == nil && (time.Since(read) < w.deletions/2 || w.findForgotten(ctx) == nil) {
			read = time.Now().Round(0)
		}
	}
}

// findForgotten shows the deletions that came and expired while the watcher was cut off.
func (w *watcher) findForgotten(ctx context.Context) error {
	var from uint64
	held := make(map[string]bool, len(w.live))
	if err := w.readAll(ctx, &from, func(e kv.Entry) { held[e.Key] = true }); err != nil {
		return err
	}
	for key := range w.live {
		if !held[key] {
			w.show(kv.Entry{Key: key})
		}
	}
	return nil
}

// readAll is readOn, repeated until it has passed every acknowledged write.
func (k *bucket) readAll(ctx context.Context, seen *uint64, see func(kv.Entry)) error {
	mark, err := k.mark(ctx)
	if err != nil {
		return err
	}
	// Only each page is bounded in time, as there may be many.
	return k.retry(ctx, func(context.Context) error {
		if err := k.readOn(ctx, seen, see); err != nil || *seen >= mark {
			return err
		}
		return errLagging
	})
}

// readOn gives see the records after seen, up to the end of some replica.
func (k *bucket) readOn(ctx context.Context, seen *uint64, see func(kv.Entry)) error {
	// An instance that has failed is stopped, and never answers what it was asked.
	healthy := k.embedded.healthy()
	ctx, cancel := within(ctx, healthy)
	defer cancel()
	for {
		attempt, cancel := context.WithTimeout(ctx, k.timeout)
		page, more, err := k.read(attempt, fmt.Appendf(nil,
			`{"seq":%d,"next_by_subj":">","batch":%d,"max_bytes":%d}`, *seen+1, pageRecords, pageBytes))
		cancel()
		// A write that has failed can be read, though it is on no disk.
		if healthy.Err() != nil {
			return k.unusable(healthy)
		}
		for _, e := range page {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			*seen = e.Revision
			see(e.Entry)
		}
		if err != nil || !more {
			return err
		}
	}
}
