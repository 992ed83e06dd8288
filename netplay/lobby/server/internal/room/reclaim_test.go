package room

import (
	"testing"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
)

// newTab returns another process of a member's profile, which has no token.
func (b *bench) newTab(key wire.Key, name string) Guest {
	g := b.guest(name)
	g.Profile = b.Members.ByKey(key).Profile
	return g
}

func TestASeatInAMatchBelongsToItsProfile(t *testing.T) {
	b := newBench(t, seats(2))
	b.join()
	bo := b.enter(b.guest("Bo"), 1)
	before := *b.Members.ByKey(bo)
	b.want(wire.Full, b.try(b.newTab(bo, "Cy"), 1)) // a second window is another player

	b.drop(bo)
	b.want(wire.Full, b.try(b.guest("Bo"), 1))
	watcher := b.enter(b.newTab(bo, "Cy"), 0)
	if watcher == bo {
		t.Fatal("asking to watch took the seat")
	}
	back := b.Members.ByKey(b.enter(b.newTab(bo, "Robert"), 1))
	if back.Key != bo || back.Name != "Bo" || back.Peer != (rtc.Peer{ID: before.Peer.ID, Attempt: 1}) || !back.connected() {
		t.Errorf("%+v came back as %+v", before, *back)
	}
	if b.Members.ByToken(before.Token) != nil || !b.Members.Reclaimed(before.Token) {
		t.Error("the old process could still use the seat, or would not be told why not")
	}
}

func TestASeatBeforeAMatchBelongsToItsProfile(t *testing.T) {
	b := newBench(t, seats(4))
	ann := b.enter(b.guest("Ann"), 1)
	bo := b.enter(b.newTab(ann, "Bo"), 1)
	b.drop(ann)
	b.drop(bo)
	got := b.enter(b.newTab(ann, "ann"), 1)
	if got != ann || b.host().Key != ann {
		t.Errorf("the host came back as member %d", got)
	}
	got = b.enter(b.newTab(ann, "Ann"), 1)
	if got != bo || b.Members.ByKey(bo).Name != "Ann 2" {
		t.Errorf("under a name that is taken, Bo came back as %+v", *b.Members.ByKey(got))
	}
	b.drop(bo)
	pair := b.Members.ByKey(b.enter(b.newTab(ann, "Robert"), 2))
	if pair.Seats.Len() != 2 || len(b.Members) != 2 {
		t.Errorf("with a second player Bo has %v, in a room of %d", pair.Seats, len(b.Members))
	}
}
