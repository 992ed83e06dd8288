package room

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/ranked"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// advance follows every change: it starts or ends the match if that is now due.
func (r *Room) advance(now time.Time) {
	unready := func(m *Member) bool { return m.plays() && !(m.Ready && m.connected()) }
	playing := func(m *Member) bool { return m.plays() && m.InMatch && !m.Gone }
	back := func(m *Member) bool { return m.plays() && !m.InMatch }
	switch {
	case r.Hosted:
		r.advanceHosted(now)
	case r.Search != nil && r.Match != nil && (r.Open() != 0 || r.Referee.Over):
		r.resumeSearch(now)
	case r.Ranked != nil: // it lasts until its result is stored
	case r.Match == nil && r.Open() == 0 && !r.Members.has(unready):
		r.start(now)
	case r.Match != nil && r.Members.has(back) && !r.Members.has(playing), r.Referee != nil && r.Referee.Over:
		r.Match, r.Referee, r.WaitingSince = nil, nil, now
		for _, m := range r.Members {
			m.InMatch, m.Source = false, 0
		}
	}
	r.assignSources()
}

// start fixes the match's machines, in seat order. An open seat becomes a vacant
// machine. So does a player who is away, and who may still join late.
func (r *Room) start(now time.Time) {
	search := r.Search
	if search != nil {
		for i, m := range r.Members {
			r.Members[:i].rename(m, cmp.Or(m.OwnName, m.Name))
		}
		r.Members.balanceTeams(r.Spec)
	}
	r.Rounds++
	match := &wire.Match{Round: r.Rounds, Seed: random(), Vacant: r.Open(), SaveID: r.Spec.SaveID}
	match.Refereed, match.Strangers, match.Hosted = r.Refereed(), r.hasStrangers(), r.Hosted
	if match.Refereed {
		r.Referee = &Referee{Match: rand.Text(), VacantAt: now}
	}
	r.Spec.SaveID = replay.SaveID{} // a rematch starts afresh
	for seat := range r.Open().All() {
		match.Machines = append(match.Machines, wire.Machine{Seats: sim.SeatsOf(seat)})
	}
	for _, m := range r.Members {
		m.InMatch = true
		if m.plays() {
			match.Machines = append(match.Machines, wire.Machine{Seats: m.Seats})
		}
	}
	slices.SortFunc(match.Machines, func(a, b wire.Machine) int { return cmp.Compare(a.Seats.First(), b.Seats.First()) })
	maps.DeleteFunc(r.Attempts, func(id netplay.PeerID, _ uint16) bool { return id < netplay.FirstSpectator })
	for id, machine := range match.Machines {
		m := r.Members.find(func(m *Member) bool { return m.Seats == machine.Seats })
		if m == nil {
			continue
		}
		m.Peer = rtc.Peer{ID: netplay.PeerID(id)}
		if !m.connected() {
			match.Vacant |= m.Seats
			m.Peer, _ = r.Attempts.next(m.Peer.ID) // the first cannot fail
		}
	}
	r.Match, r.Results = match, nil
	r.clearReady()
	if search != nil && search.Ranked {
		match.Ranked, r.Ranked = r.Referee.Match, &ranked.Match{Queue: search.Queue, Began: now}
		for _, m := range r.Members {
			r.Ranked.Players = append(r.Ranked.Players, &ranked.Player{
				Member: m.Key, Name: m.Name, OwnName: m.OwnName, Profile: m.Profile, Player: m.Player, Seats: m.Seats, Rating: m.Rating,
			})
		}
	}
}

// ShowResults ends a ranked match whose results are all stored in the players' profiles.
// It returns false if another node was first.
func (r *Room) ShowResults(match string, results []wire.Result, now time.Time) bool {
	if r.Ranked == nil || r.Match.Ranked != match {
		return false
	}
	r.Ranked, r.Results = nil, results
	for _, result := range results {
		m := r.Members.ByKey(result.Member)
		if m != nil {
			m.Rating.Value = float64(result.Rating)
		}
	}
	r.advance(now)
	return true
}
