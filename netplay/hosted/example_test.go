package hosted_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/internal/toyworld"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
)

// A hero comes with 3 gold, digs until it has 10, and is saved by its own player.
func Example() {
	game, network := toyworld.Game, netsim.NewNetwork(netsim.Link{}, 1)
	host, _ := hosted.NewHost(game, nil, rng.New(1), network.Connect(world.ServerPeer))

	disk := []byte("3")
	guest, _ := hosted.NewGuest(network.Connect(world.ClientPeer), 1, hosted.Entry{Game: game.Name, Version: game.Version(), Saved: disk})
	client, _ := world.NewClient(game, guest, func() toyworld.Input { return toyworld.Input{Gold: 10} })

	for now := time.Unix(0, 0); now.Unix() < 2; now = now.Add(10 * time.Millisecond) {
		host.Update(now)
		if client.Update(now) != nil || guest.Update(now) != nil {
			return
		}
		if save, ok := guest.TakeSave(); ok {
			disk = save.Data
			guest.Stored(save)
		}
	}
	fmt.Println(string(disk))
	// Output: 10
}
