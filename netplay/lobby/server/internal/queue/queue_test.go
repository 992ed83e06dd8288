package queue

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/glicko"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

var rules = Rules{MaxRoundTrip: 400 * time.Millisecond}

func join(r *room.Room, key string, g room.Guest, now time.Time) error {
	return rules.Join(r, key, g, room.Members{{Guest: g}}, now)
}

func guest(rating float64, since time.Time) room.Guest {
	return room.Guest{Token: rand.Text(), Process: rand.Text(), Profile: rand.Text(), Rating: glicko.Rating{Value: rating}, Since: since}
}

func search(code string, seats int, ratings ...float64) *room.Room {
	r := NewSearch(wire.Hello{Queue: "q", Ranked: true, Spec: &wire.Spec{Seats: seats, Players: seats}}, start)
	r.Code = code
	for _, rating := range ratings {
		r.AddSearcher(guest(rating, start), start)
	}
	return r
}

func TestTheRangeWidensForBothSides(t *testing.T) {
	r, later := search("A", 2, 1500), start.Add(4*time.Second)
	want := func(want, got error) {
		t.Helper()
		if got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	want(wire.Full, join(r, Key(r), guest(1700, start.Add(-time.Hour)), start))
	want(wire.Full, join(r, Key(r), guest(1700, start.Add(time.Second)), later))
	twin := guest(1500, start)
	twin.Profile = r.Members[0].Profile
	want(wire.Full, join(r, Key(r), twin, later))
	if !Waiting([]*room.Room{r}, twin) || Waiting([]*room.Room{r}, r.Members[0].Guest) {
		t.Error("only another process of the profile counts as waiting already")
	}
	want(wire.NoRoom, r.Join(guest(1500, start), 1, later))
	want(wire.Full, join(r, Key(search("B", 3)), guest(1500, start), later))
	want(nil, join(r, Key(r), guest(1700, start), later))
}

func TestPlayersMoveToTheFullestSearchAndNeverTradePlaces(t *testing.T) {
	a, b, near, far := search("A", 4, 1500), search("B", 4, 1500), search("C", 4, 1510, 1520), search("D", 4, 1550, 1560)
	best := func(own *room.Room, others ...*room.Room) *room.Room {
		return rules.Best(append(others, own), own, own.Members[0], start)
	}
	if best(a, b) != b || best(b, a) != nil {
		t.Error("of two equal searches, exactly one must move")
	}
	if best(a, b, far, near) != near || best(a, b, far) != far || best(near, a) != nil {
		t.Error("the fullest must come first, and then the closest")
	}
}

// at returns a search whose one player has so many milliseconds to the sites "eu" and "us".
func at(code string, eu, us int) *room.Room {
	r := search(code, 2, 1500)
	r.Members[0].RoundTrips = wire.RoundTrips{"eu": eu, "us": us}
	return r
}

func TestNearOpponentsComeFirstAndFarOnesOnlyInTime(t *testing.T) {
	own, paris, rural, boston, perth := at("A", 10, 100), at("B", 15, 95), at("C", 60, 150), at("D", 100, 10), at("E", 395, 400)
	best := func(waited time.Duration, others ...*room.Room) *room.Room {
		return rules.Best(others, own, own.Members[0], start.Add(waited))
	}
	if best(0, boston, rural, paris) != paris || best(time.Hour, boston, rural, paris) != paris {
		t.Error("the nearest must come first")
	}
	if best(0, boston, rural) != rural {
		t.Error("a slow line is no detour, so there is nothing to wait for")
	}
	if best(34*time.Second, boston) != nil || best(35*time.Second, boston) != boston {
		t.Error("a detour of 90 ms must take 35 s")
	}
	if best(time.Hour, perth) != nil {
		t.Error("405 ms is over the limit")
	}
	rural.Search.Front = true
	if best(0, paris, rural) != rural {
		t.Error("a search that has lost its match must be at the front")
	}
}

func TestTheRefereeGoesWhereTheRoundTripIsShortestAndFairest(t *testing.T) {
	pair := room.Members{
		{Guest: room.Guest{RoundTrips: wire.RoundTrips{"eu": 10, "us": 90, "mid": 50, "asia": 200}}},
		{Guest: room.Guest{RoundTrips: wire.RoundTrips{"eu": 90, "us": 12, "mid": 50}}},
	}
	for want, sites := range map[Route][]string{
		{"mid", 100, 78, 50}: nil, {"eu", 100, 78, 90}: {"us", "eu"}, {"asia", 362, 340, 200}: {"asia"}, {}: {"mars"},
	} {
		if got := BestRoute(pair, sites); got != want {
			t.Errorf("among %q got %+v, want %+v", sites, got, want)
		}
	}
}

func TestAMatchMovesOnlyToASiteThatIsClearlyBetter(t *testing.T) {
	for _, c := range []struct {
		a, b [2]int // from here, and from there
		want bool
	}{{[2]int{20, 16}, [2]int{20, 16}, false}, {[2]int{20, 14}, [2]int{20, 14}, true}, {[2]int{10, 50}, [2]int{90, 52}, true}, {[2]int{10, 60}, [2]int{90, 60}, false}} {
		pair := room.Members{at("A", c.a[0], c.a[1]).Members[0], at("B", c.b[0], c.b[1]).Members[0]}
		if Nearer(pair, "eu", []string{"us"}) != c.want || Nearer(pair, "eu", []string{"mars"}) {
			t.Errorf("%+v", c)
		}
	}
}

func TestTheCensusCountsEachRevision(t *testing.T) {
	queues := map[string][]*room.Room{}
	for _, version := range []string{"9-a", "10-a", "10-a", "10-a", "10-b", "11-a", "11-b"} {
		r := at("A", 201, 500)
		r.Version = version
		queues[Key(r)] = append(queues[Key(r)], r)
	}
	own := at("A", 201, 500)
	own.Version = "10-a"
	if got := Count(queues).For(Key(own), own, own.Members[0], rules); got != (wire.Census{Others: 2, Newer: 2, Older: 1, TooFar: true}) {
		t.Errorf("got %+v", got)
	}
}
