package lan_test

import (
	"context"
	"log"
	"time"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/lan"
)

// This joins the first room that answers.
func ExampleFind() {
	finder, err := lan.Find("pong")
	if err != nil {
		log.Fatal(err)
	}
	defer finder.Close()
	for range time.Tick(100 * time.Millisecond) {
		if rooms := finder.Rooms(); len(rooms) > 0 {
			room, err := lobby.Join(context.Background(), lobby.Options{Game: "pong"}, rooms[0].Invitation())
			if err != nil {
				log.Fatal(err)
			}
			defer room.Leave()
			break
		}
	}
}
