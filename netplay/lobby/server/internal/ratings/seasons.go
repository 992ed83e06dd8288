package ratings

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// Season counts a game's seasons that have ended. So a record from before there were any is in
// the first, which people call season 1.
type Season int

func (s Season) Number() int { return int(s) + 1 }

// seasonPrefix starts the key of a game's calendar, which is kept among the profiles.
const seasonPrefix = "season"

// calendar is a game's seasons.
type calendar struct {
	Format int         `json:"format"`
	Game   string      `json:"game"`
	Ended  []time.Time `json:"ended"`
}

// Season returns a game's current one.
func (b *Book) Season(game string) Season {
	b.mu.Lock()
	defer b.mu.Unlock()
	return Season(len(b.seasons[game]))
}

// seeCalendar needs b.mu.
func (b *Book) seeCalendar(e kv.Entry) {
	var c calendar
	if json.Unmarshal(e.Value, &c) == nil && len(c.Ended) > len(b.seasons[c.Game]) {
		b.seasons[c.Game] = c.Ended
		for _, board := range b.boards {
			board.agedAt = time.Time{} // an ended season stands as at its end, on every node
		}
	}
}

// StartSeason starts a game's next season, which must have the number. It does nothing if the
// current one has that, so that a repeat does not start another.
func (b *Book) StartSeason(ctx context.Context, game string, number int) error {
	entry, err := b.db.Update(ctx, b.profiles, kv.Entry{Key: seasonPrefix + records.Digest(game)}, func(old []byte) ([]byte, error) {
		c := calendar{Format: format, Game: game}
		if old != nil && (json.Unmarshal(old, &c) != nil || c.Format != format) {
			return nil, wire.BadVersion
		}
		switch current := Season(len(c.Ended)).Number(); number {
		case current:
			return old, nil
		case current + 1:
			c.Ended = append(c.Ended, time.Now())
			return wire.Encode(c), nil
		default:
			return nil, fmt.Errorf("%q is in season %d, so the next is %d", game, current, current+1)
		}
	})
	if err == nil {
		b.see(entry)
	}
	return err
}
