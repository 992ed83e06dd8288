//go:build !js

package server

import (
	"errors"
	"regexp"
	"slices"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
)

var publicDuel = lobby.RoomSpec{Seats: 2, Public: true}

func sameHistory(t *testing.T, a, b *racer) {
	t.Helper()
	one, other := a.confirmed(), b.confirmed()
	if n := min(len(one), len(other)); n == 0 || !slices.Equal(one[:n], other[:n]) {
		t.Errorf("the confirmed inputs differ:\n%v\n%v", one, other)
	}
}

func TestAGameThatTheServerDoesNotKnowIsRefereedAndWatched(t *testing.T) {
	a, b := twoNodes(t, Config{})
	game := race
	game.Name, game.TickRate = "unheard of", 50
	unversioned := func(s *Server, name string) lobby.Options {
		return lobby.Options{Server: s.URL(), Game: game.Name, Name: name}
	}
	ada := playing(t, game)(lobby.Create(t.Context(), unversioned(a, "Ada"), publicDuel))
	bo := playing(t, game)(lobby.Join(t.Context(), unversioned(b, "Bo"), ada.room.Code()))
	ada.runs.Store(true)
	bo.playsOn()
	cy := playing(t, game)(lobby.Watch(t.Context(), unversioned(a, "Cy"), ada.room.Code()))
	cy.playsOn()
	sameHistory(t, ada, bo)
	sameHistory(t, ada, cy)
	for _, r := range []*racer{ada, bo, cy} {
		r.until("it has only the referee", func() bool { return r.transport.Up(netplay.Referee) && !r.transport.Up(0) && !r.transport.Up(1) })
	}

	// The spectator is behind, and sees the rest after the room has gone.
	played := len(ada.confirmed())
	ada.room.Leave()
	bo.room.Leave()
	cy.until("the spectator has seen it all", func() bool { return cy.phase == netplay.Ended && len(cy.history) >= played })
}

func TestStrangersWhoBothChooseToLinkDirectly(t *testing.T) {
	a, b := twoNodes(t, Config{})
	find := func(s *Server) *racer {
		opts := options(race, s, "")
		opts.Direct = true
		return playing(t, race)(lobby.Find(t.Context(), opts, lobby.Queue{Name: "casual"}, lobby.RoomSpec{Seats: 2}))
	}
	ada, _ := find(a), find(b)
	ada.playsOn()
	ada.until("they are linked", func() bool { return ada.transport.Up(0) || ada.transport.Up(1) })
}

func TestNoSignalPassesBetweenStrangers(t *testing.T) {
	a, b := twoNodes(t, Config{Games: []Game{ranked}})
	ada, bo := pair(t, a, b)
	refused := func(from, to *speaker) {
		signal := wire.Signal{Round: 1, Signal: rtc.Signal{To: to.self().Peer, Kind: rtc.Offer}}
		from.send(wire.Message{Type: wire.TypeSignal, Signal: &signal})
		from.refused(wire.TypeRefused, wire.NotLinked)
	}
	refused(ada, bo)
	refused(bo, ada)
	ada.send(wire.Message{Type: wire.TypeLeave})
	bo.send(wire.Message{Type: wire.TypeLeave})
	poll.Until(t, "they have left", func() bool { return len(a.rooms.Replica.Rooms())+len(b.rooms.Replica.Rooms()) == 0 })

	// These play, and then speak for themselves.
	takeOver := func(s *Server, r *racer) *speaker {
		return enter(t, s, wire.Hello{Action: wire.Resume, Token: r.room.Token()})
	}
	first, second := duel(t, race, a, b)
	ada, bo = takeOver(a, first), takeOver(b, second)
	cy := enter(t, a, wire.Hello{Action: wire.Watch, Code: ada.welcome.Code})
	for _, route := range [][2]*speaker{{ada, bo}, {bo, ada}, {cy, ada}, {bo, cy}} {
		refused(route[0], route[1])
	}

	// Nor does a spectator's chat reach the players of a ranked match.
	cy.send(wire.Message{Type: wire.TypeChat, Chat: &wire.Chat{Text: "boo"}})
	cy.next(wire.TypeChat)
	bo.send(wire.Message{Type: wire.TypeChat, Chat: &wire.Chat{Text: "hello"}})
	if heard := ada.next(wire.TypeChat).Chat.Text; heard != "hello" {
		t.Errorf("a player heard %q", heard)
	}
}

// refereeFirst orders two nodes by which has the only match. On a busy machine either may measure as the nearer.
func refereeFirst(t *testing.T, a, b *Server) (refereeing, other *Server) {
	t.Helper()
	if a.Stats().Matches == 0 {
		a, b = b, a
	}
	if a.Stats().Matches != 1 || b.Stats().Matches != 0 {
		t.Fatalf("the nodes have %d and %d matches", a.Stats().Matches, b.Stats().Matches)
	}
	return a, b
}

