package journal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// watched is a bucket that counts its writes, and can lose the answer to one.
type watched struct {
	kv.Bucket
	writes int
	lose   bool
}

func (w *watched) Put(ctx context.Context, key string, value []byte, last uint64) (uint64, error) {
	revision, err := w.Bucket.Put(ctx, key, value, last)
	w.writes++
	if w.lose {
		w.lose = false
		return 0, errors.New("no answer")
	}
	return revision, err
}

func open(t *testing.T, store kv.Store) *Store {
	s, err := Open(t.Context(), records.New(t.Context(), store, slog.New(slog.DiscardHandler), func() {}))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// takeOver begins the part of the last of a match's nodes.
func takeOver(t *testing.T, s *Store, match string, nodes ...string) (*Log, [][]byte, time.Time) {
	t.Helper()
	var parts []Part
	for i, node := range nodes {
		parts = append(parts, Part{Journal: node, Room: "K7PM", Match: match, Epoch: i + 1})
	}
	l, segments, playedAt, err := s.TakeOver(t.Context(), parts)
	if err != nil {
		t.Fatal(err)
	}
	return l, segments, playedAt
}

func save(t *testing.T, l *Log, segment []byte) error {
	l.Add(segment)
	return l.Save(t.Context(), time.Now())
}

func TestALogOutlastsItsRefereesAndFencesThemOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := kvstore.NewMemory()
		var want [][]byte
		var nodes []string
		var logs []*Log
		var savedAt time.Time
		for _, node := range []string{"a", "b", "a", "c"} {
			nodes = append(nodes, node)
			l, got, playedAt := takeOver(t, open(t, store), "M", nodes...)
			if !slices.EqualFunc(got, want, bytes.Equal) || !playedAt.Equal(savedAt) {
				t.Fatalf("%v found %d segments of %d, as of %v", nodes, len(got), len(want), playedAt)
			}
			for _, old := range logs {
				for _, size := range []int{10, 2 * pageSize} {
					if err := save(t, old, make([]byte, size)); err != ErrSealed {
						t.Fatalf("a replaced referee's save gave %v", err)
					}
				}
			}
			for _, size := range []int{1, maxTail, 30, 3 * pageSize, 200, 900, 40} {
				want, savedAt = append(want, bytes.Repeat([]byte{byte(len(want))}, size)), time.Now()
				if err := save(t, l, want[len(want)-1]); err != nil {
					t.Fatal(err)
				}
			}
			logs = append(logs, l)
		}
	})
}

func TestARefereeThatHasNotBegunIsFencedOffToo(t *testing.T) {
	store := kvstore.NewMemory()
	takeOver(t, open(t, store), "M", "a", "b")
	if _, _, _, err := open(t, store).TakeOver(t.Context(), []Part{{Journal: "a", Match: "M", Epoch: 1}}); err != ErrSealed {
		t.Errorf("got %v", err)
	}
}

func TestASaveWhoseAnswerIsLostCanBeRepeated(t *testing.T) {
	for _, size := range []int{10, 2 * maxTail} {
		store := kvstore.NewMemory()
		s := open(t, store)
		l, _, _ := takeOver(t, s, "M", "a")
		s.journals, s.pages = &watched{Bucket: s.journals, lose: size <= maxTail}, &watched{Bucket: s.pages, lose: true}
		if save(t, l, make([]byte, size)) == nil || save(t, l, []byte{1}) != nil {
			t.Fatal("the first save is to fail, and not the second")
		}
		if _, got, _ := takeOver(t, open(t, store), "M", "a", "b"); len(got) != 2 || len(got[0]) != size {
			t.Errorf("the log is %v", got)
		}
	}
}

func TestManyMatchesShareAWriteAndOneSealSparesTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := kvstore.NewMemory()
		s := open(t, store)
		var logs []*Log
		for i := range 2 * MaxParts {
			l, _, _ := takeOver(t, s, fmt.Sprintf("%026d", i), "a")
			logs = append(logs, l)
		}
		takeOver(t, open(t, store), logs[7].part.Match, "a", "b")
		journals := &watched{Bucket: s.journals}
		s.journals = journals
		var saves sync.WaitGroup
		for i, l := range logs {
			saves.Go(func() {
				if err := save(t, l, make([]byte, maxTail-2)); (err != nil) != (i == 7) {
					t.Errorf("match %d got %v", i, err)
				}
			})
		}
		saves.Wait()
		if journals.writes != 2 { // the first meets the seal
			t.Errorf("it took %d writes", journals.writes)
		}
	})
}

func TestCollectDeletesWhatIsDoneAndALossIsNoticed(t *testing.T) {
	s := open(t, kvstore.NewMemory())
	for _, match := range []string{"DONE", "LIVE"} {
		l, _, _ := takeOver(t, s, match, "a")
		if err := save(t, l, make([]byte, 2*pageSize)); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Collect(t.Context(), func(p Part) bool { return p == Part{Journal: "a", Room: "K7PM", Match: "DONE"} }); err != nil {
		t.Fatal(err)
	}
	journals, _ := s.list(t.Context())
	page, _ := s.pages.Get(t.Context(), pageKey("DONEe1", 0))
	if _, kept, _ := takeOver(t, s, "LIVE", "a", "b"); len(kept) != 1 || page.Value != nil || bytes.Contains(journals["a"], []byte("DONE")) {
		t.Errorf("%d segments are kept, and the journal is %.99s", len(kept), journals["a"])
	}
	s.deletePages(t.Context(), "LIVEe1")
	if _, _, _, err := s.TakeOver(t.Context(), []Part{{Journal: "a", Match: "LIVE", Epoch: 1}, {Journal: "c", Match: "LIVE", Epoch: 3}}); err != ErrDamaged {
		t.Errorf("a log without its pages gave %v", err)
	}
}
