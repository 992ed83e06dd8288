package journal

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/server/kv"
)

const (
	// maxTail is the most bytes of a part that stay in its journal.
	maxTail = 1 << 10
	// MaxParts is how many parts one journal is meant for. Twice as many fit in a record.
	MaxParts = 256
	pageSize = 32 << 10
)

// ErrDamaged reports a log that the store no longer has whole.
var ErrDamaged = errors.New("the match's stored log is damaged")

// Part names what one referee has added to a log.
type Part struct {
	Journal string
	Room    string
	Match   string // letters and digits, in upper case
	Epoch   int    // counts the match's referees, from 1
}

func (p Part) key() string { return fmt.Sprintf("%se%d", p.Match, p.Epoch) }

func pageKey(part string, page int) string { return fmt.Sprintf("%sp%d", part, page) }

// Log appends to one part. It is not safe for concurrent use.
//
// Invariant: entry holds every segment that was added, and what it counts of the pages is stored.
type Log struct {
	store *Store
	part  Part
	entry entry
	page  kv.Entry // the last that was written
}

// TakeOver seals all the parts of a log but the last, and begins that one. It returns the
// segments that were stored, and when the match was last in play, or the zero time.
// After an error it may be called again.
func (s *Store) TakeOver(ctx context.Context, parts []Part) (l *Log, segments [][]byte, playedAt time.Time, err error) {
	own := parts[len(parts)-1]
	for _, part := range parts[:len(parts)-1] {
		var sealed entry
		err := s.edit(ctx, unread(part.Journal), func(entries map[string]entry) {
			sealed = entries[part.key()]
			sealed.Room, sealed.Sealed = part.Room, true
			entries[part.key()] = sealed
		})
		if err == nil {
			segments, err = s.read(ctx, part, sealed, segments)
		}
		if err != nil {
			return nil, nil, time.Time{}, err
		}
		if sealed.At.After(playedAt) {
			playedAt = sealed.At
		}
	}
	// The entry comes before any page, so that Collect can find them all.
	l = &Log{store: s, part: own, entry: entry{Room: own.Room}}
	return l, segments, playedAt, s.commit(own, l.entry)
}

// read appends a sealed part's segments.
func (s *Store) read(ctx context.Context, part Part, e entry, segments [][]byte) ([][]byte, error) {
	var data []byte
	for page := 0; len(data) < e.Paged; page++ {
		stored, err := s.pages.Get(ctx, pageKey(part.key(), page))
		if err != nil {
			return nil, err
		}
		want := min(e.Paged-len(data), pageSize)
		if len(stored.Value) < want {
			return nil, ErrDamaged
		}
		data = append(data, stored.Value[:want]...)
	}
	for data = append(data, e.Tail...); len(data) > 0; {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return nil, ErrDamaged
		}
		segments, data = append(segments, data[n:][:size:size]), data[n:][size:]
	}
	return segments, nil
}

// Add puts a segment at the end of the log, for the next Save.
func (l *Log) Add(segment []byte) {
	l.entry.Tail = append(binary.AppendUvarint(l.entry.Tail, uint64(len(segment))), segment...)
}

// Save stores what was added, and notes that the match is in play. After any error but
// [ErrSealed] it may be called again.
func (l *Log) Save(ctx context.Context, now time.Time) error {
	for len(l.entry.Tail) > maxTail {
		if err := l.fillPage(ctx); err != nil {
			return err
		}
	}
	l.entry.At = now
	return l.store.commit(l.part, l.entry)
}

// fillPage moves as much of the tail as fits to the last page. A page only grows, so one
// that is written late, by a referee that has been replaced, still has what the seal counted.
func (l *Log) fillPage(ctx context.Context) error {
	key, used := pageKey(l.part.key(), l.entry.Paged/pageSize), l.entry.Paged%pageSize
	moved := l.entry.Tail[:min(len(l.entry.Tail), pageSize-used)]
	if l.page.Key != key {
		l.page = kv.Entry{Key: key}
	}
	page, err := l.store.db.Update(ctx, l.store.pages, l.page, func(old []byte) ([]byte, error) {
		if len(old) < used {
			return nil, ErrDamaged
		}
		return slices.Concat(old[:used], moved), nil
	})
	if err == nil {
		l.page, l.entry.Paged, l.entry.Tail = page, l.entry.Paged+len(moved), slices.Clone(l.entry.Tail[len(moved):])
	}
	return err
}
