//go:build !js

package rtctest_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/netplay/rtc/rtctest"
)

func Example() {
	network := rtctest.New(func(from, to netplay.PeerID, size int) (delay time.Duration, drop bool) {
		return 10 * time.Millisecond, rand.Float64() < 0.04
	})
	defer network.Close()

	var meshes [2]*rtc.Mesh
	for id := range meshes {
		var err error
		if meshes[id], err = network.Join(netplay.PeerID(id), 0); err != nil {
			log.Fatal(err)
		}
	}
	if err := network.Wait(context.Background()); err != nil {
		log.Fatal(err)
	}

	meshes[0].Send(1, netplay.Reliable, []byte("through the loss"))
	for range meshes[1].Wake() {
		if p, ok := meshes[1].Receive(); ok {
			fmt.Println(string(p.Data))
			break
		}
	}
	// Output: through the loss
}
