package replay_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

type counting struct{}

func (counting) Init(*int32, sim.Setup)                      {}
func (counting) Step(n *int32, t *sim.Tick[uint8, struct{}]) { *n += int32(t.Inputs[0]) }

func Example() {
	game := sim.Game[int32, uint8, struct{}]{Name: "counting", Rules: counting{}}

	// A match makes these calls itself, given the recorder as netplay.Config.Record.
	var file bytes.Buffer
	recorder := replay.NewRecorder(&file)
	header, _ := replay.HeaderOf(game, sim.Setup{Seats: 1})
	recorder.Begin(header)
	for range 600 {
		recorder.Step([]byte{2}, 0)
	}
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := replay.Read(&file)
	if err != nil {
		log.Fatal(err)
	}
	player, err := replay.Open(context.Background(), game, r)
	if err != nil {
		log.Fatal(err)
	}
	player.Seek(250)
	fmt.Println(r.Spans, *player.State())
	// Output: [{0 600}] 500
}
