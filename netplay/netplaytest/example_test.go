package netplaytest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim"
)

// In a tug of war, each seat pulls the rope its way.
type (
	rope    struct{ Middle int32 }
	pulling bool
	tug     struct{}
)

func (tug) Init(*rope, sim.Setup) {}

func (tug) Step(s *rope, t *sim.Tick[pulling, struct{}]) {
	for seat, pulls := range t.Inputs {
		if pulls {
			s.Middle += int32(seat%2*2 - 1)
		}
	}
}

var tugOfWar = sim.Game[rope, pulling, struct{}]{Name: "tug", Rules: tug{}}

// This is all that a game's own test needs.
func TestTugOfWar(t *testing.T) {
	netplaytest.Test(t, tugOfWar, sim.Setup{Seats: 2})
}

// Run plays one scenario: here seat 1 crashes, and is back 3 s later.
func Example() {
	result, err := netplaytest.Run(tugOfWar, netplaytest.Config[rope, pulling, struct{}]{
		Setup: sim.Setup{Seats: 3},
		Scenario: netplaytest.Scenario{
			Ticks:  1200,
			Link:   netsim.Link{RTT: 100 * time.Millisecond, LossPercent: 5},
			Faults: []netplaytest.Fault{{Kind: netplaytest.Drop, Seats: []sim.Seat{1}, Tick: 300, Ticks: 360}},
		},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println("rejoins:", result.Peers[1].Stats.Rejoins, "same hash:", result.Peers[0].Hash == result.Peers[1].Hash)
	// Output: rejoins: 1 same hash: true
}
