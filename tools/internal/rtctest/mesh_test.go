//go:build !js

package rtctest_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/tools/internal/rtctest"
)

type testNetwork struct {
	*rtctest.Network
	t   *testing.T
	ctx context.Context
}

func newNetwork(t *testing.T, fate rtctest.Fate) testNetwork {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
	t.Cleanup(cancel)
	n := testNetwork{rtctest.New(fate), t, ctx}
	t.Cleanup(n.Close)
	return n
}

func (n testNetwork) join(id netplay.PeerID, attempt uint16) *rtc.Mesh {
	n.t.Helper()
	m, err := n.Join(id, attempt)
	if err == nil {
		err = n.Wait(n.ctx)
	}
	if err != nil {
		n.t.Fatal(err)
	}
	return m
}

// receive waits on Wake alone, so every test also proves that arrivals wake.
func (n testNetwork) receive(m *rtc.Mesh) netplay.Packet {
	n.t.Helper()
	for {
		if p, ok := m.Receive(); ok {
			return p
		}
		select {
		case <-m.Wake():
		case <-n.ctx.Done():
			n.t.Fatal("no packet came")
		}
	}
}

// tick calls step 120 times a second until it returns true.
func (n testNetwork) tick(step func() bool) {
	n.t.Helper()
	ticker := time.NewTicker(time.Second / 120)
	defer ticker.Stop()
	for !step() {
		select {
		case <-ticker.C:
		case <-n.ctx.Done():
			n.t.Fatal("timed out")
		}
	}
}

func TestFullMeshOnBothLanes(t *testing.T) {
	n := newNetwork(t, nil)
	meshes := []*rtc.Mesh{n.join(0, 0), n.join(1, 0), n.join(2, 0), n.join(3, 0)}
	for from, m := range meshes {
		for to := range netplay.PeerID(255) {
			m.Send(to, netplay.Lossy, []byte{byte(from), byte(to), 0})
			m.Send(to, netplay.Reliable, []byte{byte(from), byte(to), 1})
		}
	}
	for to, m := range meshes {
		for seen := map[string]bool{}; len(seen) < 6; {
			p := n.receive(m)
			if p.Data[0] != byte(p.From) || p.Data[1] != byte(to) {
				t.Fatalf("peer %d got %v from %d", to, p.Data, p.From)
			}
			seen[string(p.Data)] = true
		}
	}
}

func TestKilledPeerReturnsUnderItsID(t *testing.T) {
	n := newNetwork(t, nil)
	meshes := []*rtc.Mesh{n.join(0, 0), n.join(1, 0)}
	for _, id := range []netplay.PeerID{0, 1} { // the one that answers, then the one that dials
		other := meshes[1-id]
		meshes[id].Send(1-id, netplay.Reliable, []byte("old"))
		n.Kill(id)
		meshes[id] = n.join(id, 1)
		meshes[id].Send(1-id, netplay.Reliable, []byte("new"))
		if p := n.receive(other); string(p.Data) != "new" {
			t.Errorf("received %q from peer %d", p.Data, id)
		}
	}
}

func TestMegabyteAtFourPercentLoss(t *testing.T) {
	var lossy atomic.Bool
	var dropped atomic.Int32
	dice := rand.New(rand.NewPCG(1, 2))
	n := newNetwork(t, func(_, _ netplay.PeerID, _ int) (time.Duration, bool) {
		drop := lossy.Load() && dice.Float64() < 0.04
		if drop {
			dropped.Add(1)
		}
		return 50 * time.Millisecond, drop
	})
	a, b := n.join(0, 0), n.join(1, 0)
	lossy.Store(true)

	state := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(state)
	began := time.Now()
	var got []byte
	for sent := 0; len(got) < len(state); got = append(got, n.receive(b).Data...) {
		for ; sent < min(len(state), len(got)+128<<10); sent += netplay.MaxPacketSize {
			a.Send(1, netplay.Reliable, state[sent:sent+netplay.MaxPacketSize])
		}
	}
	t.Logf("took %v with %d datagrams lost", time.Since(began), dropped.Load())
	if !bytes.Equal(got, state) || dropped.Load() < 20 {
		t.Error("the state arrived changed, or too little was lost to prove anything")
	}
}
