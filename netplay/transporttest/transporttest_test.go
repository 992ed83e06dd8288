package transporttest

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
)

// faulty is a simulated transport, any of whose methods a test may replace.
type faulty struct {
	inner     netplay.Transport
	others    []*faulty
	restarted bool
	wake      chan struct{}

	send    func(to netplay.PeerID, lane netplay.Lane, data []byte)
	receive func() (netplay.Packet, bool)
	up      func(netplay.PeerID) bool
}

func (f *faulty) Receive() (netplay.Packet, bool) { return f.receive() }
func (f *faulty) Up(id netplay.PeerID) bool       { return f.up(id) }

func (f *faulty) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	f.send(to, lane, data)
	if int(to) < len(f.others) && len(f.others[to].wake) == 0 && f.others[to].wake != nil {
		f.others[to].wake <- struct{}{}
	}
}

// alter changes each packet that is received.
func (f *faulty) alter(change func(*netplay.Packet)) {
	f.receive = func() (netplay.Packet, bool) {
		p, ok := f.inner.Receive()
		if ok {
			change(&p)
		}
		return p, ok
	}
}

// filter sends each packet so many times as copies says, given how many were sent before.
func (f *faulty) filter(copies func(n int, lane netplay.Lane, data []byte) int) {
	n := 0
	f.send = func(to netplay.PeerID, lane netplay.Lane, data []byte) {
		for range copies(n, lane, data) {
			f.inner.Send(to, lane, data)
		}
		n++
	}
}

func times(n int, when bool) int {
	if when {
		return n
	}
	return 1
}

func planted(plant func(*faulty)) Network {
	simulated, machines := netsim.NewNetwork(netsim.Link{RTT: 20 * time.Millisecond}, 1), make([]*faulty, 3)
	connect := func(id netplay.PeerID) netplay.Transport {
		inner := simulated.Connect(id)
		machines[id] = &faulty{inner, machines, machines[id] != nil, make(chan struct{}, 1), inner.Send, inner.Receive, inner.Up}
		plant(machines[id])
		return machines[id]
	}
	network := Network{Advance: simulated.Advance, Restart: connect}
	for id := range netplay.PeerID(len(machines)) {
		network.Transports, network.Wakes = append(network.Transports, connect(id)), append(network.Wakes, machines[id].wake)
	}
	return network
}

