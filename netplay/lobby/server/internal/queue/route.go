package queue

import (
	"cmp"
	"math"
	"slices"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

// unmeasured is how much further than its nearest site a client is taken to be from one that it
// has not reached, in milliseconds.
const unmeasured = 150

// Route is a match's way through a referee. Its times are in milliseconds.
type Route struct {
	Site string
	// RoundTrip is that between the two players who are furthest from the site, by way of it.
	RoundTrip int
	// Detour is how much of that is not the players' own distance from the service, and so could be
	// saved with other opponents.
	Detour int

	furthest int
}

// nearest returns 0 for a client that has measured nothing.
func nearest(rs wire.RoundTrips) int {
	least := math.MaxInt
	for _, millis := range rs {
		least = min(least, millis)
	}
	if len(rs) == 0 {
		return 0
	}
	return least
}

// topTwo returns the sum of the members' two longest times, and the longest.
func topTwo(ms room.Members, millis func(wire.RoundTrips) int) (sum, first int) {
	second := 0
	for _, m := range ms {
		t := millis(m.RoundTrips)
		first, second = max(first, t), max(second, min(first, t))
	}
	return first + second, first
}

// BestRoute returns the shortest through one of some sites, or with nil through any that a member
// has measured. Of equals it takes the fairest. With no site to choose it is the zero Route.
func BestRoute(ms room.Members, sites []string) (best Route) {
	found := false
	floor, _ := topTwo(ms, nearest)
	for _, m := range ms {
		for site := range m.RoundTrips {
			if sites != nil && !slices.Contains(sites, site) {
				continue
			}
			r := Route{Site: site}
			r.RoundTrip, r.furthest = topTwo(ms, func(rs wire.RoundTrips) int {
				millis, measured := rs[site]
				if !measured && len(rs) > 0 {
					return nearest(rs) + unmeasured
				}
				return millis
			})
			r.Detour = r.RoundTrip - floor
			if !found || cmp.Or(cmp.Compare(r.RoundTrip, best.RoundTrip), cmp.Compare(r.furthest, best.furthest), cmp.Compare(r.Site, best.Site)) < 0 {
				best, found = r, true
			}
		}
	}
	return best
}

// noise is a difference that says more of the measurement than of the network.
const noise = 10

// Nearer reports whether one of the other sites would serve a match clearly better than its own.
func Nearer(ms room.Members, own string, others []string) bool {
	here, there := BestRoute(ms, []string{own}), BestRoute(ms, others)
	if here.Site != own {
		return there != Route{} // none of them can reach its own
	}
	shorter, fairer := here.RoundTrip-there.RoundTrip, here.furthest-there.furthest
	return there != Route{} && (shorter > noise || shorter >= -noise && fairer > 2*noise)
}
