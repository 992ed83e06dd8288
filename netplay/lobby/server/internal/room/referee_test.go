package room

import (
	"testing"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/rollback/replay"
)

// routed reports whether the server would pass a signal between two members, either way.
func (b *bench) routed(x, y wire.Key) bool {
	one, other := b.Members.ByKey(x), b.Members.ByKey(y)
	to := func(m *Member) (s wire.Signal) {
		s.Round, s.To = b.Rounds, m.Peer
		return s
	}
	return b.Route(one, to(other)) != nil || b.Route(other, to(one)) != nil
}

func TestWhoMayLearnWhoseAddress(t *testing.T) {
	private, public, asked := seats(2), seats(2), seats(2)
	public.Public, asked.Referee = true, true
	for name, c := range map[string]struct {
		first, then                  wire.Spec
		direct                       [2]bool
		refereed, players, spectator bool
	}{
		"a private room":               {first: private, then: private, players: true, spectator: true},
		"one with a referee":           {first: private, then: asked, refereed: true, players: true},
		"one that has given it up":     {first: asked, then: private, players: true, spectator: true},
		"a public room":                {first: public, then: public, refereed: true},
		"in which one links directly":  {first: public, then: public, direct: [2]bool{true, false}, refereed: true},
		"in which both do":             {first: public, then: public, direct: [2]bool{true, true}, refereed: true, players: true},
		"one made private at the last": {first: public, then: private, refereed: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, c.first)
			enter := func(direct bool, seats int) wire.Key {
				g := b.guest("")
				g.Direct, g.Ready = direct, false
				return b.enter(g, seats)
			}
			host, guest, spectator := enter(c.direct[0], 1), enter(c.direct[1], 1), enter(true, 0)
			b.want(nil, b.ask(host, wire.Message{Type: wire.TypeSpec, Spec: &c.then}))
			if b.routed(host, guest) || b.routed(host, spectator) {
				t.Error("signals pass before the match")
			}
			b.accept()
			watched := b.routed(host, spectator) || b.routed(guest, spectator)
			if b.Match.Refereed != c.refereed || b.NeedsReferee() != c.refereed || b.routed(host, guest) != c.players || watched != c.spectator {
				t.Errorf("players link: %t, and a spectator: %t, in %s", b.routed(host, guest), watched, b.Encode())
			}
		})
	}
}

func TestStrangersOfAQueueStayApartInARematch(t *testing.T) {
	b := newSearch(t, 2)
	b.Search.Ranked = false
	b.seek("Ada", 1500, 0)
	b.seek("Bo", 1500, 0)
	for round := 1; round <= 2; round++ {
		b.accept()
		if b.Rounds != round || !b.NeedsReferee() || b.routed(1, 2) {
			t.Fatalf("the room is %s", b.Encode())
		}
		b.appoint("a")
		b.admit(0, 1)
		b.say(1, wire.TypeFinish)
		b.say(2, wire.TypeFinish)
	}
	saved := b.Spec
	saved.SaveID = replay.SaveID{Frame: 1}
	b.want(wire.NoSave, b.ask(1, wire.Message{Type: wire.TypeSpec, Spec: &saved}))
	b.want(wire.Outdated, b.Admits(wire.Hello{Game: b.Game})) // a client that knows of no referees
}
