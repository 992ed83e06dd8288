package referee_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

// A server takes a version that names no tick rate for 120.
func TestARefereeOfAnotherTickRateIsAnError(t *testing.T) {
	tb := &table{T: t, network: netsim.NewNetwork(netsim.Link{}, 1)}
	machines := []sim.SeatSet{1, 2}
	ref, err := referee.New(referee.Config{Machines: machines, TickRate: 2 * rate, Transport: tb.network.Connect(netplay.Referee)})
	tb.must(err)
	m, err := netplay.NewMatch(raceGame, netplay.Config{Setup: sim.Setup{Seats: 2}, Machines: machines, Transport: tb.network.Connect(0), Refereed: true},
		netplay.Hooks[race, uint8, struct{}]{Input: func(sim.Seat, *race) uint8 { return 1 }})
	tb.must(err)
	for tick := time.Duration(0); tick < rate && err == nil; tick++ {
		tb.network.Advance(time.Second / rate)
		now := time.Unix(0, 0).Add(tick * time.Second / rate)
		ref.Update(now)
		err = m.Update(now)
	}
	if !errors.Is(err, netplay.ErrIncompatible) || !strings.Contains(err.Error(), "Options.Version") {
		t.Errorf("got %v", err)
	}
}
