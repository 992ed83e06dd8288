package referee_test

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

func TestADelayedSpectatorSeesTheEndAtItsOwnPace(t *testing.T) {
	const delay, closeAt = 4 * rate, 6 * rate
	tb := &table{T: t, network: netsim.NewNetwork(netsim.Link{RTT: 20 * time.Millisecond}, 1)}
	machines := []sim.SeatSet{1, 2}
	ref, err := referee.New(referee.Config{Machines: machines, TickRate: rate, Transport: tb.network.Connect(netplay.Referee), WatchDelay: delay / rate * time.Second})
	tb.must(err)
	for _, id := range []netplay.PeerID{0, 1, netplay.FirstSpectator} {
		m, err := netplay.NewMatch(raceGame, netplay.Config{Setup: sim.Setup{Seats: 2}, Machines: machines, Self: id, Transport: tb.network.Connect(id), Refereed: true},
			netplay.Hooks[race, uint8, struct{}]{Input: func(sim.Seat, *race) uint8 { return 1 }})
		tb.must(err)
		tb.matches = append(tb.matches, m)
	}
	spectator, tick := tb.matches[2], 0
	for ; spectator.Status().Phase != netplay.Ended && tick < 3*closeAt; tick++ {
		tb.network.Advance(time.Second / rate)
		now := time.Unix(0, 0).Add(time.Duration(tick) * time.Second / rate)
		ref.Update(now)
		for _, m := range tb.matches {
			tb.must(m.Update(now))
		}
		// The last save comes a while after Close.
		if tick%12 == 11 {
			ref.Unsaved()
			ref.Saved()
		} else if tick == closeAt+3 {
			ref.Close()
		}
	}
	if seen := spectator.Status().Confirmed; seen != ref.Status().Confirmed || tick < closeAt+delay-rate/2 || tick > closeAt+delay+2*rate {
		t.Errorf("it ended at tick %d, having seen %d frames of %d", tick, seen, ref.Status().Confirmed)
	}
}
