// Package replica is one node's copy of all the service's rooms. It may be behind the
// store, so it serves lists, limits and guesses, and is never the last word on a change.
package replica

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// Snapshot is a room's record at one revision. Nothing in it may be changed.
type Snapshot struct {
	kv.Entry
	Room *room.Room // nil if it is deleted, or cannot be read
}

// Replica holds the newest snapshot of each room. It is safe for concurrent use.
//
// Records come both from this node's own writes and, later, from its watch of the store.
// Invariant: a room never goes back to an older revision. So a deleted one is remembered
// until the watch has passed its deletion.
type Replica struct {
	mu        sync.Mutex
	snapshots map[string]Snapshot // by code
	watched   uint64              // the watch has passed every revision up to here

	counts   map[string]int // rooms by creator, with those that are reserved
	total    int            // the sum of counts
	searches index          // by queue.Key
	public   index          // by game and version
}

// index groups rooms by a text, and then by code.
type index map[string]map[string]*room.Room

func (x index) set(group string, r *room.Room, present bool) {
	switch {
	case present && x[group] == nil:
		x[group] = map[string]*room.Room{r.Code: r}
	case present:
		x[group][r.Code] = r
	default:
		delete(x[group], r.Code)
		if len(x[group]) == 0 {
			delete(x, group)
		}
	}
}

func listKey(game, version string) string { return fmt.Sprintf("%q %q", game, version) }

func New() *Replica {
	return &Replica{snapshots: map[string]Snapshot{}, counts: map[string]int{}, searches: index{}, public: index{}}
}

// Get returns a room's snapshot. For a room that it cannot give, only the key is sure to be set.
func (rep *Replica) Get(code string) Snapshot {
	rep.mu.Lock()
	defer rep.mu.Unlock()
	s := rep.snapshots[code]
	s.Key = code
	return s
}

// See takes a record unless it has a newer one, and returns the snapshot that it then
// has. The error is for a record that cannot be read. Set watched if the watch gave it.
func (rep *Replica) See(e kv.Entry, watched bool) (_ Snapshot, err error) {
	rep.mu.Lock()
	defer rep.mu.Unlock()
	s, known := rep.snapshots[e.Key]
	if e.Revision > s.Revision && (known || e.Revision > rep.watched) {
		rep.list(s.Room, -1)
		s = Snapshot{Entry: e}
		if e.Value != nil {
			s.Room, err = room.Decode(e.Value)
		}
		if err != nil {
			s.Room = nil
		}
		rep.list(s.Room, +1)
		rep.snapshots[e.Key] = s
	}
	if watched {
		rep.watched = max(rep.watched, e.Revision)
	}
	s.Key = e.Key
	return s, err
}

// list adds a room to the counts and the indexes, or with -1 takes it out.
func (rep *Replica) list(r *room.Room, change int) {
	if r == nil {
		return
	}
	rep.count(r.Creator, change)
	if r.Search != nil {
		rep.searches.set(queue.Key(r), r, change > 0)
	}
	if r.Listed() {
		rep.public.set(listKey(r.Game, r.Version), r, change > 0)
	}
}

func (rep *Replica) count(creator string, change int) {
	rep.total += change
	rep.counts[creator] += change
	if rep.counts[creator] == 0 {
		delete(rep.counts, creator)
	}
}

// Reserve counts a room that is on its way to the store, until release is called. It
// refuses one that would pass the limit on a creator's rooms, or on all.
func (rep *Replica) Reserve(creator string, maxOwn, maxTotal int) (release func(), err error) {
	rep.mu.Lock()
	defer rep.mu.Unlock()
	switch {
	case rep.counts[creator] >= maxOwn:
		return nil, wire.RateLimit
	case rep.total >= maxTotal:
		return nil, wire.Busy
	}
	rep.count(creator, +1)
	return func() {
		rep.mu.Lock()
		defer rep.mu.Unlock()
		rep.count(creator, -1)
	}, nil
}

// Rooms returns every room. On its way it forgets the deletions that the watch has passed.
func (rep *Replica) Rooms() (rooms []*room.Room) {
	rep.mu.Lock()
	defer rep.mu.Unlock()
	for code, s := range rep.snapshots {
		if s.Room != nil {
			rooms = append(rooms, s.Room)
		} else if s.Revision <= rep.watched {
			delete(rep.snapshots, code)
		}
	}
	return rooms
}

// Searches returns the rooms of one [queue.Key].
func (rep *Replica) Searches(key string) []*room.Room {
	rep.mu.Lock()
	defer rep.mu.Unlock()
	return slices.Collect(maps.Values(rep.searches[key]))
}

// Public lists a game's public rooms: those that can be joined first, and of those the newest.
func (rep *Replica) Public(game, version string) []wire.Listing {
	rep.mu.Lock()
	rooms := slices.Collect(maps.Values(rep.public[listKey(game, version)]))
	rep.mu.Unlock()
	slices.SortFunc(rooms, func(a, b *room.Room) int {
		return cmp.Or(b.WaitingSince.Compare(a.WaitingSince), cmp.Compare(a.Code, b.Code))
	})
	open, full := []wire.Listing{}, []wire.Listing{}
	for _, r := range rooms {
		l, listed := r.Listing()
		if listed && l.Open > 0 {
			open = append(open, l)
		} else if listed {
			full = append(full, l)
		}
	}
	// However many rooms wait, a fifth of the list is kept for matches to watch.
	open = open[:min(len(open), wire.MaxListings-min(len(full), wire.MaxListings/5))]
	return append(open, full[:min(len(full), wire.MaxListings-len(open))]...)
}
