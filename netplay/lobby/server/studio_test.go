//go:build !js

package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/results"
	"github.com/retick/retick/rollback/replay"
)

// ledger is a backend that takes results.
type ledger struct {
	mu      sync.Mutex
	matches []results.Match
}

func (l *ledger) take(_ context.Context, match results.Match) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.matches = append(l.matches, match)
	return nil
}

func (l *ledger) all() []results.Match {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.matches)
}

// byPassword takes "pass:ID" for a token.
func byPassword(_ context.Context, token string) (Account, error) {
	id, ok := strings.CutPrefix(token, "pass:")
	switch {
	case token == "down":
		return Account{}, fmt.Errorf("no database: %w", ErrTryLater)
	case token == "panic":
		panic("a bug")
	case !ok:
		return Account{}, errors.New("wrong password")
	}
	return Account{ID: id}, nil
}

func withToken(opts lobby.Options, token string) lobby.Options {
	opts.Account = &lobby.Account{Server: opts.Server, Token: func(context.Context) (string, error) { return token, nil }}
	return opts
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func tryCreate(t *testing.T, opts lobby.Options) error {
	room, err := lobby.Create(t.Context(), opts, lobby.RoomSpec{Seats: 2})
	if err == nil {
		room.Leave()
	}
	return err
}

func find(t *testing.T, opts lobby.Options) *racer {
	return playing(t, race)(lobby.Find(t.Context(), opts, lobby.Queue{Name: "1v1", Ranked: true}, lobby.RoomSpec{}))
}

// beat has the first of two players win a ranked match, and both leave.
func beat(t *testing.T, s *Server, winner, loser lobby.Options) {
	t.Helper()
	a, b := find(t, winner), find(t, loser)
	a.runs.Store(true)
	poll.Until(t, "there is a result", func() bool { return a.room.Roster().Results != nil })
	a.room.Leave()
	b.room.Leave()
	poll.Until(t, "the room is gone", func() bool { return len(s.rooms.Replica.Rooms()) == 0 })
}

func standing(t *testing.T, opts lobby.Options) lobby.Standing {
	t.Helper()
	_, self, err := lobby.Leaderboard(t.Context(), opts, "1v1")
	wantError(t, err, nil)
	return self
}

func TestTheOwnerSaysWhoComesIn(t *testing.T) {
	a, b := twoNodes(t, Config{Games: []Game{ranked}, Accounts: Accounts{Authenticate: byPassword}})
	guest := options(race, a, "Alex")
	wantError(t, tryCreate(t, guest), lobby.ErrNoAccount)
	for token, want := range map[string]error{
		"guess": lobby.ErrBadAccount, "pass:": lobby.ErrBadAccount, "pass:ada@example.com": lobby.ErrBadAccount, "pass:a b": lobby.ErrBadAccount,
		"pass:guest:" + strings.Repeat("0", 40): lobby.ErrBadAccount, "down": lobby.ErrUnreachable, "panic": lobby.ErrUnreachable,
	} {
		wantError(t, tryCreate(t, withToken(guest, token)), want)
	}

	host, err := lobby.Create(t.Context(), withToken(guest, "pass:1"), lobby.RoomSpec{Seats: 3})
	wantError(t, err, nil)
	defer host.Close()
	second := withToken(options(race, b, "Alex"), "pass:2")
	friend, err := lobby.Join(t.Context(), second, host.Code())
	wantError(t, err, nil)
	if got := friend.Roster().Members; got[0].Player != "1" || got[1].Player != "2" || got[1].Name != "Alex 2" {
		t.Errorf("the members are %+v", got)
	}
	friend.Close()
	friend, err = lobby.Resume(t.Context(), withToken(second, "expired"), friend.Token())
	wantError(t, err, nil)
	defer friend.Close()

	wantError(t, a.Ban(t.Context(), Ban{Player: "2", Until: time.Date(2200, 3, 4, 5, 6, 0, 0, time.Local), Reason: "a secret"}), nil)
	poll.Until(t, "the banned player is out", func() bool { return friend.Err() != nil && len(host.Roster().Members) == 1 })
	for _, err := range []error{friend.Err(), tryCreate(t, second)} {
		if !errors.Is(err, lobby.ErrBanned) || err.Error() != "you are banned from this server until 2200-03-04 05:06" {
			t.Errorf("the banned player is told: %v", err)
		}
	}
	wantError(t, b.Ban(t.Context(), Ban{Player: "2", Until: time.Now().Add(-time.Second)}), nil)
	wantError(t, tryCreate(t, second), nil)
}

func TestAnInvitationElsewhereIsNotSentTheToken(t *testing.T) {
	t.Parallel()
	other := listen(t, Config{Loopback: true, Accounts: Accounts{AllowGuests: true, Authenticate: func(context.Context, string) (Account, error) {
		t.Error("another server got the token")
		return Account{ID: "1"}, nil
	}}})
	host := enter(t, other, creating(2))
	opts := options(race, other, "Ada")
	opts.Server = "127.0.0.1:1"
	room, err := lobby.Join(t.Context(), withToken(opts, "pass:1"), other.URL()+"/?room="+host.welcome.Code)
	wantError(t, err, nil)
	defer room.Close()
	if id := room.Roster().Self.Player; !strings.HasPrefix(id, "guest:") {
		t.Errorf("there the player is %q", id)
	}
}

func TestAPlayersDataFromGuestToErasure(t *testing.T) {
	var delivered ledger
	s, _ := twoNodes(t, Config{Games: []Game{ranked}, Accounts: Accounts{byPassword, true}, Result: delivered.take})
	ctx := t.Context()
	guest, bo := options(race, s, "Ada"), withToken(options(race, s, "Bo"), "pass:bo")
	beat(t, s, guest, bo)

	guestID := standing(t, guest).Player

	// Bo has ratings, which a link would lose.
	wantError(t, lobby.Link(ctx, withToken(guest, "pass:bo")), lobby.ErrCannotLink)
	for range 2 {
		wantError(t, lobby.Link(ctx, withToken(guest, "pass:ada")), nil)
	}
	ada := withToken(options(race, s, "Ada"), "pass:ada") // on another device
	if got := standing(t, ada); got.Player != "ada" || got.Wins != 1 || standing(t, guest).Rank != 0 {
		t.Fatalf("after the link the account has %+v, and the guest %+v", got, standing(t, guest))
	}
	_, badExport := s.Export(ctx, guestID)
	for _, err := range []error{s.Erase(ctx, guestID), s.Ban(ctx, Ban{Player: guestID}), badExport} {
		if !strings.HasSuffix(fmt.Sprint(err), "is now ada") {
			t.Errorf("a command for the guest's old ID gave %v", err)
		}
	}
	wantError(t, lobby.Link(ctx, withToken(guest, "pass:cy")), nil)
	if got := standing(t, withToken(guest, "pass:cy")); got.Rank != 0 {
		t.Errorf("the device's next account has %+v", got)
	}

	past, err := lobby.History(ctx, ada)
	if err != nil || len(past) != 1 || !slices.ContainsFunc(past[0].Results, func(r lobby.Result) bool { return r.Player == "ada" && r.Outcome == lobby.Won }) {
		t.Fatalf("the history is %+v, %v", past, err)
	}
	response, err := http.Get(past[0].Replay)
	wantError(t, err, nil)
	defer response.Body.Close()
	file, _ := io.ReadAll(response.Body)
	recorded, err := replay.Read(bytes.NewReader(file))
	wantError(t, err, nil)
	verdict, err := replay.Verify(ctx, race, recorded)
	if err != nil || verdict.Frame < 100 {
		t.Errorf("the replay gives %+v, %v", verdict, err)
	}

	if s.StartSeason(ctx, race.Name, 3) == nil || s.StartSeason(ctx, "chess", 2) == nil {
		t.Error("a season was skipped, or began in a game that is not ranked")
	}
	for range 2 {
		wantError(t, s.StartSeason(ctx, race.Name, 2), nil)
	}
	wantBoard(t, s, "")
	// Their ratings are now too far apart to meet at once.
	beat(t, s, withToken(options(race, s, "Di"), "pass:di"), withToken(options(race, s, "Ed"), "pass:ed"))
	wantBoard(t, s, "1 Di 1662 1-0, 2 Ed 1338 0-1")
	if first, _ := get(t, s, "/api/leaderboard?season=1"); len(first.Top) != 2 || first.Top[0].Player != "ada" {
		t.Errorf("the first season's leaderboard is %+v", first)
	}
	poll.Until(t, "both results are delivered", func() bool {
		return slices.ContainsFunc(delivered.all(), func(m results.Match) bool { return m.Season == 2 })
	})

	data, err := s.Export(ctx, "ada")
	if err != nil || len(data.Profiles) != 1 || len(data.Matches) != 1 {
		t.Fatalf("the export is %+v, %v", data, err)
	}
	room, err := lobby.Create(ctx, ada, lobby.RoomSpec{Seats: 2})
	wantError(t, err, nil)
	wantError(t, s.Erase(ctx, "ada"), ErrOnline)
	room.Leave()
	poll.Until(t, "the player is erased, and no result waits", func() bool { return s.Erase(ctx, "ada") == nil && count(t, s, "outbox") == 0 })
	for _, name := range []string{"profiles", "history", "files", "accounts", "service", "rooms"} {
		for key, value := range dump(t, s, name) {
			if bytes.Contains(value, []byte(`"Ada"`)) || bytes.Contains(value, []byte(`"ada"`)) {
				t.Errorf("%s %s still holds %q", name, key, value)
			}
		}
	}
	first, _ := get(t, s, "/api/leaderboard?season=1")
	past, _ = lobby.History(ctx, bo)
	if len(first.Top) != 1 || len(past) != 1 || past[0].Replay != "" || standing(t, ada).Rank != 0 {
		t.Errorf("afterwards the leaderboard is %+v, and the opponent has %+v", first, past)
	}
}

func TestAServerWithGamesServesNoOthersAndNoOldOnes(t *testing.T) {
	const link = "https://example.com/get"
	s, _ := twoNodes(t, Config{Games: []Game{Unranked(race.Name)}, LeastRevision: map[string]int{race.Name: 2}, UpdateLink: link})
	revision := func(n uint32) lobby.Options {
		game := race
		game.Revision = n
		return options(game, s, "")
	}
	chess := revision(2)
	chess.Game = "chess"
	wantError(t, tryCreate(t, chess), lobby.ErrNoGame)
	wantError(t, tryCreate(t, revision(1)), lobby.OutdatedError{Link: link})

	host, err := lobby.Create(t.Context(), revision(3), lobby.RoomSpec{Seats: 2})
	wantError(t, err, nil)
	defer host.Close()
	_, err = lobby.Join(t.Context(), revision(2), host.Code())
	wantError(t, err, lobby.OutdatedError{Link: link})
	_, err = lobby.Join(t.Context(), revision(4), host.Code())
	wantError(t, err, lobby.ErrOtherOutdated)

	var rooms []*lobby.Room
	for _, n := range []uint32{2, 3, 3} {
		room, err := lobby.Find(t.Context(), revision(n), lobby.Queue{Name: "q"}, lobby.RoomSpec{Seats: 4})
		wantError(t, err, nil)
		defer room.Leave()
		rooms = append(rooms, room)
	}
	poll.Until(t, "each side is told who is old", func() bool {
		return rooms[0].Roster().Queue == lobby.QueueStatus{Newer: 2, Link: link} && rooms[1].Roster().Queue == lobby.QueueStatus{Others: 1, Older: 1}
	})
}

func TestAMountedServerPlaysUnderAnyPath(t *testing.T) {
	t.Parallel()
	s, err := New(Config{Loopback: true, Games: []Game{ranked}, Log: slog.New(slog.DiscardHandler)})
	wantError(t, err, nil)
	t.Cleanup(s.Close)
	mux := http.NewServeMux()
	mux.Handle("/games/retick/", http.StripPrefix("/games/retick", s))
	own := httptest.NewServer(mux)
	t.Cleanup(own.Close)
	ada, bo := options(race, s, "Ada"), options(race, s, "Bo")
	wantError(t, tryCreate(t, ada), lobby.ErrUnreachable) // its own port would go round the owner's middleware
	ada.Server, bo.Server = own.URL+"/games/retick", own.URL+"/games/retick"
	beat(t, s, ada, bo)
	if got := standing(t, ada); got.Wins != 1 {
		t.Errorf("the winner has %+v", got)
	}
}

func TestAResultIsOfferedUntilTheHookTakesIt(t *testing.T) {
	t.Parallel()
	var offered ledger
	s := listen(t, Config{Loopback: true, Games: []Game{ranked}, Result: func(ctx context.Context, match results.Match) error {
		offered.take(ctx, match)
		if len(offered.all()) == 1 {
			panic("a bug")
		}
		return nil
	}})
	beat(t, s, options(race, s, "Ada"), options(race, s, "Bo"))
	poll.Until(t, "the outbox is empty", func() bool { return count(t, s, "outbox") == 0 })
	if got := offered.all(); len(got) != 2 || got[0].ID != got[1].ID {
		t.Errorf("the hook got %+v", got)
	}
}

func TestADrainingNodeEndsNoMatchAndStartsNone(t *testing.T) {
	t.Parallel()
	s := listen(t, Config{Loopback: true, Games: []Game{ranked}})
	ada, bo := duel(t, race, s, s)
	waiting, err := lobby.Find(t.Context(), options(race, s, "Di"), lobby.Queue{Name: "q"}, lobby.RoomSpec{Seats: 2})
	wantError(t, err, nil)
	defer waiting.Close()
	drained := make(chan error, 1)
	go func() { drained <- s.Drain(t.Context()) }()
	poll.Until(t, "the node is unhealthy", func() bool {
		_, status := get(t, s, "/healthz")
		return status == http.StatusServiceUnavailable && !s.rooms.Referees.Spare()
	})
	speak(t, s, seeking("Cy", "c")).refused(wire.TypeError, wire.Draining)
	poll.Until(t, "the one who was searching is told", func() bool { return errors.Is(waiting.Err(), lobby.ErrBusy) })
	bo.playsOn()
	if len(drained) > 0 {
		t.Fatal("it drained with a match on")
	}
	ada.runs.Store(true)
	wantError(t, <-drained, nil)
	s.Close()
	ada.wantResult("won 1662 162")
	bo.wantResult("lost 1338 -162")
}

func TestTheRefereeIsOnTheNodeNearestToThePlayers(t *testing.T) {
	far, near := twoNodes(t, Config{Games: []Game{ranked}})
	poll.Until(t, "the nodes have met", func() bool { return far.nodes.Spare() })
	var pair []*speaker
	for _, name := range []string{"a", "b"} {
		h := seeking(name, name)
		h.RoundTrips = wire.RoundTrips{far.URL(): 90, near.URL(): 10}
		pair = append(pair, enter(t, far, h))
	}
	meet(pair[0], pair[1])
	poll.Until(t, "the near node referees", func() bool { return near.Stats().Matches == 1 })

	// A real client measures both, whichever it asks.
	seek(t, race, far, "Cy")
	if !slices.ContainsFunc(far.rooms.Replica.Rooms(), func(r *room.Room) bool { return r.Match == nil && len(r.Members[0].RoundTrips) == 2 }) {
		t.Error("the client did not measure both nodes")
	}
}

func TestAPlayerWhoseOpponentNeverEntersGetsTheNext(t *testing.T) {
	t.Parallel()
	s := listen(t, Config{Loopback: true, Games: []Game{ranked}, Store: kvstore.NewMemory()})
	ada := seek(t, race, s, "Ada")
	ghost := enter(t, s, seeking("Ghost", "g"))
	ghost.until(func(r wire.Room) bool { return r.Match != nil && r.Match.Epoch > 0 })
	if roster := ada.room.Roster(); !roster.Searching || roster.Started || roster.Self.InMatch {
		t.Errorf("before all have linked, the game sees %+v", roster)
	}
	ghost.ws.CloseNow()
	bo := seek(t, race, s, "Bo")
	ada.runs.Store(true)
	bo.wantResult("lost 1338 -162")
	wantBoard(t, s, adaWonOnce)
}

func TestAGuestWhoSignsUpInMidMatchWinsItForTheAccount(t *testing.T) {
	t.Parallel()
	var delivered ledger
	s := listen(t, Config{Loopback: true, Games: []Game{ranked}, Accounts: Accounts{byPassword, true}, Result: delivered.take})
	guest, rival := options(race, s, "Ada"), withToken(options(race, s, "Bo"), "pass:bo")
	ada, bo := find(t, guest), find(t, rival)
	ada.playsOn()
	_, err := lobby.Find(t.Context(), rival, lobby.Queue{Name: "1v1", Ranked: true}, lobby.RoomSpec{})
	wantError(t, err, lobby.ErrQueued)
	wantError(t, lobby.Link(t.Context(), withToken(guest, "pass:ada")), nil)

	// A ban reaches a player who has no socket too.
	bo.room.Close()
	wantError(t, s.Ban(t.Context(), Ban{Player: "bo"}), nil)
	poll.Until(t, "the banned player has no seat", func() bool { return len(ada.room.Roster().Members) == 1 })
	poll.Until(t, "the result is delivered", func() bool { return len(delivered.all()) > 0 })
	if got := delivered.all()[0].Players; !slices.ContainsFunc(got, func(p results.Player) bool { return p.ID == "ada" && p.Outcome == results.Won }) {
		t.Errorf("the backend got %+v", got)
	}
}
