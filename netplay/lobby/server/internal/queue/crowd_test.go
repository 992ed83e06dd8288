package queue

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/glicko"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/sim"
)

// crowd runs one queue on virtual time, with the steps that package dispatch takes.
type crowd struct {
	spec     wire.Spec
	now      time.Time
	searches []*room.Room
	opened   int
	matched  func(*room.Room)
}

func (c *crowd) seat(r *room.Room, g room.Guest, group room.Members) bool {
	if r == nil || rules.Join(r, Key(r), g, group, c.now) != nil {
		return false
	}
	if r.Open() == 0 {
		c.matched(r)
	}
	c.searches = slices.DeleteFunc(c.searches, func(r *room.Room) bool { return r.Open() == 0 || len(r.Members) == 0 })
	return true
}

func (c *crowd) enter(g room.Guest) {
	fresh, alone := NewSearch(wire.Hello{Queue: "q", Ranked: true, Spec: &c.spec}, c.now), room.Members{{Guest: g}}
	if !c.seat(rules.Best(c.searches, fresh, alone[0], c.now), g, alone) {
		c.opened++
		fresh.Code, c.searches = fmt.Sprint(c.opened), append(c.searches, fresh)
		c.seat(fresh, g, alone)
	}
}

func (c *crowd) sweep() {
	for _, r := range slices.Clone(c.searches) {
		for _, m := range slices.Clone(r.Members) {
			group, best := Group(r, m), rules.Best(c.searches, r, m, c.now)
			if best != nil && r.Withdraw(m, c.now) == nil && !c.seat(best, m.Guest, group) {
				c.enter(m.Guest)
			}
		}
	}
}

// run has guests come at their Since, which must be in order, and goes on for ten minutes after the last.
func (c *crowd) run(guests []room.Guest) {
	end := guests[len(guests)-1].Since.Add(10 * time.Minute)
	for second := start; second.Before(end); second = second.Add(time.Second) {
		for ; len(guests) > 0 && guests[0].Since.Before(second); guests = guests[1:] {
			c.now = guests[0].Since
			c.enter(guests[0])
		}
		c.now = second
		c.sweep()
	}
}

func numbered(n int, rating float64, since time.Time) room.Guest {
	id := fmt.Sprint(n)
	return room.Guest{Token: id, Process: id, Profile: id, Socket: room.Socket{Node: id}, Rating: glicko.Rating{Value: rating}, Since: since}
}

// The regions have one site each, and these round trips between them, in milliseconds.
var (
	regions = []string{"europe", "america", "asia"}
	shares  = []int{0, 0, 0, 0, 0, 1, 1, 1, 1, 2} // half, 40% and 10%
	between = [3][3]int{{0, 90, 230}, {90, 0, 160}, {230, 160, 0}}
)

type figures struct {
	waits, trips, gaps, asianWaits []int
	abroad                         int // matches between regions
}

func percentile(values []int, p int) int {
	slices.Sort(values)
	return values[(len(values)-1)*p/100]
}

func (f figures) String() string {
	return fmt.Sprintf("wait %d/%d/%d s, in Asia %d/%d s; round trip %d/%d/%d ms; between regions %d%%; rating gap %d/%d; unmatched %d",
		percentile(f.waits, 50), percentile(f.waits, 95), percentile(f.waits, 100), percentile(f.asianWaits, 50), percentile(f.asianWaits, 95),
		percentile(f.trips, 50), percentile(f.trips, 95), percentile(f.trips, 100), 100*f.abroad/len(f.trips),
		percentile(f.gaps, 50), percentile(f.gaps, 95), 10_000-len(f.waits))
}

