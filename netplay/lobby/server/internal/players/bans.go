package players

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// Ban keeps a player out.
type Ban struct {
	Player string    `json:"player"`
	Until  time.Time `json:"until,omitzero"` // zero for ever
	Reason string    `json:"reason,omitempty"`
}

func (b Ban) holds() bool { return b.Player != "" && (b.Until.IsZero() || time.Now().Before(b.Until)) }

type banRecord struct {
	Format int `json:"format"`
	Ban
	revision uint64
}

const banPrefix = "ban"

func banKey(id string) string { return banPrefix + records.Digest(id) }

// Bans is this node's copy of the service's bans. It is safe for concurrent use.
type Bans struct {
	db      *records.DB
	service kv.Bucket

	mu    sync.RWMutex
	known map[string]banRecord // by key; a lifted one stays, with no Player
}

func openBans(ctx context.Context, db *records.DB) (bs *Bans, err error) {
	bs = &Bans{db: db, known: map[string]banRecord{}}
	if bs.service, err = db.Open("service"); err != nil {
		return nil, err
	}
	return bs, bs.service.Watch(ctx, bs.see)
}

func (bs *Bans) see(e kv.Entry) {
	if !strings.HasPrefix(e.Key, banPrefix) {
		return
	}
	r := banRecord{revision: e.Revision}
	_ = json.Unmarshal(e.Value, &r) // a deletion leaves it empty
	bs.mu.Lock()
	defer bs.mu.Unlock()
	if e.Revision == 0 || e.Revision > bs.known[e.Key].revision {
		bs.known[e.Key] = r
	}
}

// Of returns the ban that holds for a player, if one does.
func (bs *Bans) Of(id string) (_ Ban, banned bool) {
	bs.mu.RLock()
	defer bs.mu.RUnlock()
	if len(bs.known) == 0 {
		return Ban{}, false
	}
	b := bs.known[banKey(id)].Ban
	return b, b.holds()
}

func (bs *Bans) Has(id string) bool {
	_, banned := bs.Of(id)
	return banned
}

// BanError refuses a player until a time, or with the zero time for ever.
type BanError struct{ Until time.Time }

func (BanError) Error() string { return wire.Banned.Error() }
func (BanError) Unwrap() error { return wire.Banned }

// Check returns a [BanError] for a player who is banned under any of its IDs, with the end of the longest ban.
func (bs *Bans) Check(ids ...string) (err error) {
	var latest time.Time
	for _, id := range ids {
		switch b, banned := bs.Of(id); {
		case banned && b.Until.IsZero():
			return BanError{}
		case banned && b.Until.After(latest):
			latest, err = b.Until, BanError{b.Until}
		}
	}
	return err
}

// Detail returns the end of the ban as [wire.Message] has it.
func (e BanError) Detail() string {
	if e.Until.IsZero() {
		return ""
	}
	return e.Until.UTC().Format(time.RFC3339)
}

// All returns the bans that hold, by player.
func (bs *Bans) All() (all []Ban) {
	bs.mu.RLock()
	defer bs.mu.RUnlock()
	for _, r := range bs.known {
		if r.holds() {
			all = append(all, r.Ban)
		}
	}
	slices.SortFunc(all, func(a, b Ban) int { return cmp.Compare(a.Player, b.Player) })
	return all
}

// Add replaces any ban that the player has.
func (bs *Bans) Add(ctx context.Context, b Ban) error {
	return bs.set(ctx, b.Player, wire.Encode(banRecord{Format: format, Ban: b}))
}

func (bs *Bans) Lift(ctx context.Context, id string) error { return bs.set(ctx, id, nil) }

func (bs *Bans) set(ctx context.Context, id string, record []byte) error {
	if err := CheckID(id); err != nil {
		return err
	}
	entry, err := bs.db.Update(ctx, bs.service, kv.Entry{Key: banKey(id)}, func([]byte) ([]byte, error) { return record, nil })
	if err == nil {
		bs.see(entry)
	}
	return err
}
