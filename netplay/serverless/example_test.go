package serverless_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/datagram"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/serverless"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

// adding is a game whose state is the sum of all inputs.
type adding struct{}

func (adding) Init(*uint32, sim.Setup) {}

func (adding) Step(sum *uint32, t *sim.Tick[uint8, struct{}]) {
	*sum += uint32(t.Inputs[0] + t.Inputs[1])
}

func Example() {
	// Any transport will do. These two are in one process.
	var ends [2]*datagram.Transport
	linked := make(chan struct{})
	for self := range netplay.PeerID(2) {
		ends[self], _ = datagram.New(self, 2, func(to netplay.PeerID, data []byte) {
			go func(data []byte) { <-linked; ends[to].Deliver(self, data) }(bytes.Clone(data))
		})
	}
	close(linked)

	play := func(self netplay.PeerID, name string) *session.Session[uint32, uint8, struct{}] {
		finder := serverless.Finder(func(context.Context, session.Request) (serverless.Links, error) {
			return serverless.Links{Transport: ends[self], Self: self, Machines: 2, Wake: ends[self].Wake(), Close: ends[self].Close}, nil
		})
		return session.Online(context.Background(), session.Config[uint32, uint8, struct{}]{
			Game:      sim.Game[uint32, uint8, struct{}]{Name: "adding", Rules: adding{}},
			Hooks:     netplay.Hooks[uint32, uint8, struct{}]{Input: func(sim.Seat, *uint32) uint8 { return 1 }},
			Ephemeral: true, Log: slog.New(slog.DiscardHandler),
		}, session.Launch{Finder: finder, Name: name}, lobby.RoomSpec{Seats: 2})
	}
	ann, bo := play(0, "Ann"), play(1, "Bo")
	for view := range ann.Updates() {
		bo.Update()
		if view.Status.Confirmed > 10 {
			fmt.Println("Ann plays", view.Roster.Members[1].Name)
			bo.Leave()
			break
		}
	}
	// Output: Ann plays Bo
}
