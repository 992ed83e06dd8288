package rtc

import (
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/inbox"
)

// fakeConn gives a mesh a connection that has only an inbox.
func fakeConn(m *Mesh, id netplay.PeerID) *conn {
	l := newLink(m, Peer{ID: id})
	c := &conn{link: l}
	l.current.Store(c)
	m.links[id].Store(l)
	return c
}

func TestFloodStarvesNoOtherPeerOrLane(t *testing.T) {
	m := New(Config{Loopback: true})
	loud, quiet := fakeConn(m, 1), fakeConn(m, 2)
	for range 1000 {
		loud.arrived(netplay.Lossy, []byte("noise"))
	}
	loud.arrived(netplay.Reliable, []byte("control"))
	quiet.arrived(netplay.Lossy, []byte("input"))
	from := map[string]netplay.PeerID{}
	for range 3 {
		p, _ := m.Receive()
		from[string(p.Data)] = p.From
	}
	if from["control"] != 1 || from["input"] != 2 {
		t.Errorf("the first three packets were %v", from)
	}
}

func TestReliableLaneBreaksRatherThanSkips(t *testing.T) {
	m := New(Config{Loopback: true})
	c := fakeConn(m, 1)
	for range inbox.Size[netplay.Reliable]/netplay.MaxPacketSize + 1 {
		c.arrived(netplay.Reliable, make([]byte, netplay.MaxPacketSize))
	}
	c.arrived(netplay.Reliable, []byte("after the gap"))
	if err := c.broken.Load(); err == nil || *err != errFlooded {
		t.Fatal("the connection did not break")
	}
	for p, ok := m.Receive(); ok; p, ok = m.Receive() {
		if len(p.Data) != netplay.MaxPacketSize {
			t.Errorf("delivered %q", p.Data)
		}
	}
}

func TestReceivingAllocatesNothing(t *testing.T) {
	m := New(Config{Loopback: true})
	c, packet := fakeConn(m, 1), make([]byte, 40)
	if n := testing.AllocsPerRun(1000, func() { c.arrived(netplay.Lossy, packet); m.Receive() }); n != 0 {
		t.Errorf("%v allocations a packet", n)
	}
}
