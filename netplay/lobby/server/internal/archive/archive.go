// Package archive keeps files for a while, each with a description: the replays of ranked matches,
// and desync reports. Every node holds the descriptions in memory. The files stay in the store.
package archive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

const (
	// format is the version of an item's record.
	format    = 1
	pieceSize = 512 << 10
	// itemSize is what a description counts against [Limits.Bytes].
	itemSize = 1 << 10
)

// ErrMissing reports an item or a file that has expired, was erased, or never was.
var ErrMissing = errors.New("the server does not have that, or no longer")

// Limits say when the oldest items are deleted.
type Limits struct {
	Age   time.Duration
	Bytes int64
}

// Item describes a file.
type Item[A any] struct {
	Format int `json:"format"`
	// ID is 1 to 64 letters and digits.
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Profiles holds the keys of the players whom it is about.
	Profiles []string `json:"profiles,omitempty"`
	Size     int      `json:"size,omitempty"` // of the file, or 0 if it has none
	About    A        `json:"about"`
}

// Archive is one kind of files. It is safe for concurrent use.
//
// Invariant: an item is stored before its file's pieces, and deleted after them, so no piece is
// ever left behind.
type Archive[A any] struct {
	db           *records.DB
	name         string
	heads, files kv.Bucket
	limits       Limits
	expiring     sync.Mutex

	mu    sync.Mutex
	items map[string]stored[A]
	bytes int64
}

type stored[A any] struct {
	Item[A]
	revision uint64
}

// Open reads the items in the bucket of a name, and follows their changes until ctx ends.
func Open[A any](ctx context.Context, db *records.DB, name string, limits Limits) (a *Archive[A], err error) {
	a = &Archive[A]{db: db, name: name, limits: limits, items: map[string]stored[A]{}}
	if a.heads, err = db.Open(name); err != nil {
		return nil, err
	}
	if a.files, err = db.Open("files"); err != nil {
		return nil, err
	}
	return a, a.heads.Watch(ctx, a.see)
}

func decode[A any](data []byte) (item Item[A], err error) {
	if json.Unmarshal(data, &item) != nil || item.Format != format {
		return item, wire.BadVersion
	}
	return item, nil
}

// see takes a record from the watch or from a write. One that is late may bring a deleted item
// back for a moment, until the watch has reached the deletion.
func (a *Archive[A]) see(e kv.Entry) {
	item, err := decode[A](e.Value)
	a.mu.Lock()
	defer a.mu.Unlock()
	old, known := a.items[e.Key]
	if known && e.Revision != 0 && old.revision >= e.Revision {
		return
	}
	if known {
		delete(a.items, e.Key)
		a.bytes -= itemSize + int64(old.Size)
	}
	if err == nil {
		a.items[e.Key] = stored[A]{item, e.Revision}
		a.bytes += itemSize + int64(item.Size)
	}
}

// Edit changes an item, which it first makes if there is none. change may run several times.
func (a *Archive[A]) Edit(ctx context.Context, id string, change func(*Item[A])) error {
	entry, err := a.db.Update(ctx, a.heads, kv.Entry{Key: id}, func(old []byte) (_ []byte, err error) {
		item := Item[A]{Format: format, ID: id, At: time.Now()}
		if old != nil {
			item, err = decode[A](old)
		}
		change(&item)
		return wire.Encode(item), err
	})
	if err == nil {
		a.see(entry)
	}
	return err
}

// Put stores an item's file, which must be the same if it is put again. describe is as in Edit.
func (a *Archive[A]) Put(ctx context.Context, id string, file []byte, describe func(*Item[A])) error {
	err := a.Edit(ctx, id, func(item *Item[A]) {
		describe(item)
		item.Size = len(file)
	})
	for at := 0; at < len(file) && err == nil; at += pieceSize {
		err = a.setPiece(ctx, id, at, file[at:min(at+pieceSize, len(file))])
	}
	a.mu.Lock()
	crowded := a.bytes > a.limits.Bytes+a.limits.Bytes/16
	a.mu.Unlock()
	if crowded && err == nil {
		return a.Expire(ctx)
	}
	return err
}