func TestAnotherNodeTakesOverAndTakesNothingBack(t *testing.T) {
	a, b := twoNodes(t, Config{Games: []Game{ranked}})
	ada, bo := duel(t, race, a, a)
	bo.runs.Store(true)
	bo.until("Bo is ahead", func() bool { return bo.history[len(bo.history)-1] != [2]uint8{} })
	bo.runs.Store(false)
	a, b = refereeFirst(t, a, b)
	a.Close()
	poll.Until(t, "the other node takes over", func() bool { return b.Stats().Takeovers == 1 })
	ada.playsOn()
	cy := playing(t, race)(lobby.Watch(t.Context(), options(race, b, "Cy"), ada.room.Code()))
	cy.until("a spectator is linked", func() bool { return cy.transport != nil })

	// A restarted player gets its frames from the stored log, and so from both referees.
	played := len(ada.confirmed())
	back := playing(t, race)(lobby.Resume(t.Context(), options(race, b, "Bo"), bo.room.Token()))
	back.until("Bo is back", func() bool { return len(back.history) > played })
	ada.runs.Store(true)
	ada.wantResult("won 1662 162")
	wantBoard(t, b, adaWonOnce)
	sameHistory(t, ada, bo)
	sameHistory(t, ada, back)
	if seen := len(cy.confirmed()); seen > max(len(ada.confirmed())-9*race.Rate(), 0) {
		t.Errorf("a spectator has seen %d frames of %d", seen, len(ada.confirmed()))
	}
}

func TestAMatchThatIsTakenOverTooLateIsUnrated(t *testing.T) {
	t.Parallel()
	// The match's journal says that it was last written long ago.
	stamp := regexp.MustCompile(`"at":"2`)
	store := hooked{kvstore.NewMemory(), func(value []byte, write func() (uint64, error)) (uint64, error) {
		copy(value, stamp.ReplaceAll(value, []byte(`"at":"1`)))
		return write()
	}}
	a := listen(t, Config{Loopback: true, Games: []Game{ranked}, Store: store})
	b := listen(t, Config{Loopback: true, Games: []Game{ranked}, Store: store})
	ada, _ := duel(t, race, a, a)
	a, b = refereeFirst(t, a, b)
	a.Close()
	ada.wantResult("unrated 1500 0")
	if stats := b.Stats(); stats.Takeovers != 0 || stats.AbandonedMatches != 1 {
		t.Errorf("the other node has %+v", stats)
	}
}

func TestPastTheLimitNewMatchesAreRefusedAndTheRestPlayOn(t *testing.T) {
	t.Parallel()
	s := listen(t, Config{Loopback: true, Games: []Game{ranked}, MaxMatches: 1})
	waiting := playing(t, race)(lobby.Create(t.Context(), options(race, s, "Cy"), publicDuel))
	ada, bo := duel(t, race, s, s)
	late := options(race, s, "Di")
	for name, enter := range map[string]func() (*lobby.Room, error){
		"a search": func() (*lobby.Room, error) {
			return lobby.Find(t.Context(), late, lobby.Queue{Name: "casual"}, publicDuel)
		},
		"a public room": func() (*lobby.Room, error) { return lobby.Create(t.Context(), late, publicDuel) },
		"a start":       func() (*lobby.Room, error) { return lobby.Join(t.Context(), late, waiting.room.Code()) },
	} {
		if _, err := enter(); !errors.Is(err, lobby.ErrBusy) {
			t.Errorf("%s got %v", name, err)
		}
	}
	playing(t, race)(lobby.Create(t.Context(), late, lobby.RoomSpec{Seats: 2})) // a private room needs no referee

	ada.runs.Store(true)
	ada.wantResult("won 1662 162")
	ada.room.Leave()
	bo.room.Leave()
	playing(t, race)(lobby.Join(t.Context(), late, waiting.room.Code())).playsOn()
}

func TestAFullNodeLeavesAMatchToAnother(t *testing.T) {
	a, b := twoNodes(t, Config{Games: []Game{ranked}, MaxMatches: 1})
	poll.Until(t, "the nodes have met", a.nodes.Spare)
	duel(t, race, a, a)
	duel(t, race, a, a)
	if a.Stats().Matches != 1 || b.Stats().Matches != 1 {
		t.Errorf("the nodes have %d and %d matches", a.Stats().Matches, b.Stats().Matches)
	}
}

func TestNoNewMatchTakesThePlaceOfOneThatLacksAReferee(t *testing.T) {
	t.Parallel()
	store := kvstore.NewMemory()
	a := listen(t, Config{Loopback: true, Games: []Game{ranked}, Store: store})
	// This node lacks the game, so the match stays as it is just after a restart: not yet taken over.
	b := listen(t, Config{Loopback: true, Store: store, MaxMatches: 1})
	waiting := playing(t, race)(lobby.Create(t.Context(), options(race, b, "Cy"), publicDuel))
	duel(t, race, a, a)
	a.Close()
	poll.Until(t, "the node is missed", func() bool { return len(b.nodes.Live()) == 1 })
	if _, err := lobby.Join(t.Context(), options(race, b, "Di"), waiting.room.Code()); !errors.Is(err, lobby.ErrBusy) {
		t.Errorf("a start got %v", err)
	}
}
