package server

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

// Stats are one node's measurements. Their sums over all nodes are the service's.
type Stats struct {
	// These count the rooms that are between matches, in one, and looking for players in
	// a queue. A room counts on the node of its first connected member.
	WaitingRooms, PlayingRooms, SearchingRooms int
	Sockets                                    int
	// RankedMatches counts the results stored so far, and StoreErrors the times
	// that the store could not be used.
	RankedMatches, StoreErrors int64
	// WaitingResults counts those that Config.Result has yet to take. Each node counts the whole service's.
	WaitingResults int
	// Refusals counts the clients and messages turned away so far, by the protocol's word
	// for the reason. Every reason is there from the start.
	Refusals map[string]int64

	// Matches counts those that this node referees now. The others count, so far, the matches that
	// it has taken over, those that it has had to end, and the links that it has cut for flooding.
	Matches                             int
	Takeovers, AbandonedMatches, Floods int64

	Allocations  int   // of the relay
	RelayedBytes int64 // that its clients have sent so far

	// Lines of worlds, and the heroes in them, some of whose players may be away.
	Lines, Heroes int
	// These count the saves stored, the lines that a panic has stopped, and the time
	// that lines have taken to run, so far.
	HeroSaves, LinePanics int64
	LineTime              time.Duration

	// Reports is how the players' matches have gone, by their own word.
	Reports ReportStats
}

// Stats returns the measurements as of now.
func (s *Server) Stats() Stats {
	stats := Stats{Sockets: s.clients.Sockets(), RankedMatches: s.rooms.Results.Load(), StoreErrors: s.db.Failures(), Refusals: map[string]int64{}}
	stats.Reports, stats.WaitingResults = s.tally.read(), s.outbox.Waiting()
	stats.Allocations, stats.RelayedBytes = s.relay.Load()
	refereed := s.rooms.Referees.Stats()
	stats.Matches, stats.Takeovers, stats.AbandonedMatches, stats.Floods = refereed.Matches, refereed.Takeovers, refereed.Abandoned, refereed.Floods
	if s.worlds != nil {
		w := s.worlds.Stats()
		stats.Lines, stats.Heroes, stats.HeroSaves, stats.LinePanics, stats.LineTime = w.Lines, w.Heroes, w.Saves, w.Panics, w.Busy
	}
	for reason, count := range s.refusals {
		stats.Refusals[string(reason)] = count.Load()
	}
	live := s.nodes.Live()
	for _, r := range s.rooms.Replica.Rooms() {
		switch {
		case countedBy(r, live) != s.heartbeat.Node:
		case r.Search != nil:
			stats.SearchingRooms++
		case r.Match == nil:
			stats.WaitingRooms++
		default:
			stats.PlayingRooms++
		}
	}
	return stats
}

// countedBy returns the node that counts a room. One with no member on a live node goes to
// the first by name.
func countedBy(r *room.Room, live []string) string {
	for _, m := range r.Members {
		if slices.Contains(live, m.Socket.Node) {
			return m.Socket.Node
		}
	}
	return slices.Min(live)
}
