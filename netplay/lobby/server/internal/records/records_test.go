package records

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"testing"

	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

func TestUpdateNeverTrustsAStaleValue(t *testing.T) {
	failures := 0
	db := New(t.Context(), kvstore.NewMemory(), slog.New(slog.DiscardHandler), func() { failures++ })
	bucket, _ := db.Open("b")
	add := func(old []byte) ([]byte, error) { return append(slices.Clone(old), 'x'), nil }
	stale, _ := db.Update(t.Context(), bucket, kv.Entry{Key: "k"}, add)
	db.Update(t.Context(), bucket, stale, add)
	written, _ := db.Update(t.Context(), bucket, stale, add)
	read, _ := db.Update(t.Context(), bucket, stale, func(old []byte) ([]byte, error) { return old, nil })
	if string(written.Value) != "xxx" || string(read.Value) != "xxx" {
		t.Errorf("it wrote %q, and read %q", written.Value, read.Value)
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := db.Update(ended, bucket, read, add); !errors.Is(err, wire.Unavailable) || failures != 1 || db.Failures() != 1 {
		t.Errorf("got %v, after %d failures", err, failures)
	}
}
