//go:build !js

package lobby_test

import (
	"context"
	"fmt"
	"log"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
)

func Example() {
	srv, err := server.Listen(server.Config{Loopback: true})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()
	ctx := context.Background()

	// On one machine:
	ada, err := lobby.Create(ctx, lobby.Options{Server: srv.URL(), Game: "pong", Name: "Ada"}, lobby.RoomSpec{Seats: 2})
	if err != nil {
		log.Fatal(err)
	}
	defer ada.Leave()

	// On another, with the link that Ada sent:
	bo, err := lobby.Join(ctx, lobby.Options{Game: "pong", Name: "Bo"}, ada.Invitation())
	if err != nil {
		log.Fatal(err)
	}
	defer bo.Leave()

	for _, room := range []*lobby.Room{ada, bo} {
		cfg, err := room.Wait(ctx) // cfg is all that netplay needs
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(room.Roster().Self.Name, "plays", cfg.Machines[cfg.Self], "linked:", cfg.Transport.Up(1-cfg.Self))
	}
	// Output:
	// Ada plays [0] linked: true
	// Bo plays [1] linked: true
}

func ExampleParseInvitation() {
	fmt.Println(lobby.ParseInvitation("https://example.com/play/?room=k7pm"))
	// Output: https://example.com/play K7PM <nil>
}
