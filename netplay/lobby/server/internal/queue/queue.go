// Package queue is matchmaking: which queues there are, and who may meet in them.
//
// A queue has no record of its own. It is the set of rooms that are searching under one
// [Key]. Each player waits in one such room, and moves to a better one when their ratings
// come within range. So matching changes one record at a time, and needs no leader.
//
// A casual queue exists as soon as a client names it. A ranked one is an entry in
// [Game.Queues], which server.Ranked fills in. The rules of matching are fits and [Best].
package queue

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// NewSearch returns an empty search for what a hello asks to play.
func NewSearch(h wire.Hello, now time.Time) *room.Room {
	r := room.New("", h, "", now)
	r.Spec.Public, r.Spec.LateJoin, r.Spec.Referee, r.Spec.SaveID = false, false, false, replay.SaveID{}
	r.Search = &room.Search{Queue: h.Queue, Ranked: h.Ranked}
	return r
}

// Key is equal for two searches exactly when their players can meet. It is "" for a
// room that is not searching.
func Key(r *room.Room) string {
	if r.Search == nil {
		return ""
	}
	return fmt.Sprintf("%q %q %q %t %#v", r.Game, r.Version, r.Search.Queue, r.Search.Ranked, r.Spec)
}

// fits reports whether a search can take a guest, and the widest gap in rating that
// this would make. Both sides of a gap must have waited long enough for it.
func fits(r *room.Room, g room.Guest, now time.Time) (gap float64, ok bool) {
	for _, m := range r.Members {
		distance := math.Abs(m.Rating.Value - g.Rating.Value)
		reach := wire.SearchRange(min(now.Sub(m.Since), now.Sub(g.Since)))
		if distance > float64(reach) || m.Process == g.Process || r.Search.Ranked && m.Profile == g.Profile {
			return 0, false
		}
		gap = max(gap, distance)
	}
	return gap, r.Open() != 0
}

// Best returns the search that a guest should leave its own for, or nil: the fullest
// that fits, and of those the closest in rating.
func Best(searches []*room.Room, own *room.Room, g room.Guest, now time.Time) (best *room.Room) {
	var least float64
	for _, r := range searches {
		gap, ok := fits(r, g, now)
		// Players move only to a fuller or older search. That order is total, so two
		// never trade places.
		ahead := cmp.Or(cmp.Compare(len(r.Members), len(own.Members)), own.WaitingSince.Compare(r.WaitingSince), cmp.Compare(r.Code, own.Code)) > 0
		if ok && ahead && (best == nil || cmp.Or(cmp.Compare(len(r.Members), len(best.Members)), cmp.Compare(least, gap)) > 0) {
			best, least = r, gap
		}
	}
	return best
}

// Join seats a guest in a search. It returns [wire.Full] if the room has changed since
// it was chosen, and is no longer a search of that key which fits.
func Join(r *room.Room, key string, g room.Guest, now time.Time) error {
	if r.Members.ByToken(g.Token) != nil {
		return nil // an earlier try was stored after all
	}
	if Key(r) != key {
		return wire.Full
	}
	if _, ok := fits(r, g, now); !ok {
		return wire.Full
	}
	r.AddSearcher(g, now)
	return nil
}

// Waiting reports whether another process is in one of the searches with a guest's profile.
func Waiting(searches []*room.Room, g room.Guest) bool {
	twin := func(m *room.Member) bool { return m.Profile == g.Profile && m.Process != g.Process }
	return slices.ContainsFunc(searches, func(r *room.Room) bool { return slices.ContainsFunc(r.Members, twin) })
}

type Game struct {
	Name, Version string
	Queues        map[string]wire.Spec // what each ranked queue plays, by its name
	Default       string               // the queue whose leaderboard is given if none is named
	// NewJudge begins to re-simulate a match.
	NewJudge   func(setup sim.Setup, machines, teams []sim.SeatSet) (*referee.Judge, error)
	TickRate   int
	NoCommands bool
}

type Games []Game

// Find returns a version of a game, or else the zero Game.
func (gs Games) Find(name, version string) Game {
	i := slices.IndexFunc(gs, func(g Game) bool { return g.Name == name && g.Version == version })
	if i < 0 {
		return Game{}
	}
	return gs[i]
}

// Ranks reports whether any version of a game has a ranked queue of that name.
func (gs Games) Ranks(game, queue string) bool {
	return slices.ContainsFunc(gs, func(g Game) bool { return g.Name == game && g.Queues[queue].Seats > 0 })
}

// Spec returns what the ranked queue that a hello names plays.
func (gs Games) Spec(h wire.Hello) (*wire.Spec, error) {
	spec, ok := gs.Find(h.Game, h.GameVersion).Queues[h.Queue]
	switch {
	case ok:
		return &spec, nil
	case slices.ContainsFunc(gs, func(g Game) bool {
		return g.Name == h.Game && g.Queues[h.Queue].Seats > 0 && wire.Mismatch(g.Version, h.GameVersion) == wire.WrongFloats
	}):
		return nil, wire.WrongFloats
	case gs.Ranks(h.Game, h.Queue):
		return nil, wire.WrongVersion
	}
	return nil, wire.NotRanked
}