// simulate has 10,000 players look for a duel over a span of time. If they do not measure, the queue goes by
// rating alone, and the referee is on the node nearest to the player who came last.
func simulate(span time.Duration, measure bool) (f figures) {
	random := rand.New(rand.NewPCG(1, 2))
	region, trips := map[string]int{}, map[string]wire.RoundTrips{}
	var guests []room.Guest
	for n, at := 0, start; n < 10_000; n++ {
		at = at.Add(time.Duration(random.ExpFloat64() * float64(span) / 10_000))
		g, home := numbered(n, 1500+200*random.NormFloat64(), at), shares[random.IntN(len(shares))]
		region[g.Token], trips[g.Token] = home, wire.RoundTrips{}
		line := 10 + int(20*random.ExpFloat64())
		for site, name := range regions {
			trips[g.Token][name] = line + between[home][site]
		}
		if measure {
			g.RoundTrips = maps.Clone(trips[g.Token])
		}
		guests = append(guests, g)
	}
	c := &crowd{spec: wire.Spec{Seats: 2, Players: 2}}
	c.matched = func(r *room.Room) {
		a, b := r.Members[0], r.Members[1]
		site := regions[region[b.Token]]
		if measure {
			site = BestRoute(r.Members, regions).Site
		}
		f.trips = append(f.trips, trips[a.Token][site]+trips[b.Token][site])
		f.gaps = append(f.gaps, int(max(a.Rating.Value-b.Rating.Value, b.Rating.Value-a.Rating.Value)))
		f.abroad += int(oneIf(region[a.Token] != region[b.Token]))
		for _, m := range r.Members {
			waited := int(c.now.Sub(m.Since).Round(time.Second).Seconds())
			f.waits = append(f.waits, waited)
			if regions[region[m.Token]] == "asia" {
				f.asianWaits = append(f.asianWaits, waited)
			}
		}
	}
	c.run(guests)
	return f
}

// With -v this prints the table of docs/matchmaking.md.
func TestTenThousandPlayersInThreeRegions(t *testing.T) {
	for _, span := range []time.Duration{time.Hour, 24 * time.Hour} {
		before, after := simulate(span, false), simulate(span, true)
		t.Logf("in %v, by rating alone: %v", span, before)
		t.Logf("in %v, with round trips: %v", span, after)
		switch {
		case after.abroad*2 > before.abroad || percentile(after.trips, 50)*3 > percentile(before.trips, 50)*2:
			t.Error("the matches are hardly nearer")
		case percentile(after.trips, 100) > 400:
			t.Error("a match is over the limit")
		case len(after.waits) < 9_990 || percentile(after.asianWaits, 95) > 150:
			t.Error("players starve")
		}
	}
}

func TestPartiesStayTogether(t *testing.T) {
	for _, spec := range []wire.Spec{{Seats: 4, Players: 4, Team: 0b0011}, {Seats: 6, Players: 6, Team: 0b000111}} {
		random := rand.New(rand.NewPCG(3, 4))
		var guests []room.Guest
		for at := start; len(guests) < 600; at = at.Add(time.Duration(random.IntN(4000)) * time.Millisecond) {
			party := wire.Party{Code: fmt.Sprint(len(guests)), Size: 1 + random.IntN(spec.Team.Len())}
			for range party.Size {
				g := numbered(len(guests), 1500+200*random.NormFloat64(), at.Add(time.Duration(random.IntN(20))*time.Second))
				if party.Size > 1 {
					g.Party = party
				}
				guests = append(guests, g)
			}
		}
		slices.SortStableFunc(guests, func(a, b room.Guest) int { return a.Since.Compare(b.Since) })
		c, matched := &crowd{spec: spec}, 0
		c.matched = func(r *room.Room) {
			matched += len(r.Members)
			for _, m := range r.Members {
				_ = r.Handle(m, wire.Message{Type: wire.TypeReady, Ready: &wire.Ready{On: true, Epoch: r.ReadyEpoch}}, c.now)
			}
			for _, m := range r.Members {
				var seats sim.SeatSet
				for friend := range r.Members.Of(m.Party) {
					seats |= friend.Seats
				}
				if r.Match == nil || seats.Len() != m.Party.Size || seats&spec.Team != 0 && seats&^spec.Team != 0 {
					t.Fatalf("party %v is split in %s", m.Party, r.Encode())
				}
			}
		}
		c.run(guests)
		t.Log(matched, "of", len(guests))
		if matched < len(guests)*9/10 {
			t.Errorf("%d of %d players got a match of %d", matched, len(guests), spec.Players)
		}
	}
}

func TestAPartyMustFitATeam(t *testing.T) {
	for _, c := range []struct {
		team   sim.SeatSet
		ranked bool
		size   int
		want   error
	}{{0b0011, true, 2, nil}, {0b0011, false, 3, wire.BadParty}, {0b0001, true, 3, nil}, {0, false, 4, nil}, {0, false, 5, wire.BadParty}, {0, true, 2, wire.BadParty}, {0, true, 0, nil}} {
		fresh := NewSearch(wire.Hello{Ranked: c.ranked, Spec: &wire.Spec{Seats: 4, Players: 4, Team: c.team}}, start)
		if got := CheckParty(fresh, wire.Party{Code: "x", Size: c.size}); got != c.want {
			t.Errorf("%+v gave %v", c, got)
		}
	}
}
