package room

import (
	"maps"
	"reflect"
	"slices"
	"time"
)

const (
	maxWaiting = 2 * time.Hour    // for a match to start
	holdPlace  = 15 * time.Second // for an absent member, if a newcomer finds the room full
	holdSeat   = 45 * time.Second // the same, in a running match that allows late joins
)

// Clock is what a node knows of the time and of the other nodes.
type Clock struct {
	Now time.Time
	// IdleAfter is how long a place outlives its socket.
	IdleAfter time.Duration
	// Alive reports whether a socket may still be open, and Running whether a node may still be up.
	Alive   func(Socket) bool
	Running func(node string) bool
}

// Expire applies the room's timeouts, and notes the sockets that have ended.
func (r *Room) Expire(c Clock) {
	late := slices.DeleteFunc(slices.Clone(r.Members), func(m *Member) bool { return !r.holdsUp(m, c.Now) })
	for _, m := range slices.Clone(r.Members) {
		if m.connected() && !c.Alive(m.Socket) {
			r.disconnect(m, c.Now)
		}
		away := m.awayFor(c.Now)
		m.Gone = m.Gone || away > holdPlace
		if away >= c.IdleAfter && !(m.plays() && m.InMatch) || slices.Contains(late, m) {
			r.Members.remove(m)
		}
	}
	r.checkReferee(c)
	r.advance(c.Now)
	idle := !r.Members.has(func(m *Member) bool { return m.plays() && m.awayFor(c.Now) < c.IdleAfter })
	switch {
	case r.Ranked != nil: // it will have a result, if only that it is unrated
	case idle, r.Match == nil && c.Now.Sub(r.WaitingSince) > maxWaiting:
		r.Members = nil
	}
}

// Due reports whether Expire would change the room. It changes nothing itself.
func (r *Room) Due(c Clock) bool {
	// A node asks this of every room every second, so the usual case must be cheap.
	away := func(m *Member) bool { return !m.connected() || !c.Alive(m.Socket) }
	hosted := r.Referee == nil && r.Ranked == nil || r.Referee != nil && r.Referee.Node != "" && c.Running(r.Referee.Node)
	if r.Search == nil && hosted && c.Now.Sub(r.WaitingSince) <= maxWaiting && !r.Members.has(away) {
		return false
	}
	after := *r
	after.Members, after.Attempts = cloneEach(r.Members), maps.Clone(r.Attempts)
	if r.Search != nil {
		after.Search = new(*r.Search)
	}
	if r.Match != nil {
		after.Match = new(*r.Match)
	}
	if r.Referee != nil {
		after.Referee = new(*r.Referee)
	}
	if r.Ranked != nil {
		after.Ranked = new(*r.Ranked)
		after.Ranked.Players = cloneEach(r.Ranked.Players)
	}
	after.Expire(c)
	return !reflect.DeepEqual(r, &after)
}

func cloneEach[T any](all []*T) []*T {
	all = slices.Clone(all)
	for i := range all {
		all[i] = new(*all[i])
	}
	return all
}
