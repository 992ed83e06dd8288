package lobby

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

const (
	// surveyTime bounds what a site that does not answer adds to the start of a search.
	surveyTime = 2 * time.Second
	// A search measures again after so long, and then after twice as long each time. The first
	// figures may be from a machine that was busy starting.
	surveyAgain = 10 * time.Second
)

// survey measures the round trip to each site of the service that can be reached. It fails
// only if the server itself cannot be.
func survey(ctx context.Context, opts Options, hello wire.Hello) (wire.RoundTrips, error) {
	hello = wire.Hello{Version: hello.Version, Action: wire.Probe, Game: hello.Game, Process: hello.Process}
	first, answer, err := dial(ctx, opts, opts.Server, hello, wire.TypeAnswer)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, surveyTime)
	defer cancel()
	var mu sync.Mutex
	trips := wire.RoundTrips{}
	measure := func(sock *socket, site string) {
		least, ok := sock.roundTrip(ctx)
		mu.Lock()
		defer mu.Unlock()
		if ok {
			trips[site] = int(min(least.Milliseconds(), wire.MaxRoundTrip))
		}
	}
	var others sync.WaitGroup
	for _, node := range safeNodes(opts.Server, slices.DeleteFunc(answer.Nodes, func(url string) bool { return url == answer.Answer.Site })) {
		others.Go(func() {
			if sock, m, err := dial(ctx, opts, node, hello, wire.TypeAnswer); err == nil {
				measure(sock, m.Answer.Site)
			}
		})
	}
	measure(first, answer.Answer.Site)
	others.Wait()
	return trips, nil
}

// roundTrip returns the shortest of a probe's pings, and closes its socket.
func (s *socket) roundTrip(ctx context.Context) (least time.Duration, ok bool) {
	defer s.close()
	least = math.MaxInt64
	for range wire.ProbePings {
		sent := time.Now()
		s.send(wire.Message{Type: wire.TypePing})
		if _, err := s.read(ctx); err != nil {
			break
		}
		least, ok = min(least, time.Since(sent)), true
	}
	return least, ok
}

// resurvey keeps the server's figures fresh until the search ends.
func (r *Room) resurvey() {
	for pause := surveyAgain; chans.Sleep(r.ctx, pause) && r.Roster().Searching; pause *= 2 {
		trips, _ := survey(r.ctx, r.opts, r.conn.hello)
		if len(trips) > 0 {
			r.conn.send(wire.Message{Type: wire.TypeRoundTrips, RoundTrips: trips})
		}
	}
}
