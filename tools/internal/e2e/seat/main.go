//go:build js

// Seat plays one side of the standard workload in a browser. The page's server
// gives it its orders over a WebSocket, carries its signals and takes its trace.
package main

import (
	"context"
	"syscall/js"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/bench"
)

func main() {
	ctx := context.Background()
	socket, _, err := websocket.Dial(ctx, "ws://"+js.Global().Get("location").Get("host").String()+"/socket", nil)
	must(err)
	var orders struct {
		ID     netplay.PeerID
		Frames sim.Frame
	}
	must(wsjson.Read(ctx, socket, &orders))
	in := make(chan rtc.Signal)
	go func() {
		for s := (rtc.Signal{}); wsjson.Read(ctx, socket, &s) == nil; {
			in <- s
		}
	}()
	trace, err := bench.Play(ctx, orders.ID, orders.Frames, in, func(s rtc.Signal) { must(wsjson.Write(ctx, socket, s)) })
	must(err)
	must(wsjson.Write(ctx, socket, trace))
	select {}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
