package room

import (
	"math"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
)

// attempts numbers the processes that have had each PeerID, so that peers can tell a
// restarted process from the one before. A number is never given twice in a match.
type attempts map[netplay.PeerID]uint16

func (a *attempts) next(id netplay.PeerID) (rtc.Peer, error) {
	if (*a)[id] == math.MaxUint16 {
		return rtc.Peer{}, wire.Full
	}
	if *a == nil {
		*a = attempts{}
	}
	(*a)[id]++
	return rtc.Peer{ID: id, Attempt: (*a)[id]}, nil
}

// Admits returns an error if a hello is for another game or version than the room.
func (r *Room) Admits(h wire.Hello) error {
	switch {
	case r.Hosted && !h.Hosted:
		return wire.Hosted
	case r.Game != h.Game, h.Hosted && !r.Hosted:
		return wire.WrongGame
	case r.Version != h.GameVersion:
		return wire.Mismatch(r.Version, h.GameVersion)
	case r.Refereed() && !h.Refereed:
		return wire.Outdated
	}
	return nil
}

// Join gives a guest so many seats, or with 0 a place to watch from. A player whose
// seats are being held gets those back.
func (r *Room) Join(g Guest, seats int, now time.Time) (err error) {
	held := r.Members.heldFor(g, r.Ranked != nil)
	switch {
	case r.Members.ByToken(g.Token) != nil:
		return nil // an earlier try was stored after all
	case r.Search != nil:
		return wire.NoRoom
	case held != nil && seats > 0 && (held.InMatch || held.Seats.Len() == seats):
		return r.reclaim(held, g, now)
	case r.Ranked != nil && seats > 0:
		return wire.Started
	case r.Bans.covers(g):
		return wire.Kicked
	case held != nil && seats > 0 && r.Match == nil:
		r.Members.remove(held) // it comes back with another number of players
	}
	r.Members.forgetSpectator(g)
	m := &Member{Guest: g, InMatch: r.Match != nil}
	switch {
	case seats == 0:
		m.Peer, err = r.Members.spectatorPlace(&r.Attempts, now)
	case r.Match == nil:
		m.Seats, err = r.Members.freeSeats(seats, r.Spec.PlayerSeats(), now)
	default:
		m.Peer, m.Seats, err = r.latePlace(seats, now)
	}
	if err != nil {
		return err
	}
	r.Members.rename(m, g.Name)
	m.Ready = m.Ready && m.plays() && !m.InMatch
	r.add(m)
	r.advance(now)
	return nil
}

func (r *Room) add(m *Member) {
	r.LastKey++
	m.Key, r.Members = r.LastKey, append(r.Members, m)
}

// latePlace finds a place in the running match. Its machines cannot be split or merged,
// so that is one with exactly count seats: a free one, or else one that is long deserted.
func (r *Room) latePlace(count int, now time.Time) (rtc.Peer, sim.SeatSet, error) {
	open := r.Open()
	if open != 0 && !r.Spec.LateJoin {
		return rtc.Peer{}, 0, wire.Started
	}
	for id, machine := range r.Match.Machines {
		if machine.Seats&open != 0 && machine.Seats.Len() == count {
			if peer, err := r.Attempts.next(netplay.PeerID(id)); err == nil {
				return peer, machine.Seats, nil
			}
		}
	}
	for _, m := range r.Members {
		if r.Spec.LateJoin && m.Seats.Len() == count && m.awayFor(now) > holdSeat {
			if peer, err := r.Attempts.next(m.Peer.ID); err == nil {
				r.Members.remove(m)
				return peer, m.Seats, nil
			}
		}
	}
	return rtc.Peer{}, 0, wire.Full
}

// reclaim hands a place to a new process of its profile, which lacks the token.
func (r *Room) reclaim(m *Member, g Guest, now time.Time) error {
	m.FormerToken, m.Token = m.Token, g.Token
	if !m.InMatch {
		m.Ready = g.Ready
		if g.Name != "" {
			r.Members.rename(m, g.Name)
		}
	}
	return r.Return(g, true, now)
}

// Return gives a guest the place that its token names. The guest may be a new process
// only with takeOver.
func (r *Room) Return(g Guest, takeOver bool, now time.Time) (err error) {
	m := r.Members.ByToken(g.Token)
	if m == nil {
		return wire.BadToken
	}
	switch {
	case m.Socket == g.Socket:
		return nil // an earlier try was stored after all
	case m.Process == g.Process:
	case !takeOver:
		return wire.Replaced
	default:
		// A player outside a match has no PeerID yet, and starts the next with attempt 0.
		if m.InMatch || !m.plays() {
			m.Peer, err = r.Attempts.next(m.Peer.ID)
		}
		// The new process has no state to show yet, so its spectators try the others first.
		m.Process, m.Socket, m.Direct = g.Process, Socket{}, g.Direct
		r.Members.releaseSpectators(m)
		r.assignSources()
	}
	m.Socket, m.LeftAt, m.Gone = g.Socket, time.Time{}, false
	r.advance(now)
	return err
}

// disconnect notes that a member's socket has ended. A queue keeps no place for it.
func (r *Room) disconnect(m *Member, now time.Time) {
	m.Socket, m.LeftAt = Socket{}, now
	if r.Search != nil {
		r.Members.remove(m)
	}
}
