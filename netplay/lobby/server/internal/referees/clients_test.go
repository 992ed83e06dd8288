package referees

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/replica"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/rtc"
)

// cable is a connection with so many packets waiting.
type cable struct {
	waiting int
	packet  []byte
}

func (*cable) Send(netplay.PeerID, netplay.Lane, []byte) {}
func (*cable) Up(netplay.PeerID) bool                    { return true }
func (*cable) Deliver(wire.Signal)                       {}
func (*cable) Close()                                    {}

func (c *cable) Receive() (netplay.Packet, bool) {
	if c.waiting == 0 {
		return netplay.Packet{}, false
	}
	c.waiting--
	return netplay.Packet{Data: c.packet}, true
}

func wired(t *testing.T) *clients {
	cs := newClients(func(*atomic.Pointer[Offer], chan struct{}) connection { return new(cable) }, new(atomic.Int64))
	t.Cleanup(cs.close)
	return cs
}

func (cs *clients) call(from rtc.Peer, revision uint64) *cable {
	cs.offer(Offer{Revision: revision, Signal: wire.Signal{Signal: rtc.Signal{From: from}}})
	c, _ := cs.link(from.ID).(*cable)
	return c
}

func TestAFloodDelaysNoOtherAndIsCut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cs, flooder := wired(t), rtc.Peer{ID: 0}
		cs.call(flooder, 1).waiting = 1 << 30
		cs.call(rtc.Peer{ID: 1}, 1).waiting = 3
		var from []netplay.PeerID
		for p, ok := cs.Receive(); ok; p, ok = cs.Receive() {
			from = append(from, p.From)
		}
		if from[0]+from[1]+from[2]+from[3]+from[4]+from[5] != 3 || len(from) != packetBurst+3 || cs.Up(0) || !cs.Up(1) || cs.floods.Load() != 1 {
			t.Errorf("%d packets came, the first from %v", len(from), from[:6])
		}
		flooder.Attempt++
		if cs.call(flooder, 1) != nil {
			t.Error("a restart got round the limit")
		}
		time.Sleep(packetBurst / packetRate * time.Second)
		if cs.call(flooder, 1) == nil {
			t.Error("it can never come back")
		}
	})
}

func TestLinksFollowTheRoom(t *testing.T) {
	cs := wired(t)
	player, kicked, newcomer := rtc.Peer{ID: 0, Attempt: 1}, rtc.Peer{ID: 8}, rtc.Peer{ID: 9}
	first := cs.call(rtc.Peer{ID: 0}, 1)
	second := cs.call(player, 2)
	if second == first || cs.call(rtc.Peer{ID: 0}, 2) != second {
		t.Error("a place's link is not its newest process's")
	}
	cs.call(rtc.Peer{ID: 1}, 2)
	cs.call(kicked, 2)
	cs.call(newcomer, 6)
	now := replica.Snapshot{Room: &room.Room{
		Match: &wire.Match{Machines: make([]wire.Machine, 2)}, Members: room.Members{{Peer: player, InMatch: true}, {Peer: rtc.Peer{ID: 1}}},
	}}
	now.Revision = 5
	if gone := cs.follow(now); len(gone) != 1 || gone[0] != 1 || !cs.Up(0) || cs.Up(1) || cs.Up(kicked.ID) || !cs.Up(newcomer.ID) {
		t.Errorf("%v are gone", gone)
	}
}

func TestNoProcessPassesForALaterOne(t *testing.T) {
	cs := wired(t)
	link := cs.call(rtc.Peer{ID: netplay.FirstSpectator, Attempt: 300}, 1)
	for attempt, want := range map[uint16]bool{300: true, 301: false} {
		link.waiting, link.packet = 1, (&rulings.Submission{Attempt: attempt}).Append(nil, 2)
		if _, got := cs.Receive(); got != want {
			t.Errorf("a packet of attempt %d is passed on: %t", attempt, got)
		}
	}
}

func TestASpectatorMaySendLittleMoreThanAnHonestOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cs := wired(t)
		honest, eager := rtc.Peer{ID: netplay.FirstSpectator}, rtc.Peer{ID: netplay.FirstSpectator + 1}
		a, b := cs.call(honest, 1), cs.call(eager, 1)
		for range 10 {
			a.waiting, b.waiting = 20, 100
			for _, ok := cs.Receive(); ok; _, ok = cs.Receive() {
			}
			time.Sleep(time.Second)
		}
		if !cs.Up(honest.ID) || cs.Up(eager.ID) || cs.call(eager, 1) == nil {
			t.Errorf("%d links were cut", cs.floods.Load())
		}
	})
}
