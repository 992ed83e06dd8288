package room

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

func newSearch(t *testing.T, players int) *bench {
	b := newBench(t, wire.Spec{Seats: players, Players: players, Team: 1<<(players/2) - 1})
	b.Search = &Search{Queue: "q", Ranked: true}
	return b
}

func (b *bench) seek(name string, rating float64, waited time.Duration) error {
	g := b.guest(name)
	g.Rating.Value, g.Since = rating, b.now.Add(-waited)
	return b.do(func() error { b.AddSearcher(g, b.now); return nil })
}

func (b *bench) accept() {
	for _, m := range b.Members {
		b.say(m.Key, wire.TypeReady)
	}
}

func TestASearchStartsOnlyWithThoseWhoAreStillThere(t *testing.T) {
	b := newSearch(t, 2)
	b.seek("Ada", 1500, 0)
	b.say(1, wire.TypeReady)
	b.seek("Bo", 1500, 0)
	b.want(wire.Started, b.Withdraw(b.Members.ByKey(1), b.now))
	if other := b.View(b.Members.ByKey(1)).Members[1]; other.Name != "" || other.Rating != 0 {
		t.Errorf("before the start a player sees %+v", other)
	}
	b.say(2, wire.TypeReady)
	b.pass(acceptWithin + time.Second)
	if b.Match != nil || b.Members.ByKey(1) != nil || b.Members.ByKey(2) == nil {
		t.Errorf("the search is %s", b.Encode())
	}
}

func TestTeamsAreEvenAndNamesDiffer(t *testing.T) {
	b := newSearch(t, 4)
	for _, rating := range []float64{1900, 1800, 1400, 1300} {
		b.want(nil, b.seek("Ada", rating, time.Minute))
	}
	b.accept()
	b.appoint("a")
	b.admit(0, 1, 2, 3)
	var got string
	for _, m := range b.View(b.Members.ByKey(1)).Members {
		got += fmt.Sprint(m.Name, ":", m.Rating, " ")
	}
	if want := "Ada 2:1800 Ada 3:1400 Ada:1900 Ada 4:1300 "; got != want {
		t.Errorf("the seats hold %s, want %s", got, want)
	}
}

// newRanked starts a ranked match, and returns its members by seat.
func newRanked(t *testing.T, players int) (b *bench, keys []wire.Key) {
	b = newSearch(t, players)
	for range players {
		b.want(nil, b.seek("", 1500, 0))
	}
	b.accept()
	for _, m := range b.View(b.Members.ByKey(1)).Members {
		keys = append(keys, m.Key)
	}
	b.appoint("a")
	b.admit(0, 1, 2, 3)
	b.pass(time.Minute)
	return b, keys
}

func (b *bench) appoint(node string) {
	b.Helper()
	if !b.NeedsReferee() {
		b.Fatalf("the room needs no referee: %s", b.Encode())
	}
	b.do(func() error { b.Appoint(node, node+"j0"); return nil })
}

func (b *bench) admit(linked ...netplay.PeerID) {
	b.do(func() error { b.Admit(b.Referee.Match, b.Match.Epoch, linked, b.now); return nil })
}

func TestAMatchThatOneSideNeverEntersGoesBackToTheSearch(t *testing.T) {
	for name, fail := range map[string]func(b *bench){
		"it never links": func(b *bench) { b.admit(b.Members.ByKey(1).Peer.ID) },
		"it cancels":     func(b *bench) { b.say(2, wire.TypeCancel) },
		"it leaves":      func(b *bench) { b.say(2, wire.TypeLeave) },
		"it crashes":     func(b *bench) { b.drop(2); b.pass(time.Second) },
	} {
		b := newSearch(t, 2)
		b.seek("Ada", 1500, time.Minute)
		b.seek("Ada", 1500, 0)
		since := b.Members.ByKey(1).Since
		b.accept()
		b.appoint("a")
		view := b.View(b.Members.ByKey(1))
		if other := view.Members[1-view.Self]; view.Match == nil || !view.Searching || other.Name != "" || other.Rating != 0 {
			t.Fatalf("while they link, a player sees %+v", view)
		}
		fail(b)
		ada := b.Members.ByKey(1)
		if b.Search == nil || !b.Search.Front || b.Match != nil || b.Ranked != nil || b.Referee != nil || len(b.Members) != 1 || ada.InMatch || !ada.Since.Equal(since) {
			t.Errorf("%s, and the room is %s", name, b.Encode())
		}
	}
}

func TestAPartyThatLosesAPlayerDoesNotHoldStrangersUp(t *testing.T) {
	b := newSearch(t, 4)
	for range 3 {
		b.seek("", 1500, 0)
	}
	for _, m := range b.Members[1:] {
		m.Party = wire.Party{Code: "x", Size: 2}
	}
	b.pass(time.Minute)
	b.say(3, wire.TypeCancel)
	b.pass(time.Second)
	if len(b.Members) != 1 || b.Members[0].Key != 1 {
		t.Errorf("the search is %s", b.Encode())
	}
}

func (b *bench) conclude(epoch uint16, v referee.Verdict) {
	b.do(func() error { b.Conclude(b.Referee.Match, epoch, v, b.now); return nil })
}

func (b *bench) outcomes(want ...wire.Outcome) {
	b.Helper()
	var got []wire.Outcome
	if b.Ranked.Decided {
		got = make([]wire.Outcome, len(b.Ranked.Players))
		for _, p := range b.Ranked.Players {
			got[p.Seats.First()] = p.Outcome
		}
	}
	if !slices.Equal(got, want) {
		b.Fatalf("the outcomes are %v, want %v", got, want)
	}
}

func won(seats sim.SeatSet) referee.Verdict { return referee.Verdict{Decided: true, Winners: seats} }

