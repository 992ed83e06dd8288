// Package history keeps the ranked matches that have been rated, with their replays.
package history

import (
	"context"
	"slices"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/archive"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/results"
)

// Entry is a match. Its Profiles are in the order of its Players.
type Entry = archive.Item[results.Match]

// Book is safe for concurrent use.
//
// Invariant: an entry's match has no ID until it is rated, and is then only ever changed by Erase.
type Book struct {
	*archive.Archive[results.Match]
}

func Open(ctx context.Context, db *records.DB, limits archive.Limits) (*Book, error) {
	a, err := archive.Open[results.Match](ctx, db, "history", limits)
	return &Book{a}, err
}

func profiles(r *room.Room) (keys []string) {
	for _, p := range r.Ranked.Players {
		keys = append(keys, p.Profile)
	}
	return keys
}

// AddReplay stores that of a room's ranked match.
func (b *Book) AddReplay(ctx context.Context, r *room.Room, file []byte) error {
	return b.Put(ctx, r.Match.Ranked, file, func(e *Entry) { e.Profiles = profiles(r) })
}

// AddResult stores the result of a room's ranked match, unless it has one. It returns the one that is stored.
func (b *Book) AddResult(ctx context.Context, r *room.Room, match results.Match) (stored results.Match, err error) {
	err = b.Edit(ctx, match.ID, func(e *Entry) {
		if e.About.ID == "" {
			e.Profiles, e.About = profiles(r), match
		}
		stored = e.About
	})
	return stored, err
}

// Rated returns the latest entries of any of some profiles, or with none those of all.
func (b *Book) Rated(limit int, keys ...string) []Entry {
	among := func(key string) bool { return slices.Contains(keys, key) }
	entries := b.List(func(e *Entry) bool {
		return e.About.ID != "" && (keys == nil || slices.ContainsFunc(e.Profiles, among))
	})
	return entries[:min(len(entries), limit)]
}

// Answer returns a player's latest matches.
func (b *Book) Answer(key string) wire.Answer {
	answer := wire.Answer{Matches: []wire.PastMatch{}}
	if key == "" {
		return answer
	}
	for _, e := range b.Rated(wire.MaxHistory, key) {
		match := wire.PastMatch{ID: e.ID, Queue: e.About.Queue, Ended: e.About.Ended, Replay: e.Size > 0}
		for _, p := range e.About.Players {
			match.Results = append(match.Results, wire.Result{Player: p.ID, Name: p.Name, Outcome: wire.Outcome(p.Outcome), Rating: p.Rating, Change: p.Change})
		}
		answer.Matches = append(answer.Matches, match)
	}
	return answer
}

// SetPlayer gives some profiles another ID in their matches.
func (b *Book) SetPlayer(ctx context.Context, keys []string, id string) error {
	for _, e := range b.Of(keys...) {
		if err := b.Edit(ctx, e.ID, forEach(keys, func(p *results.Player, _ *string) { p.ID = id })); err != nil {
			return err
		}
	}
	return nil
}

// Erase takes some profiles' IDs and names out of their matches, and deletes those matches' replays.
func (b *Book) Erase(ctx context.Context, keys []string) error {
	for _, e := range b.Of(keys...) {
		if err := b.DeleteFile(ctx, e, forEach(keys, func(p *results.Player, key *string) { p.ID, p.Name, *key = "", "", "" })); err != nil {
			return err
		}
	}
	return nil
}

// forEach returns a change to those of an entry's players who have one of the keys.
func forEach(keys []string, change func(p *results.Player, key *string)) func(*Entry) {
	return func(e *Entry) {
		for i, key := range e.Profiles {
			player := new(results.Player) // the match may not be rated
			if i < len(e.About.Players) {
				player = &e.About.Players[i]
			}
			if slices.Contains(keys, key) {
				change(player, &e.Profiles[i])
			}
		}
	}
}
