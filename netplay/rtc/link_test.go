//go:build !js

package rtc

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/poll"
)

// pair links two meshes. If there is a carry, each signal goes through it.
func pair(t *testing.T, carry func(s Signal, deliver func(Signal)), tune func(*webrtc.SettingEngine)) (a, b *Mesh) {
	t.Parallel()
	var meshes [2]*Mesh
	var mu sync.Mutex
	deliver := func(s Signal) { meshes[s.To.ID].Deliver(s) }
	for id := range meshes {
		meshes[id] = New(Config{Self: Peer{ID: netplay.PeerID(id)}, Loopback: true, Tune: tune, Signal: func(s Signal) {
			mu.Lock()
			defer mu.Unlock()
			if carry == nil {
				deliver(s)
			} else {
				carry(s, deliver)
			}
		}})
		t.Cleanup(meshes[id].Close)
	}
	meshes[0].Link(Peer{ID: 1})
	meshes[1].Link(Peer{ID: 0})
	return meshes[0], meshes[1]
}

func untilUp(t *testing.T, a, b *Mesh) {
	t.Helper()
	poll.Until(t, "the link is up", func() bool { return a.Up(1) && b.Up(0) })
}

func expect(t *testing.T, m *Mesh, want string) {
	t.Helper()
	var p netplay.Packet
	poll.Until(t, "a packet arrives", func() (ok bool) { p, ok = m.Receive(); return ok })
	if string(p.Data) != want {
		t.Fatalf("received %.40q, want %q", p.Data, want)
	}
}

func untilUnread(t *testing.T, c *conn) {
	t.Helper()
	poll.Until(t, "a packet is unread", func() bool { return c.inbox.Unread(netplay.Reliable) > 0 })
}

func TestEarlyNullAndUnusableCandidates(t *testing.T) {
	var held []Signal
	a, b := pair(t, func(s Signal, deliver func(Signal)) {
		if s.Kind != Candidate {
			held = append(held, s)
			return
		}
		if !strings.Contains(s.Text, " 127.0.0.1 ") {
			t.Errorf("a candidate left loopback: %s", s.Text)
		}
		for _, text := range []string{
			"", "candidate:", "candidate:a b c d 127.0.0.1 e f g",
			"candidate:1 1 udp 2113937151 0c9a5c4e-6d1f-4b7a-9c53-1f2e3d4c5b6a.local 5000 typ host", s.Text,
		} {
			s.Text = text
			deliver(s)
		}
		for _, description := range held {
			deliver(description)
		}
		held = nil
	}, nil)
	untilUp(t, a, b)
	if dial := a.conn(1).dial; dial != 1 {
		t.Errorf("it took %d dials", dial)
	}
}

func TestCandidateFilter(t *testing.T) {
	const mdns = "candidate:1 1 udp 2113937151 0c9a5c4e.local 5000 typ host"
	if !usable(mdns, false) || usable(mdns, true) || usable("", false) {
		t.Error("an mDNS candidate must be used except on loopback, and an empty one never")
	}
	rest, candidates := splitCandidates("v=0\r\na=" + mdns + "\r\na=end-of-candidates\r\na=mid:0\r\n")
	if rest != "v=0\r\na=mid:0\r\n" || len(candidates) != 1 || candidates[0] != mdns {
		t.Errorf("split into %q and %q", rest, candidates)
	}
	m := New(Config{Loopback: true, ICEServers: []ICEServer{{URLs: []string{"stun:stun.invalid"}}, {URLs: []string{"stun:127.0.0.1:1"}}}})
	if got := *m.servers.Load(); len(got) != 1 || got[0].URLs[0] != "stun:127.0.0.1:1" {
		t.Errorf("a loopback mesh would ask %v", got)
	}
}

func TestDamagedAnswerCostsOneDial(t *testing.T) {
	a, b := pair(t, func(s Signal, deliver func(Signal)) {
		if s.Kind == Answer && s.Dial == 1 {
			s.Text = "not a description"
		}
		deliver(s)
	}, nil)
	untilUp(t, a, b)
	if dial := a.conn(1).dial; dial != 2 {
		t.Errorf("connected on dial %d", dial)
	}
}

func TestRetryDoesNotWaitForALostOffer(t *testing.T) {
	var lost atomic.Bool
	a, b := pair(t, func(s Signal, deliver func(Signal)) {
		if s.Dial == 1 {
			lost.Store(true)
		} else {
			deliver(s)
		}
	}, nil)
	poll.Until(t, "the offer is lost", lost.Load)
	began := time.Now()
	b.Retry(0)
	untilUp(t, a, b)
	if took := time.Since(began); took >= minDialTime {
		t.Errorf("it took %v", took)
	}
}

func TestBrokenConnectionIsReplacedWithItsPackets(t *testing.T) {
	a, b := pair(t, nil, nil)
	untilUp(t, a, b)
	old := a.conn(1)
	b.Send(0, netplay.Reliable, []byte("old"))
	untilUnread(t, old)
	old.fail(errNoRoute)
	poll.Until(t, "the link is back", func() bool { return a.conn(1) != old && a.Up(1) && b.conn(0).dial == a.conn(1).dial })
	b.Send(0, netplay.Reliable, []byte("new"))
	expect(t, a, "new")
}

func TestNewProcessReplacesTheLinkAtOnce(t *testing.T) {
	a, b := pair(t, nil, nil)
	untilUp(t, a, b)
	b.Send(0, netplay.Reliable, []byte("old"))
	untilUnread(t, a.conn(1))
	a.Link(Peer{ID: 1, Attempt: 1})
	a.Link(Peer{ID: 1, Attempt: 0})
	if p, ok := a.Receive(); ok || a.Up(1) || a.link(1).peer.Attempt != 1 {
		t.Errorf("the earlier process is still linked; received %q", p.Data)
	}
}

func TestOversizePackets(t *testing.T) {
	// A larger limit in the description lets the test send what a mesh would not.
	a, b := pair(t, nil, func(s *webrtc.SettingEngine) { s.SetSCTPMaxMessageSize(1 << 20) })
	untilUp(t, a, b)
	largest := strings.Repeat("x", netplay.MaxPacketSize)
	b.Send(0, netplay.Reliable, []byte(largest+"x"))
	b.Send(0, netplay.Reliable, []byte(largest))
	expect(t, a, largest)

	c := a.conn(1)
	if err := b.conn(0).pc.lanes[netplay.Reliable].Send([]byte(largest + "x")); err != nil {
		t.Fatal(err)
	}
	poll.Until(t, "the connection breaks", func() bool { return !c.up() })
	if p, ok := a.Receive(); ok || *c.broken.Load() != errOversize {
		t.Errorf("received %d bytes, and broke with %v", len(p.Data), *c.broken.Load())
	}
}

func TestFarewellOutlivesTheLink(t *testing.T) {
	a, b := pair(t, nil, nil)
	untilUp(t, a, b)
	a.Unlink(1)
	b.Send(0, netplay.Reliable, []byte("bye"))
	b.Close()
	poll.Until(t, "the link is down", func() bool { return !a.Up(1) })
	expect(t, a, "bye")
}
