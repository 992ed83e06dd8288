package queue

import (
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

// Census counts the players who are searching.
type Census struct {
	byKey      map[string]int
	byRevision map[name]map[int]int
}

// name is a queue in every version of its game.
type name struct {
	game, queue string
	ranked      bool
}

func nameOf(r *room.Room) name { return name{r.Game, r.Search.Queue, r.Search.Ranked} }

// Count takes the searches that have an open seat, by their [Key].
func Count(queues map[string][]*room.Room) Census {
	c := Census{map[string]int{}, map[name]map[int]int{}}
	for key, searches := range queues {
		for _, r := range searches {
			if c.byRevision[nameOf(r)] == nil {
				c.byRevision[nameOf(r)] = map[int]int{}
			}
			c.byKey[key] += len(r.Members)
			c.byRevision[nameOf(r)][wire.Revision(r.Version)] += len(r.Members)
		}
	}
	return c
}

// For returns what a member of one of those searches is told.
func (c Census) For(key string, r *room.Room, m *room.Member, rules Rules) wire.Census {
	told := wire.Census{
		Others: c.byKey[key] - len(Group(r, m)), Awaited: r.Members.Awaited(m.Party),
		TooFar: 2*int64(nearest(m.RoundTrips)) > rules.MaxRoundTrip.Milliseconds(),
	}
	own := wire.Revision(r.Version)
	for revision, players := range c.byRevision[nameOf(r)] {
		if revision > own {
			told.Newer += players
		} else if revision < own {
			told.Older += players
		}
	}
	return told
}
