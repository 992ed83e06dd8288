//go:build !js

package server

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"testing"

	"github.com/coder/websocket"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

func TestALockedRoomOpensOnlyToItsPassphrase(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	s := listen(t, Config{Loopback: true, Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	ctx := t.Context()
	with := func(passphrase string) lobby.Options {
		opts := options(race, s, "")
		opts.Passphrase, opts.Staging = passphrase, true
		return opts
	}
	host, err := lobby.Create(ctx, with("Crème brûlée"), lobby.RoomSpec{Seats: 3, Public: true})
	wantError(t, err, nil)
	defer host.Close()
	if rooms, _ := lobby.List(ctx, with("")); len(rooms) != 1 || !rooms[0].Locked || !host.Roster().Locked {
		t.Errorf("the list is %+v", rooms)
	}
	for passphrase, want := range map[string]error{"": lobby.ErrLocked, " ": lobby.ErrLocked, "creme brulee": lobby.ErrWrongPassphrase} {
		_, badJoin := lobby.Join(ctx, with(passphrase), host.Code())
		_, badWatch := lobby.Watch(ctx, with(passphrase), host.Code())
		if badJoin != want || badWatch != want {
			t.Errorf("%q gave %v and %v", passphrase, badJoin, badWatch)
		}
	}
	opts := with("  CRE\u0300ME\u00a0 brûlée ")
	friend, err := lobby.Join(ctx, opts, host.Code())
	wantError(t, err, nil)
	friend.Close()
	poll.Until(t, "the friend is away", func() bool { return len(host.Roster().Members) == 2 && !host.Roster().Members[1].Connected })
	opts.Passphrase = ""
	friend, err = lobby.Join(ctx, opts, host.Code()) // to its own seat
	wantError(t, err, nil)
	friend.Close()

	guesses := 0
	for ; !errors.Is(err, lobby.ErrRateLimit) && guesses < 100; guesses++ {
		_, err = lobby.Watch(ctx, with("a guess"), host.Code())
	}
	if guesses > 30 {
		t.Errorf("a client could guess %d times", guesses)
	}
	record := dump(t, s, "rooms")[host.Code()]
	s.Close()
	// The second is the start of the digest that clients send.
	for _, secret := range []string{"brûlée", "baf79d29365a2837"} {
		if bytes.Contains(record, []byte(secret)) || bytes.Contains(log.Bytes(), []byte(secret)) {
			t.Errorf("%s is in %s or in %s", secret, record, &log)
		}
	}
}

func TestManyClientsTogetherHaveFewGuesses(t *testing.T) {
	t.Parallel()
	s := listen(t, Config{Loopback: true, TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}})
	locked := creating(2)
	locked.Passphrase = "right"
	host := enter(t, s, locked)
	guess := wire.Hello{Version: wire.Version, Action: wire.Watch, Game: race.Name, GameVersion: race.Version(), Process: "p", Code: host.welcome.Code, Passphrase: "wrong"}
	for n := range 600 {
		ws, _, err := websocket.Dial(t.Context(), s.URL()+"/"+wire.Path, &websocket.DialOptions{HTTPHeader: http.Header{"X-Forwarded-For": {fmt.Sprintf("2001:db8:%x::1", n)}}})
		wantError(t, err, nil)
		wantError(t, ws.Write(t.Context(), websocket.MessageText, wire.Encode(wire.Message{Type: wire.TypeHello, Hello: &guess})), nil)
		answer, _ := hear(t, ws)
		ws.CloseNow()
		if answer.Error == wire.RateLimit && n >= 64 {
			return
		} else if answer.Error != wire.WrongPassphrase {
			t.Fatalf("guess %d got %+v", n, answer)
		}
	}
	t.Error("every guess was looked at")
}
