package server

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

func (r *room) addSpectator(h wire.Hello, now time.Time) (*member, error) {
	var stale *member
	for id := netplay.FirstSpectator; id < netplay.MaxPeers; id++ {
		i := slices.IndexFunc(r.members, func(m *member) bool { return m.peer.ID == id })
		if i < 0 {
			if peer, err := r.nextProcess(id); err == nil {
				return r.add(h, peer, 0), nil
			}
		} else if r.members[i].awayFor(now) > holdPlace {
			stale = r.members[i]
		}
	}
	if stale == nil {
		return nil, wire.Full
	}
	r.remove(stale)
	return r.addSpectator(h, now)
}

// assignSources gives each spectator who has none the connected player with
// the fewest spectators. It never disturbs a link that may be working.
func (r *room) assignSources() {
	if r.match == nil {
		return
	}
	var load [netplay.MaxPeers]int
	for _, m := range r.members {
		if m.source != nil {
			load[m.source.peer.ID]++
		}
	}
	for _, m := range r.members {
		if m.plays() || m.source != nil {
			continue
		}
		for _, p := range r.members {
			if p.plays() && p.out != nil && (m.source == nil || load[p.peer.ID] < load[m.source.peer.ID]) {
				m.source = p
			}
		}
		if m.source != nil {
			load[m.source.peer.ID]++
		}
	}
}

// releaseSpectators frees those of a player whose process is known to be gone.
func (r *room) releaseSpectators(player *member) {
	for _, m := range r.members {
		if m.source == player {
			m.source = nil
		}
	}
}

// move gives a spectator the next connected player. Going round, rather than
// by load, reaches in the end whichever player the spectator can connect to.
func (r *room) move(m *member, now time.Time) {
	if m.source == nil || now.Sub(m.movedAt) < moveEvery {
		return
	}
	i := slices.Index(r.members, m.source)
	for _, p := range slices.Concat(r.members[i+1:], r.members[:i]) {
		if p.plays() && p.out != nil {
			m.source, m.movedAt = p, now
			r.announce()
			return
		}
	}
}
