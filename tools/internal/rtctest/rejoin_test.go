//go:build !js

package rtctest

import (
	"flag"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"golang.org/x/time/rate"
)

var (
	rejoinLink   = flag.String("rejoin.link", "", "measure a rejoin over this link, whose kbit is the host's whole uplink")
	rejoinRandom = flag.Int("rejoin.random", 4<<20, "how many bytes of the 4 MiB state are random, and not zero")
	rejoinPolice = flag.Bool("rejoin.police", false, "drop what the host sends the third machine past 512 KiB a second, as a relay does")
)

type large struct{ Cells [4 << 20]byte }

type largeRules struct{}

func (largeRules) Init(s *large, _ sim.Setup) {
	random := rng.New(1)
	for i := range s.Cells[:*rejoinRandom] {
		s.Cells[i] = byte(random.Uint64())
	}
}

func (largeRules) Step(s *large, t *sim.Tick[uint8, uint8]) { s.Cells[t.Frame%1000] += t.Inputs[0] }

// uplink is a network in which all that machine 0 sends shares one queue.
type uplink struct {
	mu           sync.Mutex
	start        time.Time
	queue, delay *netsim.Path
	police       *rate.Limiter
	queued       []time.Duration // each datagram to machine 1
	bytes        int             // to machine 2
}

func (u *uplink) fate(from, to netplay.PeerID, size int) (time.Duration, bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	delay, arrives := u.delay.Fate(0, size)
	if from != 0 {
		return delay, !arrives
	}
	wait, fits := u.queue.Fate(time.Since(u.start), size+Headers)
	if to == 1 {
		u.queued = append(u.queued, wait)
	} else {
		u.bytes += size + Headers
		fits = fits && (!*rejoinPolice || u.police.AllowN(time.Now(), size))
	}
	return delay + wait, !arrives || !fits
}

// take returns what has been measured since the last call.
func (u *uplink) take() (queued []time.Duration, bytes int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	queued, bytes, u.queued, u.bytes = u.queued, u.bytes, nil, 0
	slices.Sort(queued)
	return queued, bytes
}

type relayable struct{ netplay.Transport }

func (relayable) Relayed(netplay.PeerID) bool { return *rejoinPolice }

// The third of three machines is killed and comes back, while the other two play.
func TestMeasureRejoin(t *testing.T) {
	link, err := netsim.ParseLink(*rejoinLink)
	if err != nil {
		t.Fatal(err)
	} else if *rejoinLink == "" {
		t.Skip("it measures time: give -rejoin.link")
	}
	u := &uplink{start: time.Now(), queue: netsim.NewPath(netsim.Link{Kbit: link.Kbit}, 1), police: rate.NewLimiter(512<<10, 256<<10)}
	link.Kbit = 0
	u.delay = netsim.NewPath(link, 1)
	network := New(u.fate)
	defer network.Close()

	var matches []*netplay.Match[large, uint8, uint8]
	seen := map[netplay.EventKind]time.Time{} // by the machine that was started last
	join := func(id netplay.PeerID, attempt uint16) {
		mesh, err := network.Join(id, attempt)
		if err != nil {
			t.Fatal(err)
		}
		random := rng.New(uint64(id))
		match, err := netplay.NewMatch(sim.Game[large, uint8, uint8]{Name: "large", Rules: largeRules{}},
			netplay.Config{Setup: sim.Setup{Seats: 3}, Machines: []sim.SeatSet{1, 2, 4}, Self: id, Attempt: attempt, Transport: relayable{mesh}, Stopwatch: time.Now},
			netplay.Hooks[large, uint8, uint8]{
				Input: func(sim.Seat, *large) uint8 { return uint8(random.IntN(30) / 29) },
				Event: func(e netplay.Event) {
					if attempt > 0 {
						seen[e.Kind] = time.Now()
					}
				},
			})
		if err != nil {
			t.Fatal(err)
		}
		matches = append(matches, match)
	}
	ticks := time.NewTicker(time.Second / 120)
	defer ticks.Stop()
	var ping, longest time.Duration
	until := func(done func() bool) {
		for start := time.Now(); !done(); <-ticks.C {
			for id, match := range matches {
				now := time.Now()
				if err := match.Update(now); err != nil || time.Since(start) > time.Minute {
					t.Fatalf("%v after %v", err, time.Since(start))
				}
				if id == 0 {
					longest = max(longest, time.Since(now))
				}
			}
			ping = max(ping, matches[1].Stats().Ping)
		}
	}
	for id := range netplay.PeerID(3) {
		join(id, 0)
	}
	until(func() bool { return matches[2].Status().Confirmed > 60 })
	network.Kill(2)
	matches = matches[:2]
	until(func() bool { return matches[1].Status().Confirmed > 400 })

	join(2, 1)
	linked := make(chan error, 1)
	go func() { linked <- network.Wait(t.Context()) }()
	until(func() bool { return len(linked) > 0 })
	stalled := func() int { return matches[0].Stats().StalledTicks + matches[1].Stats().StalledTicks }
	before, idlePing, idleLongest, start := stalled(), matches[1].Stats().Ping, longest, time.Now()
	u.take()
	ping, longest = 0, 0
	until(func() bool { return !seen[netplay.Joined].IsZero() })
	queued, bytes := u.take()
	if bytes < *rejoinRandom {
		t.Fatal("the state came from the other player: run it again")
	}
	t.Logf("from its links being up: the state in %.2f s, in control in %.2f s, %d bytes on the wire", seen[netplay.Replaced].Sub(start).Seconds(), time.Since(start).Seconds(), bytes)
	t.Logf("the others: datagrams queued %v at the median, %v at p95, %v at worst; ping %v, and %v before; %d ticks stalled",
		queued[len(queued)/2], queued[len(queued)*95/100], queued[len(queued)-1], ping, idlePing, stalled()-before)
	t.Logf("the host's longest update: %v, and %v before", longest, idleLongest)
}
