//go:build !js

package rtctest_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
)

// These tests pin SCTP's settings by counting datagrams.

// With maxRetransmits 0, pion gives a packet up as it sends it, and answers each
// acknowledgement with a FORWARD-TSN, which is acknowledged in its turn.
func TestALossyPacketCostsADatagramAndHalfAnAcknowledgement(t *testing.T) {
	var datagrams atomic.Int32
	n := newNetwork(t, func(_, _ netplay.PeerID, _ int) (time.Duration, bool) {
		datagrams.Add(1)
		return 50 * time.Millisecond, false
	})
	a, b := n.join(0, 0), n.join(1, 0)

	const packets = 240
	before, sent := datagrams.Load(), 0
	n.tick(func() bool {
		a.Send(1, netplay.Lossy, make([]byte, 14))
		sent++
		return sent == packets
	})
	for range packets {
		n.receive(b)
	}
	if cost := float64(datagrams.Load()-before) / packets; cost > 2 {
		t.Errorf("a packet cost %.2f datagrams, both ways together", cost)
	}
}

// With maxRetransmits 0, a FORWARD-TSN that overtakes a packet cancels it.
func TestReorderedLossyPacketsArrive(t *testing.T) {
	var turn time.Duration
	n := newNetwork(t, func(_, _ netplay.PeerID, _ int) (time.Duration, bool) {
		turn++
		return (50 + turn*17%31) * time.Millisecond, false
	})
	a, b := n.join(0, 0), n.join(1, 0)

	const packets = 120
	var sent, arrived, newest, overtaken byte
	n.tick(func() bool {
		sent++
		a.Send(1, netplay.Lossy, []byte{sent})
		return sent == packets
	})
	a.Send(1, netplay.Reliable, []byte{0})
	for number := n.receive(b).Data[0]; number != 0; number = n.receive(b).Data[0] {
		arrived++
		if number < newest {
			overtaken++
		}
		newest = max(newest, number)
	}
	// The end mark may overtake the last few.
	if arrived < packets-10 || overtaken == 0 {
		t.Errorf("%d of %d packets arrived, %d of them out of order", arrived, packets, overtaken)
	}
}

// Nothing is acknowledged in a blackout, and no packet is sent until the last is
// on the wire. So a congestion window, a backlog rule or a wait for more to send
// would hold one of them for good.
func TestEachPacketLeavesByItselfInABlackout(t *testing.T) {
	var dark atomic.Bool
	var awaited atomic.Int32 // a packet's size
	left := make(chan struct{}, 1)
	n := newNetwork(t, func(from, _ netplay.PeerID, size int) (time.Duration, bool) {
		// DTLS and SCTP add 57 or 61 bytes, and the packets' sizes are 8 apart.
		if want := awaited.Load(); from == 0 && want > 0 && (size == int(want)+57 || size == int(want)+61) && awaited.CompareAndSwap(want, 0) {
			left <- struct{}{}
		}
		return 0, dark.Load()
	})
	a, b := n.join(0, 0), n.join(1, 0)

	dark.Store(true)
	n.tick(func() bool { return !a.Alive(1) && !b.Alive(0) })
	if !a.Up(1) || !b.Up(0) {
		t.Error("a silent link was given up")
	}
	for size := int32(200); size < 700; size += 8 { // 28 KB in all
		awaited.Store(size)
		a.Send(1, netplay.Lossy, make([]byte, size))
		select {
		case <-left:
		case <-n.ctx.Done():
			t.Fatalf("the packet of %d bytes was held back", size)
		}
	}

	dark.Store(false)
	n.tick(func() bool {
		a.Send(1, netplay.Lossy, []byte("fresh"))
		p, _ := b.Receive()
		return string(p.Data) == "fresh"
	})
}

// With pion's own timer, which starts at 1 s and doubles, the eighth try would
// come after two minutes.
func TestAReliablePacketIsRetriedSteadilyInABlackout(t *testing.T) {
	const size, enough = 1000, 8
	var dark atomic.Bool
	var tries atomic.Int32
	n := newNetwork(t, func(_, _ netplay.PeerID, datagram int) (time.Duration, bool) {
		if dark.Load() && datagram > size {
			tries.Add(1)
		}
		return 0, dark.Load()
	})
	a, _ := n.join(0, 0), n.join(1, 0)

	dark.Store(true)
	a.Send(1, netplay.Reliable, make([]byte, size))
	n.tick(func() bool { return tries.Load() >= enough })
}
