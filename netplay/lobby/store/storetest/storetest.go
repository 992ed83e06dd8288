// Package storetest makes a server's store fail on purpose.
package storetest

import (
	"context"

	"github.com/retick/retick/netplay/lobby/internal/kv"
	"github.com/retick/retick/netplay/lobby/server"
)

// Hook stands in for each write of a record. To fail before the write, or after it as if
// the answer were lost, return an error. It is called from several goroutines.
type Hook func(bucket, key string, value []byte, write func(value []byte) error) error

// Intercept returns a store whose writes go to inner through a hook.
func Intercept(inner server.Store, hook Hook) server.Store { return store{inner, hook} }

type store struct {
	inner server.Store
	hook  Hook
}

func (s store) Backend() kv.Backend { return backend{s.inner.Backend(), s.hook} }

type backend struct {
	kv.Backend
	hook Hook
}

func (b backend) Bucket(ctx context.Context, name string) (kv.Bucket, error) {
	inner, err := b.Backend.Bucket(ctx, name)
	return bucket{inner, name, b.hook}, err
}

type bucket struct {
	kv.Bucket
	name string
	hook Hook
}

func (b bucket) Put(ctx context.Context, key string, value []byte, last uint64) (revision uint64, err error) {
	err = b.hook(b.name, key, value, func(value []byte) (err error) {
		revision, err = b.Bucket.Put(ctx, key, value, last)
		return err
	})
	return revision, err
}
