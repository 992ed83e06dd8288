package referee_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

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
	if !errors.Is(err, netplay.ErrIncompatible) || !strings.Contains(err.Error(), "120 ticks a second") {
		t.Errorf("got %v", err)
	}
}

func TestTheTickRateIsThatOfTheLogOrElseOfTheFirstPlayer(t *testing.T) {
	for want, log := range map[uint8][][]byte{30: nil, rate: {logOf("0", "0")}} {
		tb := &table{T: t, network: netsim.NewNetwork(netsim.Link{}, 1)}
		ref, err := referee.New(referee.Config{Machines: []sim.SeatSet{1, 2}, Log: log, Transport: tb.network.Connect(netplay.Referee)})
		tb.must(err)
		var last netplay.Transport
		for i, id := range []netplay.PeerID{netplay.FirstSpectator, 0, 1} {
			last = tb.network.Connect(id)
			last.Send(netplay.Referee, netplay.Lossy, (&rulings.Submission{TickRate: uint8(20 + 10*i)}).Append(nil, 2))
			tb.network.Advance(time.Millisecond)
			ref.Update(time.Unix(0, 0))
		}
		tb.network.Advance(time.Millisecond)
		packet, _ := last.Receive()
		var ruling rulings.Ruling
		tb.must(ruling.Decode(packet.Data))
		if ruling.TickRate != want {
			t.Errorf("the referee counts %d ticks a second, want %d", ruling.TickRate, want)
		}
	}
}