var faults = []struct {
	check, want string
	plant       func(*faulty)
}{
	{"addresses", "does not have Up(2)", func(f *faulty) { f.up = func(id netplay.PeerID) bool { return id < 2 } }},
	{"addresses", "came with From 0", func(f *faulty) { f.alter(func(p *netplay.Packet) { p.From = 0 }) }},
	{"addresses", "came with Lane 0", func(f *faulty) { f.alter(func(p *netplay.Packet) { p.Lane = netplay.Lossy }) }},
	{"addresses", "came to machine 1", func(f *faulty) {
		f.send = func(to netplay.PeerID, lane netplay.Lane, data []byte) { f.inner.Send(min(to, 1), lane, data) }
	}},
	{"sizes", "1400 bytes that were never sent", func(f *faulty) { f.alter(func(p *netplay.Packet) { p.Data = p.Data[:min(len(p.Data), 1400)] }) }},
	{"sizes", "a lossy packet of 16384 bytes from machine 0 to 1 has not arrived", func(f *faulty) {
		f.filter(func(_ int, _ netplay.Lane, data []byte) int { return times(0, len(data) > 16000) })
	}},
	{"send copies", "used again after Send", func(f *faulty) {
		var queued []func()
		f.send = func(to netplay.PeerID, lane netplay.Lane, data []byte) {
			queued = append(queued, func() { f.inner.Send(to, lane, data) })
		}
		f.receive = func() (netplay.Packet, bool) {
			for ; len(queued) > 0; queued = queued[1:] {
				queued[0]()
			}
			return f.inner.Receive()
		}
	}},
	{"data lasts", "Data changed", func(f *faulty) {
		var shared []byte
		f.alter(func(p *netplay.Packet) { shared = bytes.Clone(p.Data); p.Data = shared })
		f.filter(func(_ int, _ netplay.Lane, data []byte) int { copy(shared, data); return 1 })
	}},
	{"data lasts", "no reliable packet", func(f *faulty) { f.filter(func(int, netplay.Lane, []byte) int { return 0 }) }},
	{"reliable order", "packet 101 of", func(f *faulty) { f.filter(func(n int, _ netplay.Lane, _ []byte) int { return times(0, n == 100) }) }},
	{"reliable order", "packet 102 of", func(f *faulty) { f.filter(func(n int, _ netplay.Lane, _ []byte) int { return times(2, n == 100) }) }},
	{"reliable order", "only 400 of", func(f *faulty) { f.filter(func(n int, _ netplay.Lane, _ []byte) int { return times(0, n >= 400) }) }},
	{"reliable order", "more than the", func(f *faulty) {
		var last netplay.Packet
		f.receive = func() (netplay.Packet, bool) {
			p, ok := f.inner.Receive()
			if !ok {
				p, ok = last, last.Data != nil
				last = netplay.Packet{}
			} else {
				last = p
			}
			return p, ok
		}
	}},
	{"lossy flow", "50 of 100 lossy packets", func(f *faulty) { f.filter(func(n int, _ netplay.Lane, _ []byte) int { return n % 2 }) }},
	{"absent peers", "Up(40) is true", func(f *faulty) { f.up = func(id netplay.PeerID) bool { return id%netplay.MaxPeers < 3 } }},
	{"absent peers", "panicked", func(f *faulty) { f.up = func(id netplay.PeerID) bool { return f.others[id] != nil } }},
	{"absent peers", "never sent", func(f *faulty) {
		f.send = func(to netplay.PeerID, lane netplay.Lane, data []byte) { f.inner.Send(to%3, lane, data) }
	}},
	{"no blocking", "calls of Receive", func(f *faulty) {
		f.receive = func() (netplay.Packet, bool) { time.Sleep(5 * time.Millisecond); return f.inner.Receive() }
	}},
	{"no blocking", "has not ended", func(f *faulty) {
		f.filter(func(n int, _ netplay.Lane, _ []byte) int {
			if n == 1000 {
				time.Sleep(time.Hour)
			}
			return 0
		})
	}},
	{"waited", "has Waited -1s", func(f *faulty) { f.alter(func(p *netplay.Packet) { p.Waited = -time.Second }) }},
	{"waited", "has Waited 1h", func(f *faulty) { f.alter(func(p *netplay.Packet) { p.Waited = time.Hour }) }},
	{"wake", "has not woken", func(f *faulty) { f.wake = nil }},
	{"restart", "a restarted machine has no link", func(f *faulty) { f.up = func(netplay.PeerID) bool { return !f.restarted } }},
	{"restart", "after a restart, a reliable packet", func(f *faulty) {
		f.filter(func(_ int, lane netplay.Lane, _ []byte) int { return times(0, f.restarted && lane == netplay.Reliable) })
	}},
}

func TestEachCheckFindsItsFaults(t *testing.T) {
	for _, c := range checks {
		if err := c.run(planted(func(*faulty) {})); err != nil {
			t.Errorf("%s, with no fault: %v", c.name, err)
		}
		tried := false
		for _, fault := range faults {
			if fault.check != c.name {
				continue
			}
			tried = true
			synctest.Test(t, func(t *testing.T) {
				if err := c.run(planted(fault.plant)); err == nil || !strings.Contains(err.Error(), fault.want) {
					t.Errorf("%s gave %v, want %q", c.name, err, fault.want)
				}
				time.Sleep(time.Hour) // for a check that was stuck to end
			})
		}
		if !tried {
			t.Errorf("no fault is planted for %s", c.name)
		}
	}
}

func TestWhatANetworkLacksIsSkippedOrRefused(t *testing.T) {
	for _, c := range checks {
		network := planted(func(*faulty) {})
		network.Wakes, network.Restart = nil, nil
		if err := c.run(network); (err != nil) != slices.Contains([]string{"wake", "restart"}, c.name) || err != nil && !strings.HasPrefix(err.Error(), "not checked") {
			t.Errorf("%s gave %v", c.name, err)
		}
	}
	if err := checks[0].run(Network{}); err == nil || !strings.Contains(err.Error(), "give 2 to 8") {
		t.Errorf("an empty network gave %v", err)
	}
}
