//go:build !js

package rtctest

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

type world struct{ Cells [1 << 17]uint64 }

// worldRules go wrong at frame 60 if faulty.
type worldRules struct{ faulty bool }

func (worldRules) Init(s *world, setup sim.Setup) {
	random := rng.New(setup.Seed)
	for i := range s.Cells {
		s.Cells[i] = random.Uint64()
	}
}

func (r worldRules) Step(s *world, t *sim.Tick[uint8, uint8]) {
	s.Cells[t.Frame%1000]++
	if r.faulty && t.Frame == 60 {
		s.Cells[99999]++
	}
}

func TestAMegabyteIsRepairedOverLossyWebRTC(t *testing.T) {
	network := NewRealTime(netplaytest.Scenario{Seed: 1, Link: netsim.Link{RTT: 100 * time.Millisecond, LossPercent: 4}})
	defer network.Close()
	var matches [2]*netplay.Match[world, uint8, uint8]
	var events []netplay.Event
	for id := range netplay.PeerID(2) {
		transport, err := network.Connect(id, 0)
		if err != nil {
			t.Fatal(err)
		}
		matches[id], err = netplay.NewMatch(sim.Game[world, uint8, uint8]{Name: "world", Rules: worldRules{faulty: id == 1}},
			netplay.Config{Setup: sim.Setup{Seats: 2}, Machines: []sim.SeatSet{1, 2}, Self: id, Transport: transport},
			netplay.Hooks[world, uint8, uint8]{
				Input: func(sim.Seat, *world) uint8 { return 0 },
				Event: func(e netplay.Event) {
					if e.Kind != netplay.Desynced { // the host's side of the same repair
						events = append(events, e)
					}
				},
			})
		if err != nil {
			t.Fatal(err)
		}
	}

	// The limit is 30 s of the match's own frames, which slow down with a busy
	// machine. A match that stands still ends with an event of its own.
	const fault, limit = 60, 30 * 120
	guest := matches[1]
	for guest.Stats().Checked <= fault {
		network.Advance(time.Second / 120)
		for _, match := range matches {
			if err := match.Update(time.Now()); err != nil {
				t.Fatal(err)
			}
		}
		if guest.Status().Frame > fault+limit || len(events) > guest.Stats().Resyncs {
			t.Fatalf("not repaired: %v, %+v", events, guest.Stats())
		}
	}
	t.Logf("repaired and checked again %.1f s after the fault", float64(guest.Status().Frame-fault)/120)
	if len(events) != 1 || events[0].Fields[0].Path != "State.Cells[99999]" || matches[0].Stats().BytesSent < 1<<20 {
		t.Errorf("%v; the host sent %d bytes", events, matches[0].Stats().BytesSent)
	}
}
