//go:build !js

package server_test

import (
	"context"
	"fmt"
	"log"
	"net/http"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/sim"
)

func Example() {
	// To host on a network, use Config{Addr: ":8080"}.
	srv, err := server.Listen(server.Config{Loopback: true})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()

	response, err := http.Get(srv.URL() + "/healthz")
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status)
	// Output: 200 OK
}

// In a tug of war, whoever first pulls the knot 100 steps their way has won.
type tug struct{}

func (tug) Init(*int32, sim.Setup) {}

func (tug) Step(knot *int32, t *sim.Tick[uint8, struct{}]) {
	*knot += int32(t.Inputs[0]&1) - int32(t.Inputs[1]&1)
}

func ExampleRanked() {
	game := sim.Game[int32, uint8, struct{}]{Name: "tug", Rules: tug{}}
	game.Result = func(knot *int32) (winners sim.SeatSet, over bool) {
		switch {
		case *knot > 50:
			winners = sim.SeatsOf(0)
		case *knot < -50:
			winners = sim.SeatsOf(1)
		}
		return winners, max(*knot, -*knot) >= 100
	}
	// Add a Store, from package store, for ratings that outlast the process.
	srv, err := server.Listen(server.Config{
		Loopback: true,
		Games:    []server.Game{server.Ranked(game, server.Ladder{Name: "1v1", Seats: 2})},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()

	// A player's side:
	opts := lobby.Options{Server: srv.URL(), Game: game.Name, Version: game.Version(), Profile: lobby.NewProfile()}
	room, err := lobby.Find(context.Background(), opts, lobby.Queue{Name: "1v1", Ranked: true}, lobby.RoomSpec{})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Leave()
	fmt.Println(room.Roster().Searching, room.Roster().Self.Rating)
	// Output: true 1500
}
