// Package ratings keeps each profile's ratings in the store, and the leaderboards that
// follow from them.
package ratings

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/glicko"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// Book is the bucket of profiles, and this node's leaderboards. It is safe for concurrent use.
//
// Invariant: the boards show only what is stored.
type Book struct {
	db       *records.DB
	profiles kv.Bucket

	mu      sync.Mutex
	boards  boards
	seasons map[string][]time.Time // when each of a game's has ended
}

// Open reads every profile, and follows their changes until ctx ends.
func Open(ctx context.Context, db *records.DB) (b *Book, err error) {
	b = &Book{db: db, boards: boards{}, seasons: map[string][]time.Time{}}
	if b.profiles, err = db.Open("profiles"); err != nil {
		return nil, err
	}
	return b, b.profiles.Watch(ctx, b.see)
}

func (b *Book) see(e kv.Entry) {
	p, err := decode(e.Value)
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case strings.HasPrefix(e.Key, seasonPrefix):
		b.seeCalendar(e)
	case e.Value == nil:
		b.boards.forget(e.Key, e.Revision)
	case err == nil:
		b.boards.see(e.Key, e.Revision, p)
	}
}

// Rating returns a profile's rating in a queue. With no key, that is a newcomer's.
func (b *Book) Rating(ctx context.Context, key, queue string) (glicko.Rating, error) {
	if key == "" {
		return glicko.New(), nil
	}
	data, err := b.Export(ctx, key)
	if err != nil {
		return glicko.Rating{}, err
	}
	p, err := decode(data)
	if err != nil {
		return glicko.Rating{}, err
	}
	return p.rating(queue, b.Season(p.Game), time.Now()), nil
}

// Export returns a profile's record, which is JSON, or nil.
func (b *Book) Export(ctx context.Context, key string) ([]byte, error) {
	return b.db.Get(ctx, b.profiles, key)
}

// Erase deletes a profile.
func (b *Book) Erase(ctx context.Context, key string) error {
	return b.edit(ctx, key, func([]byte, *profile) []byte { return nil })
}

// SetPlayer gives a profile's standings another ID, if it has any.
func (b *Book) SetPlayer(ctx context.Context, key, id string) error {
	return b.edit(ctx, key, func(old []byte, p *profile) []byte {
		if old == nil {
			return nil
		}
		p.Player = id
		return wire.Encode(p)
	})
}

func (b *Book) edit(ctx context.Context, key string, change func(old []byte, p *profile) []byte) error {
	entry, err := b.db.Update(ctx, b.profiles, kv.Entry{Key: key}, func(old []byte) ([]byte, error) {
		p, err := decode(old)
		if err != nil {
			return nil, err
		}
		return change(old, p), nil
	})
	if err == nil && entry.Revision != 0 {
		b.see(entry)
	}
	return err
}

// Played is one profile's part in a decided match.
type Played struct {
	Key, Player, Name  string // the profile's
	Game, Queue, Match string
	Outcome            wire.Outcome
	Games              []glicko.Game
}

// Count adds a match to a profile, unless it is there already, and returns its result.
func (b *Book) Count(ctx context.Context, played Played) (result Result, err error) {
	err = b.edit(ctx, played.Key, func(old []byte, p *profile) []byte {
		p.Game, p.Player, p.Name = played.Game, played.Player, played.Name
		result = p.count(played.Match, played.Queue, b.Season(p.Game), played.Outcome, played.Games, time.Now())
		if played.Outcome == wire.Unrated {
			return old
		}
		return wire.Encode(p)
	})
	return result, err
}

// Leaderboard returns a queue's best profiles in the season of a number, or with 0 in the current one,
// and the standing of a player who has a key. It reports false for a season that has not begun.
func (b *Book) Leaderboard(game, queue string, number int, self players.Player) (_ wire.Answer, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	ended, now := b.seasons[game], time.Now()
	season := Season(cmp.Or(number, len(ended)+1) - 1)
	if season < 0 || int(season) > len(ended) {
		return wire.Answer{}, false
	}
	if int(season) < len(ended) {
		now = ended[season] // so that its order is final
	}
	return b.boards.answer(boardName{game, queue, season}, self, now), true
}
