package ratings

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/glicko"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
)

const (
	// idLength is how much of a profile's key is shown.
	idLength = 12
	// ageEvery is how far a board's deviations may be behind the clock.
	ageEvery = time.Hour
)

// boards keeps every ranked queue's profiles in order.
type boards map[boardName]*board

type boardName struct {
	game, queue string
	season      Season
}

// Invariant: unless agedAt is zero, sorted holds the rows in order, as they stood then.
// It is zero until the board is first asked for, so that loading sorts only once.
type board struct {
	rows   map[string]*row // by the profile's key
	sorted []*row
	agedAt time.Time
}

type row struct {
	key          string
	revision     uint64
	player, name string
	record       Record
	deviation    int // at the board's agedAt
}

// floor is what a player's strength is very likely to exceed. Ranking by it keeps a few
// lucky matches, or old ones, from outranking a long record.
func (r *row) floor() int { return round(r.record.Rating.Value) - 2*r.deviation }

func (r *row) age(now time.Time) { r.deviation = round(r.record.rating(now).Deviation) }

func byRank(a, b *row) int {
	return cmp.Or(cmp.Compare(b.floor(), a.floor()), cmp.Compare(a.deviation, b.deviation), cmp.Compare(a.key, b.key))
}

// see takes a profile, unless it has seen a later revision.
func (bs boards) see(key string, revision uint64, p *profile) {
	for queue, record := range p.Queues {
		for _, record := range append(p.Earlier[queue], record) {
			name := boardName{p.Game, queue, record.Season}
			if bs[name] == nil {
				bs[name] = &board{rows: map[string]*row{}}
			}
			bs[name].put(&row{key: key, revision: revision, player: cmp.Or(p.Player, players.Guest(key).ID), name: p.Name, record: record})
		}
	}
}

// forget takes a profile's deletion, whose revision may be 0.
func (bs boards) forget(key string, revision uint64) {
	for _, b := range bs {
		old := b.rows[key]
		if old != nil && (revision == 0 || revision > old.revision) {
			delete(b.rows, key)
			b.agedAt = time.Time{}
		}
	}
}

func (b *board) put(next *row) {
	old := b.rows[next.key]
	if old != nil && old.revision >= next.revision {
		return
	}
	b.rows[next.key] = next
	if b.agedAt.IsZero() {
		return
	}
	if old != nil {
		b.sorted = slices.Delete(b.sorted, b.place(old), b.place(old)+1)
	}
	next.age(b.agedAt)
	b.sorted = slices.Insert(b.sorted, b.place(next), next)
}

func (b *board) place(r *row) int {
	i, _ := slices.BinarySearchFunc(b.sorted, r, byRank)
	return i
}

func (b *board) age(now time.Time) {
	for _, r := range b.rows {
		r.age(now)
	}
	b.sorted, b.agedAt = slices.SortedFunc(maps.Values(b.rows), byRank), now
}

func (bs boards) answer(name boardName, self players.Player, now time.Time) wire.Answer {
	b, key := cmp.Or(bs[name], new(board)), self.Key
	if now.Sub(b.agedAt).Abs() >= ageEvery {
		b.age(now)
	}
	answer := wire.Answer{Top: []wire.Standing{}, Season: name.season.Number()}
	for i, r := range b.sorted[:min(len(b.sorted), wire.MaxStandings)] {
		answer.Top = append(answer.Top, r.standing(i+1))
	}
	if own := b.rows[key]; own != nil {
		answer.Self = new(own.standing(b.place(own) + 1))
	} else if key != "" {
		unrated := row{key: key, player: self.ID, record: Record{Rating: glicko.New()}, deviation: round(glicko.New().Deviation)}
		answer.Self = new(unrated.standing(0))
	}
	return answer
}

func (r *row) standing(rank int) wire.Standing {
	return wire.Standing{
		Rank: rank, ID: r.key[:min(len(r.key), idLength)], Player: r.player, Name: r.name, Rating: round(r.record.Rating.Value), Deviation: r.deviation,
		Wins: r.record.Wins, Losses: r.record.Losses, Draws: r.record.Draws,
	}
}