func (a *Archive[A]) pieceKey(id string, at int) string {
	return fmt.Sprintf("%s%sp%d", a.name, id, at/pieceSize)
}

func (a *Archive[A]) setPiece(ctx context.Context, id string, at int, piece []byte) error {
	_, err := a.db.Update(ctx, a.files, kv.Entry{Key: a.pieceKey(id, at)}, func([]byte) ([]byte, error) { return piece, nil })
	return err
}

// Get returns an item, unless it has expired. Any text may be given.
func (a *Archive[A]) Get(id string) (_ Item[A], ok bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s, ok := a.items[id]
	return s.Item, ok && time.Since(s.At) <= a.limits.Age
}

// List returns the items that pass a test, newest first. They must not be changed.
func (a *Archive[A]) List(test func(*Item[A]) bool) (items []Item[A]) {
	a.mu.Lock()
	var item Item[A]
	for _, s := range a.items {
		item = s.Item
		if test(&item) {
			items = append(items, item)
		}
	}
	a.mu.Unlock()
	slices.SortFunc(items, func(x, y Item[A]) int { return cmp.Or(y.At.Compare(x.At), cmp.Compare(x.ID, y.ID)) })
	return items
}

// Of returns the items about any of some profiles, newest first.
func (a *Archive[A]) Of(profiles ...string) []Item[A] {
	return a.List(func(item *Item[A]) bool {
		return slices.ContainsFunc(item.Profiles, func(key string) bool { return slices.Contains(profiles, key) })
	})
}

// Read returns an item's file, or [ErrMissing].
func (a *Archive[A]) Read(ctx context.Context, id string) (file []byte, err error) {
	item, ok := a.Get(id)
	if !ok || item.Size == 0 {
		return nil, ErrMissing
	}
	for len(file) < item.Size {
		piece, err := a.db.Get(ctx, a.files, a.pieceKey(id, len(file)))
		if err != nil {
			return nil, err
		} else if len(piece) != min(item.Size-len(file), pieceSize) {
			return nil, ErrMissing
		}
		file = append(file, piece...)
	}
	return file, nil
}

// DeleteFile leaves an item with no file. describe is as in Edit.
func (a *Archive[A]) DeleteFile(ctx context.Context, item Item[A], describe func(*Item[A])) error {
	if err := a.deletePieces(ctx, item); err != nil {
		return err
	}
	return a.Edit(ctx, item.ID, func(item *Item[A]) {
		describe(item)
		item.Size = 0
	})
}

func (a *Archive[A]) deletePieces(ctx context.Context, item Item[A]) (err error) {
	for at := 0; at < item.Size && err == nil; at += pieceSize {
		err = a.setPiece(ctx, item.ID, at, nil)
	}
	return err
}

// Delete deletes an item and its file.
func (a *Archive[A]) Delete(ctx context.Context, item Item[A]) error {
	if err := a.deletePieces(ctx, item); err != nil {
		return err
	}
	entry, err := a.db.Update(ctx, a.heads, kv.Entry{Key: item.ID}, func([]byte) ([]byte, error) { return nil, nil })
	if err == nil {
		a.see(entry)
	}
	return err
}

// Expire deletes the oldest items, until the rest are within the limits. Call it every minute or so.
func (a *Archive[A]) Expire(ctx context.Context) error {
	a.expiring.Lock()
	defer a.expiring.Unlock()
	var bytes int64
	for _, item := range a.List(func(*Item[A]) bool { return true }) {
		bytes += itemSize + int64(item.Size)
		if bytes <= a.limits.Bytes && time.Since(item.At) <= a.limits.Age {
			continue
		}
		if err := a.Delete(ctx, item); err != nil {
			return err
		}
	}
	return nil
}
