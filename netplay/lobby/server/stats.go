package server

import "maps"

// Stats are a server's measurements.
type Stats struct {
	// These count the rooms before and after their start.
	WaitingRooms, PlayingRooms int
	Sockets                    int
	// Refusals counts the clients turned away so far, by the protocol's word
	// for the reason.
	Refusals map[string]int64

	Allocations  int   // of the relay
	RelayedBytes int64 // that its clients have sent so far
}

// Stats returns the measurements as of now.
func (s *Server) Stats() Stats {
	var stats Stats
	stats.Allocations, stats.RelayedBytes = s.relay.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	stats.Sockets, stats.Refusals = s.guard.sockets, maps.Clone(s.refusals)
	for _, r := range s.rooms.rooms {
		if r.match == nil {
			stats.WaitingRooms++
		} else {
			stats.PlayingRooms++
		}
	}
	return stats
}
