package journal

import (
	"context"
	"maps"
	"strings"
	"sync"

	"github.com/retick/retick/netplay/lobby/server/kv"
)

// Collect deletes every part that done reports true for, which is given no Epoch. What a
// failure leaves behind is found again by the next call.
func (s *Store) Collect(ctx context.Context, done func(Part) bool) error {
	journals, err := s.list(ctx)
	if err != nil {
		return err
	}
	for name, data := range journals {
		r, _ := decode(data) // a newer server's is for that to collect
		var deleted []string
		for key, e := range r.Parts {
			match, _, _ := strings.Cut(key, "e")
			if done(Part{Journal: name, Room: e.Room, Match: match}) {
				if err := s.deletePages(ctx, key); err != nil {
					return err
				}
				deleted = append(deleted, key)
			}
		}
		if len(deleted) == 0 {
			continue
		}
		err := s.edit(ctx, unread(name), func(parts map[string]entry) {
			for _, key := range deleted {
				delete(parts, key)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// list reads every journal. A watch is the only way to list a bucket.
func (s *Store) list(ctx context.Context) (map[string][]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var mu sync.Mutex
	journals := map[string][]byte{}
	err := s.journals.Watch(ctx, func(e kv.Entry) {
		mu.Lock()
		defer mu.Unlock()
		journals[e.Key] = e.Value
	})
	mu.Lock()
	defer mu.Unlock()
	return maps.Clone(journals), err
}

// deletePages goes from the last to the first, so that those which are left have no gap.
func (s *Store) deletePages(ctx context.Context, part string) error {
	var revisions []uint64
	for {
		page, err := s.pages.Get(ctx, pageKey(part, len(revisions)))
		if err != nil {
			return err
		}
		if page.Value == nil {
			break
		}
		revisions = append(revisions, page.Revision)
	}
	for page := len(revisions) - 1; page >= 0; page-- {
		if _, err := s.pages.Put(ctx, pageKey(part, page), nil, revisions[page]); err != nil {
			return err
		}
	}
	return nil
}
