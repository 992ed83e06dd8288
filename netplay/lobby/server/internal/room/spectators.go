package room

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
)

// spectatorPlace returns a free spectator's PeerID, or else frees one that is long deserted.
func (ms *Members) spectatorPlace(numbers *attempts, now time.Time) (rtc.Peer, error) {
	var stale *Member
	for id := netplay.FirstSpectator; id < netplay.MaxPeers; id++ {
		m := ms.find(func(m *Member) bool { return m.Peer.ID == id })
		if m == nil {
			if peer, err := numbers.next(id); err == nil {
				return peer, nil
			}
		} else if m.awayFor(now) > holdPlace {
			stale = m
		}
	}
	if stale == nil {
		return rtc.Peer{}, wire.Full
	}
	ms.remove(stale)
	return ms.spectatorPlace(numbers, now)
}

func (m *Member) canFeed() bool { return m.plays() && m.InMatch && m.connected() }

// assignSources gives each spectator who has none the connected player with
// the fewest spectators. It never disturbs a link that may be working.
func (r *Room) assignSources() {
	if r.Referee != nil {
		return // which feeds them all
	}
	ms, load := r.Members, map[wire.Key]int{}
	for _, m := range ms {
		load[m.Source]++
	}
	for _, m := range ms {
		if m.plays() || !m.InMatch || m.Source != 0 {
			continue
		}
		for _, p := range ms {
			if p.canFeed() && (m.Source == 0 || load[p.Key] < load[m.Source]) {
				m.Source = p.Key
			}
		}
		load[m.Source]++
	}
}

// releaseSpectators frees those of a player who is known to be out of the match.
func (ms Members) releaseSpectators(player *Member) {
	for _, m := range ms {
		if m.Source == player.Key {
			m.Source = 0
		}
	}
}

// nextSource gives a spectator the next connected player. Going round, and not by load,
// in the end reaches whichever player the spectator can connect to.
func (ms Members) nextSource(m *Member) {
	i := slices.Index(ms, ms.ByKey(m.Source))
	if i < 0 {
		return
	}
	next := slices.Concat(ms[i+1:], ms[:i]).find((*Member).canFeed)
	if next != nil {
		m.Source = next.Key
	}
}
