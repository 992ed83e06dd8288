// Package queue is matchmaking: which queues there are, and who may meet in them.
//
// A queue has no record of its own. It is the set of rooms that are searching under one
// [Key]. Each player waits in one such room, and moves to a better one when their ratings
// and round trips come within range. So matching changes one record at a time, and needs no leader.
//
// A casual queue exists as soon as a client names it. A ranked one is an entry in
// [Game.Queues], which server.Ranked fills in. The rules of matching are the methods of [Rules].
package queue

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/rollback/replay"
)

// NewSearch returns an empty search for what a hello asks to play.
func NewSearch(h wire.Hello, now time.Time) *room.Room {
	h.Passphrase = ""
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

// CheckParty refuses a party that a fresh search could never seat. Friends cannot be rated against each other.
func CheckParty(fresh *room.Room, party wire.Party) error {
	friends := slices.Repeat(room.Members{{Guest: room.Guest{Party: party}}}, party.Size)
	if party.Size > 0 && (!friends.FitTeams(fresh.Spec) || fresh.Search.Ranked && fresh.Spec.Team == 0) {
		return wire.BadParty
	}
	return nil
}

// Rules say who may meet.
type Rules struct {
	// MaxRoundTrip bounds that between any two players of a match, by way of its referee.
	MaxRoundTrip time.Duration
}

const (
	// A match may take a detour of so many milliseconds at once, and so many more for each second
	// that its players have waited on average. So a player with no one near does get a match.
	firstDetour, detourPerSecond = 20, 2
	// pointsPerMilli is how many points of rating are as bad as a millisecond of round trip.
	pointsPerMilli = 5
)

// Group returns those who move together: a member, and any of its party who are with it.
func Group(own *room.Room, m *room.Member) room.Members {
	if !hasFriend(own, m.Party) {
		return room.Members{m}
	}
	return slices.Collect(own.Members.Of(m.Party))
}

// claimed counts a search's players, with the friends who are to follow them.
func claimed(ms room.Members) int {
	count := len(ms)
	for i, m := range ms {
		if ms[:i].Awaited(m.Party) == m.Party.Size { // the first of its party
			count += ms.Awaited(m.Party)
		}
	}
	return count
}

// ratingAndStart returns a member's rating and since when it has searched. A party has its mean, and
// begins when its last player comes.
func ratingAndStart(ms room.Members, m *room.Member) (rating float64, since time.Time) {
	if m.Party.Size == 0 {
		return m.Rating.Value, m.Since
	}
	for friend := range ms.Of(m.Party) {
		rating += friend.Rating.Value / float64(m.Party.Size)
		if friend.Since.After(since) {
			since = friend.Since
		}
	}
	return rating, since
}

func hasFriend(r *room.Room, party wire.Party) bool { return r.Members.Awaited(party) < party.Size }

// fits reports whether a search can take a member with its group, and how poor a match that would be.
// A search with one of its party has kept it a seat. Strangers meet only when their parties are whole.
func (rules Rules) fits(r *room.Room, g room.Guest, group room.Members, now time.Time) (cost float64, ok bool) {
	there := func(g room.Guest) bool {
		return slices.ContainsFunc(r.Members, func(m *room.Member) bool { return m.Process == g.Process || r.Search.Ranked && m.Profile == g.Profile })
	}
	switch {
	case r.Open() == 0 || there(g):
		return 0, false
	case len(r.Members) == 0:
		return 0, true
	case hasFriend(r, g.Party):
		return 0, r.Members.Awaited(g.Party) > 0
	case claimed(group) > len(group) || claimed(r.Members) > len(r.Members), slices.ContainsFunc(group, func(m *room.Member) bool { return there(m.Guest) }):
		return 0, false
	}
	rating, since := ratingAndStart(group, group[0])
	var gap float64
	var waited time.Duration
	for _, m := range r.Members {
		theirs, theirSince := ratingAndStart(r.Members, m)
		gap, waited = max(gap, math.Abs(theirs-rating)), waited+now.Sub(theirSince)
		// Both sides of a gap in rating must have waited long enough for it.
		if math.Abs(theirs-rating) > float64(wire.SearchRange(min(now.Sub(since), now.Sub(theirSince)))) {
			return 0, false
		}
	}
	all := slices.Concat(r.Members, group)
	waited = (waited + now.Sub(since)*time.Duration(len(group))) / time.Duration(len(all))
	route := BestRoute(all, nil)
	near := route.Detour <= firstDetour+int(detourPerSecond*waited.Seconds()) && int64(route.RoundTrip) <= rules.MaxRoundTrip.Milliseconds()
	return gap + pointsPerMilli*float64(route.RoundTrip), near && all.FitTeams(r.Spec)
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Best returns the search that a member should leave its own for, or nil. Of those that fit, that is
// the one with its friends, else one that has lost a match, else the fullest, else the nearest in
// rating and round trip. A newcomer's own search is a fresh one.
func (rules Rules) Best(searches []*room.Room, own *room.Room, m *room.Member, now time.Time) (best *room.Room) {
	group, size := Group(own, m), claimed(own.Members)
	var top []float64
	for _, r := range searches {
		// Players move only to a fuller or older search. That order is total, so two never trade places.
		theirs := claimed(r.Members)
		if r.Code == own.Code || cmp.Or(cmp.Compare(theirs, size), own.WaitingSince.Compare(r.WaitingSince), cmp.Compare(r.Code, own.Code)) < 0 {
			continue
		}
		cost, ok := rules.fits(r, m.Guest, group, now)
		if !ok {
			continue
		}
		rank := []float64{oneIf(hasFriend(r, m.Party)), oneIf(r.Search.Front), float64(theirs), -cost}
		if slices.Compare(rank, top) > 0 {
			best, top = r, rank
		}
	}
	return best
}

// Join seats one of a group in a search. It returns [wire.Full] if the room has changed since
// it was chosen, and is no longer a search of that key which fits.
func (rules Rules) Join(r *room.Room, key string, g room.Guest, group room.Members, now time.Time) error {
	if r.Members.ByToken(g.Token) != nil {
		return nil // an earlier try was stored after all
	}
	if Key(r) != key {
		return wire.Full
	}
	if _, ok := rules.fits(r, g, group, now); !ok {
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
