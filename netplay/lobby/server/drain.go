package server

import (
	"context"
	"slices"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

const (
	drainPoll = 100 * time.Millisecond
	// relayQuiet is how long the relay must carry nothing. Even a paused match sends more often.
	relayQuiet = time.Second
	// resultTime is for the last match's result to reach its players, since Close cuts their sockets.
	resultTime = time.Second
)

// Drain readies a node for Close, so that no match ends by it. From now on /healthz answers 503 and
// the node referees no new match. Drain returns nil once no match passes through the node, by its
// referee or its relay, or else the error of ctx.
func (s *Server) Drain(ctx context.Context) error {
	s.rooms.Referees.Drain()
	s.beat(false)
	var relayed int64
	var matchAt time.Time // when one last passed through
	relayedAt := time.Now()
	for {
		allocations, bytes := s.relay.Load()
		if bytes != relayed {
			relayed, relayedAt = bytes, time.Now()
		}
		// The relay also carries worlds, whose players never all leave.
		relaying := allocations > 0 && time.Since(relayedAt) < relayQuiet &&
			slices.ContainsFunc(s.rooms.Replica.Rooms(), func(r *room.Room) bool { return r.Match != nil && r.Results == nil })
		if s.rooms.Referees.Drain() > 0 || relaying {
			matchAt = time.Now()
		} else if time.Since(matchAt) >= resultTime {
			return nil
		}
		if !chans.Sleep(ctx, drainPoll) {
			return ctx.Err()
		}
	}
}
