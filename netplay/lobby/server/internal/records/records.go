// Package records is how a node uses its store: it changes records by compare-and-swap,
// counts the store's failures, and checks its health.
package records

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

const (
	openTimeout   = time.Minute
	updateTimeout = 14 * time.Second // longer than a cluster's election, and shorter than a client waits
	healthTimeout = 2 * time.Second
)

// DB is a node's buckets. Open them all before any other call. After that it is safe
// for concurrent use.
type DB struct {
	ctx     context.Context // ends when the node stops
	store   kv.Store
	buckets map[string]kv.Bucket
	log     *slog.Logger
	failed  func()

	failures         atomic.Int64
	errorLog, checks rate.Sometimes
	unhealthy        atomic.Bool
}

// New returns a DB with no buckets. It calls failed whenever the store fails.
func New(ctx context.Context, store kv.Store, log *slog.Logger, failed func()) *DB {
	return &DB{
		ctx: ctx, store: store, log: log, failed: failed, buckets: map[string]kv.Bucket{},
		errorLog: rate.Sometimes{Interval: 10 * time.Second}, checks: rate.Sometimes{Interval: time.Second},
	}
}

// Open opens a bucket, which Healthy checks from then on.
func (db *DB) Open(name string) (kv.Bucket, error) {
	if bucket, open := db.buckets[name]; open {
		return bucket, nil
	}
	ctx, cancel := context.WithTimeout(db.ctx, openTimeout)
	defer cancel()
	bucket, err := db.store.Bucket(ctx, name)
	if err == nil {
		db.buckets[name] = bucket
	}
	return bucket, err
}

// Get returns a record, or nil. Its errors are those of Update.
func (db *DB) Get(ctx context.Context, bucket kv.Bucket, key string) ([]byte, error) {
	entry, err := db.Update(ctx, bucket, kv.Entry{Key: key}, func(old []byte) ([]byte, error) { return old, nil })
	return entry.Value, err
}

// Delete deletes a record, if there is one. Its errors are those of Update.
func (db *DB) Delete(ctx context.Context, bucket kv.Bucket, key string) error {
	_, err := db.Update(ctx, bucket, kv.Entry{Key: key}, func([]byte) ([]byte, error) { return nil, nil })
	return err
}

// Update stores what change makes of a record, and starts again whenever another writer
// was first. It returns the newest entry that it knows, even with an error. An error
// from the store wraps [wire.Unavailable]. With no error, this caller is the one that made
// the last call's change, and may log and count it.
//
// entry names the record. If it also has a value, Update starts from that and saves a
// read, since a write that succeeds proves the value current. A change that fails or
// writes nothing proves no such thing, and is run again on a fresh read.
func (db *DB) Update(ctx context.Context, bucket kv.Bucket, entry kv.Entry, change func(old []byte) ([]byte, error)) (kv.Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, updateTimeout)
	defer cancel()
	var err error
	for cached := entry.Value != nil; ; cached = false {
		if !cached {
			if entry, err = bucket.Get(ctx, entry.Key); err != nil {
				return kv.Entry{}, db.fail(err)
			}
		}
		next, err := change(entry.Value)
		if err != nil || bytes.Equal(next, entry.Value) {
			if cached {
				continue
			}
			return entry, err
		}
		revision, err := bucket.Put(ctx, entry.Key, next, entry.Revision)
		if err == nil {
			return kv.Entry{Key: entry.Key, Value: next, Revision: revision}, nil
		} else if !errors.Is(err, kv.ErrConflict) {
			return entry, db.fail(err)
		}
	}
}

func (db *DB) fail(cause error) error {
	db.failures.Add(1)
	db.failed()
	if db.ctx.Err() == nil {
		db.errorLog.Do(func() { db.log.Error("cannot use the store", "reason", cause) })
	}
	return fmt.Errorf("%w: %w", wire.Unavailable, cause)
}

// Failures counts the times that the store could not be used.
func (db *DB) Failures() int64 { return db.failures.Load() }

// Healthy reports whether every bucket takes writes. It writes to find out, and anyone
// may ask, so an answer stands for a second.
func (db *DB) Healthy() bool {
	db.checks.Do(func() {
		ctx, cancel := context.WithTimeout(db.ctx, healthTimeout)
		defer cancel()
		var checks errgroup.Group
		for _, bucket := range db.buckets {
			checks.Go(func() error { return bucket.Check(ctx) })
		}
		db.unhealthy.Store(checks.Wait() != nil)
	})
	return !db.unhealthy.Load()
}

// Secret returns the secret that a service's nodes share. The first to ask draws it.
func (db *DB) Secret(service kv.Bucket) (string, error) {
	record := struct {
		Format int    `json:"format"`
		Secret string `json:"secret"`
	}{1, rand.Text()}
	stored, err := db.Update(db.ctx, service, kv.Entry{Key: "secret"}, func(old []byte) ([]byte, error) {
		if old == nil {
			return json.Marshal(record)
		}
		return old, nil
	})
	if err != nil {
		return "", err
	}
	if err := json.Unmarshal(stored.Value, &record); err != nil || record.Format != 1 {
		return "", errors.New("a newer version of the server wrote it: upgrade this one")
	}
	return record.Secret, nil
}

// Subscribe is [kv.Store.Subscribe] for messages in JSON. It skips any that it cannot read.
func Subscribe[T any](ctx context.Context, store kv.Store, topic string, hear func(T)) error {
	return store.Subscribe(ctx, topic, func(data []byte) {
		var message T
		if json.Unmarshal(data, &message) == nil {
			hear(message)
		}
	})
}

// Digest returns what is stored or shown in place of a secret.
func Digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:20])
}
