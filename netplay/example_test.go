package netplay_test

import (
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Rope is the state of a tug of war, and Tug its rules.
type (
	Rope struct{ Knot int32 }
	Tug  struct{}
)

func (Tug) Init(*Rope, sim.Setup) {}

func (Tug) Step(s *Rope, t *sim.Tick[int8, struct{}]) {
	s.Knot += int32(t.Inputs[0]) - int32(t.Inputs[1])
}

// Two machines play over a simulated link. Online, package lobby gives the
// Config, and the time is time.Now.
func Example() {
	game := sim.Game[Rope, int8, struct{}]{Name: "tug", Rules: Tug{}}
	network := netsim.NewNetwork(netsim.Link{RTT: 100 * time.Millisecond, LossPercent: 10}, 1)

	var matches []*netplay.Match[Rope, int8, struct{}]
	for id, pull := range []int8{3, 2} {
		match, err := netplay.NewMatch(game, netplay.Config{
			Setup:     sim.Setup{Seed: 1, Seats: 2},
			Machines:  []sim.SeatSet{sim.SeatsOf(0), sim.SeatsOf(1)},
			Self:      netplay.PeerID(id),
			Transport: network.Connect(netplay.PeerID(id)),
		}, netplay.Hooks[Rope, int8, struct{}]{
			Input: func(sim.Seat, *Rope) int8 { return pull },
			Confirm: func(c rollback.Confirmation[Rope, int8]) {
				if c.Frame == 120 {
					fmt.Println("after a second the knot is at", c.State.Knot)
				}
			},
		})
		if err != nil {
			log.Fatal(err)
		}
		matches = append(matches, match)
	}

	const frame = time.Second / 60
	for now := time.Unix(0, 0); now.Unix() < 2; now = now.Add(frame) {
		network.Advance(frame)
		for _, match := range matches {
			if err := match.Update(now); err != nil {
				log.Fatal(err)
			}
		}
	}
	// Output:
	// after a second the knot is at 120
	// after a second the knot is at 120
}
