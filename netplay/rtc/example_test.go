//go:build !js

package rtc_test

import (
	"fmt"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/rtc"
)

func Example() {
	// Signals travel by any means. Here it is a channel.
	signals := make(chan rtc.Signal, 100)
	send := func(s rtc.Signal) { signals <- s }

	a := rtc.New(rtc.Config{Self: rtc.Peer{ID: 0}, Signal: send, Loopback: true})
	defer a.Close()
	b := rtc.New(rtc.Config{Self: rtc.Peer{ID: 1}, Signal: send, Loopback: true})
	defer b.Close()
	a.Link(rtc.Peer{ID: 1})
	b.Link(rtc.Peer{ID: 0})

	for {
		select {
		case s := <-signals:
			[]*rtc.Mesh{a, b}[s.To.ID].Deliver(s)
		case <-a.Wake():
			a.Send(1, netplay.Reliable, []byte("hello"))
		case <-b.Wake():
			if p, ok := b.Receive(); ok {
				fmt.Printf("%s from peer %d\n", p.Data, p.From)
				return
			}
		}
	}
	// Output: hello from peer 0
}
