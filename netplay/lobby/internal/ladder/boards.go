package ladder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/retick/retick/netplay/lobby/internal/glicko"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// idLength is how much of a profile's key is shown.
const idLength = 12

// Boards keeps every ranked queue's profiles in order. The zero value is empty,
// and loading. It is not safe for concurrent use.
type Boards struct {
	boards map[boardName]*board
	loaded bool
}

type boardName struct{ game, queue string }

type board struct {
	rows   map[string]*row // by the profile's key
	sorted []*row
}

type row struct {
	key      string
	revision uint64
	wire.Standing
}

func byRank(a, b *row) int {
	return cmp.Or(cmp.Compare(b.Rating, a.Rating), cmp.Compare(a.Deviation, b.Deviation), cmp.Compare(a.key, b.key))
}

// See takes in a profile, unless it has seen a later revision.
func (bs *Boards) See(key string, revision uint64, p *Profile) {
	if bs.boards == nil {
		bs.boards = map[boardName]*board{}
	}
	for queue, record := range p.Queues {
		name := boardName{p.Game, queue}
		if bs.boards[name] == nil {
			bs.boards[name] = &board{rows: map[string]*row{}}
		}
		b, next := bs.boards[name], &row{key, revision, standing(key, p.Name, record)}
		old := b.rows[key]
		if old != nil && old.revision >= revision {
			continue
		}
		if b.rows[key] = next; !bs.loaded {
			continue
		}
		if old != nil {
			b.sorted = slices.Delete(b.sorted, b.place(old), b.place(old)+1)
		}
		b.sorted = slices.Insert(b.sorted, b.place(next), next)
	}
}

func (b *board) place(r *row) int {
	i, _ := slices.BinarySearchFunc(b.sorted, r, byRank)
	return i
}

// Loaded sorts what has been seen so far, which is cheaper than keeping it sorted.
func (bs *Boards) Loaded() {
	for _, b := range bs.boards {
		b.sorted = slices.SortedFunc(maps.Values(b.rows), byRank)
	}
	bs.loaded = true
}

// Answer returns a queue's leaderboard and, unless key is empty, a profile's standing.
func (bs *Boards) Answer(game, queue, key string) wire.Answer {
	b := cmp.Or(bs.boards[boardName{game, queue}], new(board))
	answer := wire.Answer{Top: []wire.Standing{}}
	for i, r := range b.sorted[:min(len(b.sorted), wire.MaxStandings)] {
		answer.Top = append(answer.Top, r.Standing)
		answer.Top[i].Rank = i + 1
	}
	if own := b.rows[key]; own != nil {
		answer.Self = new(own.Standing)
		answer.Self.Rank = b.place(own) + 1
	} else if key != "" {
		answer.Self = new(standing(key, "", Record{Rating: glicko.New()}))
	}
	return answer
}

func standing(key, name string, r Record) wire.Standing {
	return wire.Standing{
		ID: key[:min(len(key), idLength)], Name: name, Rating: round(r.Rating.Value), Deviation: round(r.Rating.Deviation),
		Wins: r.Wins, Losses: r.Losses, Draws: r.Draws,
	}
}
