// Package journal stores the logs of refereed matches.
//
// A synced write for each match ten times a second would be more than a store can take. So a
// node keeps the newest segments of many logs in one record, a journal, and writes them all at
// once. Older segments move to pages, which are records of one log alone.
//
// Each referee of a match writes its own part of the log. The journal's entry for a part says
// how much of its pages counts, so only a write of the journal makes a segment stored. That
// is also the fence: a later referee seals the entry before it reads the part, and a journal
// changes only by compare-and-swap.
package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// format is the version of a journal's record.
const format = 1

// gather is how long a journal waits after one part's change for those of the others.
const gather = 12 * time.Millisecond

// ErrSealed reports that a later referee has taken the log over.
var ErrSealed = errors.New("another referee has taken the match over")

// record is a stored journal.
type record struct {
	Format int              `json:"format"`
	Parts  map[string]entry `json:"parts"` // by [Part.key]
}

// entry is one part of a log: the first Paged bytes of its pages, and then Tail.
type entry struct {
	Room   string    `json:"room"`
	Paged  int       `json:"paged,omitempty"`
	Tail   []byte    `json:"tail,omitempty"`
	At     time.Time `json:"at,omitzero"` // when the match was last known to be in play
	Sealed bool      `json:"sealed,omitempty"`
}

// Store is one node's way to the logs. It is safe for concurrent use.
type Store struct {
	ctx             context.Context // ends when the node stops
	db              *records.DB
	journals, pages kv.Bucket

	mu      sync.Mutex
	writers map[string]*writer // by journal
}

// Open opens the buckets. The store works until ctx ends.
func Open(ctx context.Context, db *records.DB) (s *Store, err error) {
	s = &Store{ctx: ctx, db: db, writers: map[string]*writer{}}
	if s.journals, err = db.Open("journals"); err != nil {
		return nil, err
	}
	s.pages, err = db.Open("logs")
	return s, err
}

func decode(data []byte) (record, error) {
	r := record{Format: format, Parts: map[string]entry{}}
	if data != nil && (json.Unmarshal(data, &r) != nil || r.Format != format) {
		return r, wire.BadVersion
	}
	return r, nil
}

// copyOf is a journal as it was last read or written. It spares a read and a decoding.
type copyOf struct {
	kv.Entry
	parts map[string]entry // nil unless they are what Value holds
}

// edit changes a journal's entries, and deletes a journal that is left with none.
func (s *Store) edit(ctx context.Context, known *copyOf, change func(parts map[string]entry)) error {
	var parts map[string]entry
	stored, err := s.db.Update(ctx, s.journals, known.Entry, func(old []byte) ([]byte, error) {
		parts, known.parts = known.parts, nil
		if parts == nil || !bytes.Equal(old, known.Value) {
			r, err := decode(old)
			if err != nil {
				return nil, err
			}
			parts = r.Parts
		}
		change(parts)
		if len(parts) == 0 {
			return nil, nil
		}
		return wire.Encode(record{format, parts}), nil
	})
	if err == nil {
		*known = copyOf{stored, parts}
	}
	return err
}

func unread(journal string) *copyOf { return &copyOf{Entry: kv.Entry{Key: journal}} }

// writer makes the writes of one of this node's journals, one batch after another.
type writer struct {
	next    *batch // nil while no change waits; Store.mu guards it
	writing sync.Mutex
	known   *copyOf // guarded by writing
}

// batch is the changes that go into one write. Its results are set when done is closed.
type batch struct {
	entries map[string]entry
	done    chan struct{}
	sealed  map[string]bool
	err     error
}

// commit stores a part's entry, together with those that others commit at about the same time.
func (s *Store) commit(part Part, e entry) error {
	s.mu.Lock()
	w := s.writers[part.Journal]
	if w == nil {
		w = &writer{known: unread(part.Journal)}
		s.writers[part.Journal] = w
	}
	first := w.next == nil
	if first {
		w.next = &batch{entries: map[string]entry{}, done: make(chan struct{}), sealed: map[string]bool{}}
	}
	b := w.next
	b.entries[part.key()] = e
	s.mu.Unlock()

	if first {
		s.write(w, b)
	}
	<-b.done
	if b.sealed[part.key()] {
		return ErrSealed
	}
	return b.err
}

func (s *Store) write(w *writer, b *batch) {
	defer close(b.done)
	chans.Sleep(s.ctx, gather)
	w.writing.Lock()
	defer w.writing.Unlock()
	s.mu.Lock()
	w.next = nil
	s.mu.Unlock()

	b.err = s.edit(s.ctx, w.known, func(parts map[string]entry) {
		for name, e := range b.entries {
			b.sealed[name] = parts[name].Sealed
			if !b.sealed[name] {
				parts[name] = e
			}
		}
	})
}
