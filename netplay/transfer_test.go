package netplay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim"
)

// rejoin is what was measured while the third of three machines came back.
type rejoin struct {
	took    time.Duration // from its restart until it is in control
	sending time.Duration // of that, from its first Pull reaching the host until it has the state
	stream  int           // the state's compressed size
	// queued is how long each of the host's inputs waited for its uplink during the transfer, in order of length.
	queued  []time.Duration
	ping    time.Duration // the worst between the two who play
	stalled int           // their ticks
}

func (r rejoin) queue(percentile int) time.Duration {
	return r.queued[(len(r.queued)-1)*percentile/100]
}

// measureRejoin gives the link's capacity to the host's uplink as a whole, so that the state shares one
// queue with the inputs for the other player.
func measureRejoin[S any](t *testing.T, game sim.Game[S, probe.Input, probe.Effect], text string) (m rejoin) {
	link := parseLink(t, text)
	uplink := netsim.NewPath(netsim.Link{Kbit: link.Kbit}, 1)
	link.Kbit = 0
	r := newRig[S, probe.Input, probe.Effect](t, 3, link.String())
	add := func(id netplay.PeerID, attempt uint16) *machine[S, probe.Input, probe.Effect] {
		player := probe.Player[S](1, sim.Seat(id))
		return r.add(game, netplay.Config{Self: id, Attempt: attempt}, netplay.Hooks[S, probe.Input, probe.Effect]{
			Input: func(_ sim.Seat, s *S) probe.Input { return player(s) },
		})
	}
	host, other, _ := add(0, 0), add(1, 0), add(2, 0)
	r.run(second / 2)
	r.machines = r.machines[:2]
	r.until(5*second, "the third has left", func() bool { return other.count(netplay.Left) > 0 })
	r.run(second / 2)

	begun, start := 0, r.tick
	r.tap = func(from, to netplay.PeerID, data []byte) []byte {
		if from != 0 {
			return data
		}
		const headers = 97
		wait, fits := uplink.Fate(time.Duration(r.tick)*tickTime, len(data)+headers)
		if !fits {
			t.Fatal("the uplink's queue overflowed")
		}
		behind := link
		behind.RTT += 2 * wait
		r.SetLink(from, to, behind)
		var chunk statesync.Chunk
		if wire.KindOf(data) == wire.KindChunk && chunk.Decode(data) == nil {
			m.stream = max(m.stream, chunk.Offset+len(chunk.Data))
			if begun == 0 {
				begun = r.tick
			}
		} else if to == 1 && begun > 0 && m.sending == 0 {
			m.queued = append(m.queued, wait)
		}
		return data
	}
	stalled := func() int { return host.Stats().StalledTicks + other.Stats().StalledTicks }
	before, third := stalled(), add(2, 1)
	r.until(55*second, "it is back", func() bool {
		m.ping = max(m.ping, other.Stats().Ping)
		if m.sending == 0 && third.count(netplay.Replaced) > 0 {
			m.sending = time.Duration(r.tick-begun) * tickTime
		}
		return third.Status().Phase == netplay.Playing && third.count(netplay.Joined) > 0
	})
	m.took, m.stalled = time.Duration(r.tick-start)*tickTime, stalled()-before
	slices.Sort(m.queued)
	return m
}

func TestALargeStateComesAtTheLinksPaceAndDelaysNoInput(t *testing.T) {
	const fast, ms = "rtt=100ms,kbit=20000", time.Millisecond
	for _, c := range []struct {
		filling probe.Filling
		link    string
		times   float64 // the time of the compressed size at the link's rate
		queue   time.Duration
	}{
		{probe.Zeros, fast, 2, 15 * ms},
		{probe.Entities, fast, 2, 15 * ms},
		{probe.Random, fast, 2, 15 * ms},
		{probe.Entities, fast + ",loss=4%", 4.5, 15 * ms},
		{probe.Entities, "rtt=100ms,kbit=1000", 2, 30 * ms},
	} {
		link := parseLink(t, c.link)
		m := measureRejoin(t, probe.BigGame(c.filling), c.link)
		// The fixed part is the rejoin of a tiny state, and three round trips to find the rate.
		fixed := measureRejoin(t, probe.Game(), c.link).took + 3*link.RTT
		limit := float64(m.stream) * 8 / link.Kbit / 1000
		t.Logf("%s at %s: %d bytes, limit %.2f s, fixed %.2f s; sent in %.2f s, back in %.2f s; inputs queued %v at the median and %v at worst; ping %v",
			c.filling, c.link, m.stream, limit, fixed.Seconds(), m.sending.Seconds(), m.took.Seconds(), m.queue(50), m.queue(100), m.ping)
		if (m.took-fixed).Seconds() > c.times*limit || m.queue(50) > 3*ms || m.queue(100) > c.queue || m.ping > link.RTT+10*ms || m.stalled > 0 {
			t.Errorf("that is too slow, or delays the others, who stalled for %d ticks", m.stalled)
		}
	}
}

type relayedPort struct{ netplay.Transport }

func (relayedPort) Relayed(netplay.PeerID) bool { return true }

func TestAStateKeepsWithinARelaysLimit(t *testing.T) {
	network, game := netsim.NewNetwork(parseLink(t, "rtt=20ms"), 1), probe.BigGame(probe.Random)
	var matches []*netplay.Match[probe.Big, probe.Input, probe.Effect]
	for _, id := range []netplay.PeerID{0, 1} {
		cfg := netplay.Config{Setup: sim.Setup{Seats: 2}, Machines: []sim.SeatSet{1, 2}, Vacant: 2, Self: id, Attempt: uint16(id), Transport: relayedPort{network.Connect(id)}}
		match, err := netplay.NewMatch(game, cfg, netplay.Hooks[probe.Big, probe.Input, probe.Effect]{Input: func(sim.Seat, *probe.Big) probe.Input { return 0 }})
		if err != nil {
			t.Fatal(err)
		}
		matches = append(matches, match)
	}
	for tick := range time.Duration(2 * second) {
		network.Advance(tickTime)
		for _, match := range matches {
			if err := match.Update(time.Unix(0, 0).Add(tick * tickTime)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if perSecond := matches[0].Stats().BytesSent / 2; perSecond < 256<<10 || perSecond > 420<<10 {
		t.Errorf("%d bytes a second", perSecond)
	}
}
