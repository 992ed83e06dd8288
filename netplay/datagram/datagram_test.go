package datagram

import (
	"bytes"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/inbox"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/netplay/transporttest"
)

// air joins three transports by a link that delays, reorders, repeats and loses datagrams.
type air struct {
	t    *testing.T
	ends [3]atomic.Pointer[Transport]
	cut  atomic.Bool
}

func newAir(t *testing.T) *air {
	a := &air{t: t}
	for id := range netplay.PeerID(len(a.ends)) {
		a.start(id)
	}
	return a
}

// start leaves any earlier transport of the ID talking to no one, as a killed process does.
func (a *air) start(self netplay.PeerID) netplay.Transport {
	var made atomic.Pointer[Transport]
	end, err := New(self, len(a.ends), func(to netplay.PeerID, datagram []byte) {
		if len(datagram) > MaxSize {
			a.t.Errorf("a datagram has %d bytes", len(datagram))
		}
		if a.cut.Load() || a.ends[self].Load() != made.Load() || rand.N(20) == 0 {
			return
		}
		datagram = bytes.Clone(datagram)
		for range 1 + rand.N(11)/10 {
			time.AfterFunc(time.Millisecond+rand.N(5*time.Millisecond), func() {
				if end := a.ends[to].Load(); end != nil {
					end.Deliver(self, datagram)
				}
			})
		}
	})
	if err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(end.Close)
	made.Store(end)
	a.ends[self].Store(end)
	return end
}

func (a *air) pair() (*Transport, *Transport) { return a.ends[0].Load(), a.ends[1].Load() }

func TestItKeepsTheContractOverABadLink(t *testing.T) {
	transporttest.Test(t, func(t *testing.T) (network transporttest.Network) {
		t.Parallel()
		a := newAir(t)
		for i := range a.ends {
			network.Transports, network.Wakes = append(network.Transports, a.ends[i].Load()), append(network.Wakes, a.ends[i].Load().Wake())
		}
		network.Restart = a.start
		return network
	})
}

// drain counts the packets that come within a time.
func drain(end *Transport, d time.Duration) (n int) {
	for deadline := time.Now().Add(d); time.Now().Before(deadline); time.Sleep(timerEvery) {
		for _, ok := end.Receive(); ok; _, ok = end.Receive() {
			n++
		}
	}
	return n
}

func TestALinkOutlastsAShortBlackoutAndComesBackAfterALongOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		air := newAir(t)
		a, b := air.pair()
		for _, blackout := range []time.Duration{4 * time.Second, 6 * time.Second} {
			time.Sleep(2 * time.Second)
			air.cut.Store(true)
			a.Send(1, netplay.Reliable, []byte("held"))
			time.Sleep(blackout / 2)
			air.cut.Store(blackout > silenceLimit)
			time.Sleep(blackout / 2)
			lasted := a.Up(1) && b.Up(0)
			air.cut.Store(false)
			if got := drain(b, 10*time.Second); lasted != (blackout < silenceLimit) || lasted != (got == 1) || !a.Up(1) || !b.Up(0) {
				t.Errorf("through %v it lasted %t, and %d packets came", blackout, lasted, got)
			}
		}
	})
}

func TestAPeerThatDoesNotReadLosesNothingAndCostsBoundedMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := newAir(t).pair()
		time.Sleep(2 * time.Second)
		packet := make([]byte, netplay.MaxPacketSize)
		const fits = 3 * inbox.InFlight / netplay.MaxPacketSize
		for range fits {
			a.Send(1, netplay.Reliable, packet)
		}
		time.Sleep(3 * time.Second)
		if got := drain(b, 20*time.Second); got != fits {
			t.Errorf("%d of %d packets came", got, fits)
		}
		sent := 0
		for ; a.Up(1); sent += len(packet) {
			a.Send(1, netplay.Reliable, packet)
		}
		if sent > maxBacklog {
			t.Errorf("the link broke only after %d bytes", sent)
		}
	})
}

// wired returns two links that are up, and a function that carries what each has sent.
func wired() (a, b *link, flush func()) {
	var toA, toB [][]byte
	a, b = newLink(func(d []byte) { toB = append(toB, bytes.Clone(d)) }), newLink(func(d []byte) { toA = append(toA, bytes.Clone(d)) })
	flush = func() {
		for len(toA)+len(toB) > 0 {
			for ; len(toB) > 0; toB = toB[1:] {
				b.take(toB[0], time.Now())
			}
			for ; len(toA) > 0; toA = toA[1:] {
				a.take(toA[0], time.Now())
			}
		}
	}
	a.poll(time.Now())
	flush()
	return a, b, flush
}

func TestADatagramWithoutTheLinksTokenChangesNothing(t *testing.T) {
	a, b, flush := wired()
	own, theirs := b.own, b.theirs
	for kind := byte(kindHello); kind <= kindBye; kind++ {
		for _, tokens := range [][2]uint64{{7, 0}, {7, 9}, {theirs, 0}, {theirs, 9}, {7, own}, {0, b.offer}} {
			b.take(append(bytes.Clone(a.header(kind, tokens[0], tokens[1])), 0, 0, 0, 0, 1, 'x'), time.Now())
			flush()
		}
	}
	if p, ok := b.inbox.Pop(nil, 0); ok || own == 0 || b.own != own || b.theirs != theirs || a.own != theirs {
		t.Errorf("it received %v, and the link is %x and %x", p, b.own, b.theirs)
	}
}

func TestAReliablePacketThatIsTooLongEndsTheLink(t *testing.T) {
	a, b, flush := wired()
	a.send(netplay.Reliable, make([]byte, netplay.MaxPacketSize+1), time.Now())
	flush()
	if _, ok := b.inbox.Pop(nil, 0); ok || b.up() {
		t.Error("it was taken")
	}
}

func TestALossyPacketAllocatesNothing(t *testing.T) {
	a, b, _ := wired()
	a.out = func(d []byte) { b.take(d, time.Now()) }
	packet, buffer, got := make([]byte, 40), make([]byte, 40), 0
	allocs := testing.AllocsPerRun(100, func() {
		a.send(netplay.Lossy, packet, time.Now())
		p, _ := b.inbox.Pop(buffer, 0)
		got = len(p.Data)
	})
	if allocs != 0 || got != len(packet) {
		t.Errorf("%v allocations for %d bytes", allocs, got)
	}
}

// FuzzLink gives a link any datagram of its own peer's.
func FuzzLink(f *testing.F) {
	f.Add(byte(kindSegment), append(wire.U32(nil, uint32(1)), 1, 'x'))
	f.Add(byte(kindPart), []byte{1, 0, 1, 0, 0, 'x'})
	f.Add(byte(kindPart), []byte{1, 0, 0xff, 0xff, 0xff})
	f.Add(byte(kindAck), []byte{9, 0, 0, 0, 0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, kind byte, body []byte) {
		a, b, flush := wired()
		b.send(netplay.Reliable, make([]byte, 3000), time.Now())
		b.take(append(bytes.Clone(a.begin(kind)), body...), time.Now())
		flush()
		if p, ok := b.inbox.Pop(nil, 0); ok && (len(p.Data) == 0 || len(p.Data) > netplay.MaxPacketSize) || b.sender.backlog != 0 {
			t.Errorf("it received %d bytes, and has a backlog of %d", len(p.Data), b.sender.backlog)
		}
	})
}
