package inbox

import (
	"encoding/binary"
	"testing"

	"github.com/retick/retick/netplay"
)

func TestFullLossyLaneKeepsTheNewest(t *testing.T) {
	var b Inbox
	const sent = 100_000
	packet := make([]byte, 90)
	for i := range uint32(sent) {
		binary.LittleEndian.PutUint32(packet, i)
		b.Push(netplay.Lossy, packet)
	}
	if size := b.lanes[netplay.Lossy].Cap(); size > 4*Size[netplay.Lossy] {
		t.Errorf("the lane grew to %d bytes", size)
	}
	for want := sent - Size[netplay.Lossy]/100; want < sent; want++ {
		if p, ok := b.Pop(packet, 0); !ok || int(binary.LittleEndian.Uint32(p.Data)) != want {
			t.Fatalf("got %v, want packet %d", p.Data, want)
		}
	}
}
