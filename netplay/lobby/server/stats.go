package server

import (
	"maps"
	"time"
)

// Stats are a server's measurements.
type Stats struct {
	// These count the whole service's rooms: between matches, in one, and looking
	// for players in a queue. The rest are this node's own.
	WaitingRooms, PlayingRooms, SearchingRooms int
	Sockets                                    int
	// RankedMatches counts the results stored so far, and StoreErrors the times
	// that the store could not be used.
	RankedMatches, StoreErrors int64
	// Refusals counts the clients and messages turned away so far, by the protocol's word
	// for the reason.
	Refusals map[string]int64

	Allocations  int   // of the relay
	RelayedBytes int64 // that its clients have sent so far

	// Lines of worlds, and the heroes in them, some of whose players may be away.
	Lines, Heroes int
	// These count the saves stored, the lines that a panic has stopped, and the time
	// that lines have taken to run, so far.
	HeroSaves, LinePanics int64
	LineTime              time.Duration
}

// Stats returns the measurements as of now.
func (s *Server) Stats() Stats {
	var stats Stats
	stats.Allocations, stats.RelayedBytes = s.relay.Load()
	if s.worlds != nil {
		w := s.worlds.Stats()
		stats.Lines, stats.Heroes, stats.HeroSaves, stats.LinePanics, stats.LineTime = w.Lines, w.Heroes, w.Saves, w.Panics, w.Busy
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	stats.Sockets, stats.Refusals = s.guard.sockets, maps.Clone(s.refusals)
	stats.RankedMatches, stats.StoreErrors = s.ranked, s.storeErrors
	for _, held := range s.replica.copies {
		switch r := held.room; {
		case r == nil:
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
