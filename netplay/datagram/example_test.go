package datagram_test

import (
	"bytes"
	"fmt"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/datagram"
)

func Example() {
	// Datagrams travel by any means. Here it is a channel to each machine, which loses them when it is full.
	wires := [2]chan []byte{make(chan []byte, 64), make(chan []byte, 64)}
	send := func(to netplay.PeerID, data []byte) {
		select {
		case wires[to] <- bytes.Clone(data):
		default:
		}
	}
	a, _ := datagram.New(0, 2, send)
	defer a.Close()
	b, _ := datagram.New(1, 2, send)
	defer b.Close()

	for {
		select {
		case data := <-wires[0]:
			a.Deliver(1, data)
		case data := <-wires[1]:
			b.Deliver(0, data)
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