func TestHowADuelIsDecided(t *testing.T) {
	const victory, lost, unrated = wire.Won, wire.Lost, wire.Unrated
	for name, story := range map[string]func(b *bench, first, second wire.Key){
		"a verdict counts once": func(b *bench, _, _ wire.Key) {
			b.conclude(1, won(0b01))
			b.conclude(1, won(0b10))
			b.conclude(1, referee.Verdict{})
			b.outcomes(victory, lost)
		},
		"a draw": func(b *bench, _, _ wire.Key) {
			b.conclude(1, won(0))
			b.outcomes(wire.Drew, wire.Drew)
		},
		"nothing that a player says decides it": func(b *bench, first, second wire.Key) {
			b.say(first, wire.TypeFinish)
			b.say(second, wire.TypeCancel)
			b.pass(time.Hour)
			b.outcomes()
		},
		"a referee that has been replaced has no say": func(b *bench, _, _ wire.Key) {
			b.dead = "a"
			b.pass(TakeOverWithin)
			b.appoint("b")
			b.conclude(1, won(0b10))
			b.pass(time.Hour)
			b.outcomes()
			b.conclude(2, won(0b01))
			b.outcomes(victory, lost)
		},
		"with no referee for 30 s it ends unrated": func(b *bench, _, _ wire.Key) {
			b.dead = "a"
			b.pass(TakeOverWithin + 2*time.Second)
			b.outcomes(unrated, unrated)
			b.do(func() error { b.ShowResults(b.Match.Ranked, nil, b.now); return nil })
			if b.Match != nil || b.Referee != nil {
				b.Errorf("the room is %s", b.Encode())
			}
		},
		"the room outlasts its players until the result is stored": func(b *bench, first, second wire.Key) {
			b.say(second, wire.TypeLeave)
			b.say(first, wire.TypeLeave)
			b.conclude(1, won(0b01))
			b.pass(time.Hour)
			b.outcomes(victory, lost)
			b.do(func() error { b.ShowResults(b.Match.Ranked, nil, b.now); return nil })
			if b.Room != nil {
				b.Error("it stays after that")
			}
		},
		"it is listed, for spectators alone": func(b *bench, _, second wire.Key) {
			b.say(second, wire.TypeLeave)
			b.want(wire.Started, b.try(b.guest(""), 1))
			b.watch()
			if l, listed := b.Listing(); !listed || !l.Ranked || l.Open != 0 || l.Spectators != 1 {
				b.Errorf("it is listed as %+v", l)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, keys := newRanked(t, 2)
			story(b, keys[0], keys[1])
		})
	}
}

func TestACancelThatCrossesTheStartCostsNothing(t *testing.T) {
	b := newSearch(t, 2)
	b.seek("Ann", 1500, 0)
	b.seek("Ann", 1500, 0)
	b.accept()
	b.appoint("a")
	b.pass(10 * time.Second)
	b.admit(0, 1)
	b.say(1, wire.TypeCancel)
	b.outcomes(wire.Unrated, wire.Unrated)
	if b.Ranked.Players[1].OwnName != "Ann" {
		t.Errorf("the second is %+v", b.Ranked.Players[1])
	}
}

func TestAQuitterForfeitsThoughItsTeamWins(t *testing.T) {
	b, _ := newRanked(t, 4)
	b.conclude(1, referee.Verdict{Decided: true, Winners: 0b0010, Forfeited: 0b0001})
	b.outcomes(wire.Forfeited, wire.Won, wire.Lost, wire.Lost)
	for _, p := range b.Ranked.Players {
		if games := b.Ranked.Games(p, b.Spec.Teams()); len(games) != 1 || (games[0].Score == 1) != (p.Outcome == wire.Won) {
			t.Errorf("one who %s has %+v", p.Outcome, games)
		}
	}
}

// released is a ranked room as a server without referees stored it.
const released = `{"format":1,"code":"K7PM","game":"pong","creator":"home","staged":"2026-01-01T00:00:00Z","spec":{"seats":2,"players":2},"terms":2,` +
	`"members":[{"name":"Ada","token":"a","process":"p","profile":"pa","socket":{"node":"n","number":1},"rating":{},"since":"2026-01-01T00:00:00Z","key":1,"seats":1,"inMatch":true},` +
	`{"name":"Bo","token":"b","process":"q","profile":"pb","socket":{"node":"n","number":2},"since":"2026-01-01T00:00:00Z","key":2,"peer":{"id":1,"attempt":0},"seats":2,"inMatch":true}],` +
	`"lastKey":2,"rounds":1,"match":{"round":1,"seed":"7","machines":[{"seats":1,"signer":"AA=="},{"seats":2,"signer":"AQ=="}],"vacant":0,"ranked":"M","asked":true},` +
	`"trial":{"queue":"1v1","began":"2026-01-01T00:00:00Z","askedAt":"2026-01-01T00:01:00Z","finding":{},"decided":%t,` +
	`"parties":[{"member":1,"name":"Ada","profile":"pa","seats":1,"stand":"reported","node":"n","outcome":%q},{"member":2,"name":"Bo","profile":"pb","seats":2,"outcome":%q}]}}`

func TestARoomOfTheReleaseKeepsItsResultOrEndsUnrated(t *testing.T) {
	for record, want := range map[string][]wire.Outcome{
		fmt.Sprintf(released, true, "won", "forfeited"): {wire.Won, wire.Forfeited},
		fmt.Sprintf(released, false, "", ""):            {wire.Unrated, wire.Unrated},
	} {
		b := newBench(t, seats(2))
		var err error
		b.Room, err = Decode([]byte(record))
		b.want(nil, err)
		b.pass(time.Second)
		b.outcomes(want...)
		if !b.Refereed() {
			t.Error("its strangers would link with each other in a rematch")
		}
	}
}
