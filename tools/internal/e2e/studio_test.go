//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/retick/retick/game/examples/sumo/rules"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	lobbyserver "github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/lobby/server/jwtauth"
	"github.com/retick/retick/netplay/lobby/server/results"
	"github.com/retick/retick/netplay/lobby/store"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
	ownserver "github.com/retick/retick/tools/serve"
)

// studioVar makes the test program a studio's server.
const studioVar = "E2E_STUDIO"

const (
	tokenSecret   = "a secret that only the studio has"
	webhookSecret = "YSBzZWNyZXQgb2YgdGhlIHN0dWRpbydzIGJhY2tlbmQ="
)

var rankedSumo = lobbyserver.Ranked(rules.Game, lobbyserver.Ladder{Name: "1v1", Seats: 2})

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func claims(player string) jwt.MapClaims {
	return jwt.MapClaims{"sub": player, "aud": "sumo", "exp": time.Now().Add(time.Hour).Unix()}
}

func signed(claims jwt.MapClaims, secret string) string {
	return must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret)))
}

// serveStudio is a studio's own HTTP server, with Retick mounted in it.
func serveStudio(addr, dir, backend string) {
	ctx := context.Background()
	srv := must(lobbyserver.New(lobbyserver.Config{
		Loopback: true, Games: []lobbyserver.Game{rankedSumo}, Log: slog.Default(),
		Store:    must(store.Open(ctx, store.Config{Dir: dir})),
		Accounts: lobbyserver.Accounts{Authenticate: must(jwtauth.New(ctx, jwtauth.Config{Secret: []byte(tokenSecret), Audience: "sumo"}))},
		Result:   must(results.Webhook(backend, webhookSecret)),
	}))
	mux := http.NewServeMux()
	mux.Handle("/retick/", http.StripPrefix("/retick", srv))
	mux.HandleFunc("/login/{player}", func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, signed(claims(r.PathValue("player")), tokenSecret))
	})
	mux.HandleFunc("/ban/{player}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, srv.Ban(r.Context(), lobbyserver.Ban{Player: r.PathValue("player")}))
	})
	mux.HandleFunc("/undelivered", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, srv.Stats().WaitingResults) })
	listener := must(net.Listen("tcp", addr))
	fmt.Println("Open http://" + listener.Addr().String())
	log.Fatal(http.Serve(listener, mux))
}

func serveSumo() { ownserver.Main(rankedSumo) }

func fetchText(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// shop is a studio's backend, which gives a coin for each win.
type shop struct {
	url string

	mu         sync.Mutex
	coins      map[string]int
	seen       map[string]bool
	deliveries int
}

// newShop calls granted after it has given the coins for a match, and before it answers.
func newShop(t *testing.T, granted func()) *shop {
	s := &shop{coins: map[string]int{}, seen: map[string]bool{}}
	backend := httptest.NewServer(must(results.Receiver(webhookSecret, func(_ context.Context, match results.Match) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.deliveries++
		if s.seen[match.ID] {
			return nil
		}
		s.seen[match.ID] = true
		for _, p := range match.Players {
			if p.Outcome == results.Won {
				s.coins[p.ID]++
			}
		}
		granted()
		return nil
	})))
	t.Cleanup(backend.Close)
	s.url = backend.URL
	return s
}

func (s *shop) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprint(s.coins, " after ", s.deliveries)
}

// wrestle has two players called Alex queue for Sumo. The first pushes, and the second stands still.
// It returns once both are playing, with a function that waits for the end.
func wrestle(t *testing.T, winner, loser *lobby.Account) (wait func()) {
	var playing, done sync.WaitGroup
	for _, account := range []*lobby.Account{winner, loser} {
		push := func(seat sim.Seat, _ *rules.State) rules.Input {
			if account != winner {
				return 0
			}
			return []rules.Input{rules.Right, rules.Left}[seat]
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		s := session.Online(ctx, session.Config[rules.State, rules.Input, rules.Bump]{
			Game: rules.Game, Hooks: netplay.Hooks[rules.State, rules.Input, rules.Bump]{Input: push}, Ephemeral: true, OneMatch: true, Log: slog.New(slog.DiscardHandler),
		}, session.Launch{Name: "Alex", Account: account, Loopback: true, Entry: session.Entry{Way: session.Ranked, Text: "1v1"}}, lobby.RoomSpec{})
		playing.Add(1)
		began := sync.OnceFunc(playing.Done)
		done.Go(func() {
			defer cancel()
			defer began()
			for view := range s.Updates() {
				if view.Stage == session.Running {
					began()
				} else if view.Err != nil {
					t.Error(view.Err)
				}
			}
		})
	}
	t.Cleanup(done.Wait)
	playing.Wait()
	return done.Wait
}

func holding(server, token string) *lobby.Account {
	return &lobby.Account{Server: server, Token: func(context.Context) (string, error) { return token, nil }}
}

func wantRefusal(t *testing.T, server string, account *lobby.Account, want error) {
	t.Helper()
	opts := lobby.Options{Server: server, Game: rules.Game.Name, Version: rules.Game.Version(), Profile: lobby.NewProfile(), Account: account}
	room, err := lobby.Find(t.Context(), opts, lobby.Queue{Name: "1v1", Ranked: true}, lobby.RoomSpec{})
	if err == nil {
		room.Leave()
	}
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestAStudioRewardsAWinOnceThoughItsServerIsKilled(t *testing.T) {
	t.Parallel()
	granted, killed := make(chan struct{}), make(chan struct{})
	backend := newShop(t, func() {
		close(granted)
		select {
		case <-killed:
		case <-t.Context().Done():
		}
	})
	dir := t.TempDir()
	open := func(addr string) *server {
		p := start(t, "studio", []string{studioVar + "=mounted"}, "/proc/self/exe", addr, dir, backend.url)
		return &server{p, p.after(&p.stdout, "Open ")}
	}
	studio := open("127.0.0.1:0")
	site := studio.url
	retick := site + "/retick"
	login := func(player string) *lobby.Account {
		return &lobby.Account{Server: retick, Token: func(context.Context) (string, error) { return fetchText(site + "/login/" + player) }}
	}

	expired, elsewhere := claims("ada"), claims("ada")
	expired["exp"], elsewhere["aud"] = time.Now().Add(-time.Hour).Unix(), "forum"
	unsigned := must(jwt.NewWithClaims(jwt.SigningMethodNone, claims("ada")).SignedString(jwt.UnsafeAllowNoneSignatureType))
	for _, token := range []string{signed(expired, tokenSecret), signed(claims("ada"), "a guess"), unsigned, signed(elsewhere, tokenSecret)} {
		wantRefusal(t, retick, holding(retick, token), lobby.ErrBadAccount)
	}
	wantRefusal(t, retick, nil, lobby.ErrNoAccount)
	wantRefusal(t, retick, login("mal"), nil)
	if answer, err := fetchText(site + "/ban/mal"); answer != "<nil>" {
		t.Fatal(answer, err)
	}

	over := wrestle(t, login("ada"), login("bo"))
	select {
	case <-granted:
	case <-time.After(patience):
		t.Fatal("no result reached the backend")
	}
	studio.kill()
	close(killed)
	open(strings.TrimPrefix(site, "http://"))
	delivered := eventually(patience, func() bool {
		waiting, _ := fetchText(site + "/undelivered")
		return waiting == "0"
	})
	if got := backend.String(); !delivered || !strings.HasPrefix(got, "map[ada:1] after ") || strings.HasSuffix(got, " after 1") {
		t.Errorf("the coins are %s deliveries", got)
	}
	over()
	wantRefusal(t, retick, login("mal"), lobby.ErrBanned)
}

func TestAStudiosFlagsCommandsAndDraining(t *testing.T) {
	t.Parallel()
	const adminToken = "RETICK_ADMIN_TOKEN=only for the operator"
	backend, dir := newShop(t, func() {}), t.TempDir()
	open := func(more ...string) *server {
		p := start(t, "server", []string{studioVar + "=flags", adminToken, "RETICK_JWT_SECRET=" + tokenSecret}, "/proc/self/exe", append(more,
			"--loopback", "--listen", "127.0.0.1:0", "--data", dir, "--jwt-audience", "sumo", "--webhook", backend.url, "--webhook-secret", webhookSecret)...)
		return &server{p, p.after(&p.stdout, "Open ")}
	}
	s := open()
	as := func(player string) *lobby.Account { return holding(s.url, signed(claims(player), tokenSecret)) }
	over := wrestle(t, as("auth0|ada"), as("bo"))
	s.signal(syscall.SIGTERM)
	over()
	if status := s.wait(patience); status != 0 {
		t.Errorf("after draining, the server exited with status %d", status)
	}

	s = open("--least-revision", "sumo=2", "--update-link", "https://example.com/sumo")
	if !eventually(patience, func() bool { return strings.HasPrefix(backend.String(), "map[auth0|ada:1]") }) {
		t.Errorf("the coins are %s deliveries", backend)
	}
	wantRefusal(t, s.url, as("bo"), lobby.OutdatedError{Link: "https://example.com/sumo"})
	files := t.TempDir()
	run := func(status int, args ...string) string {
		t.Helper()
		p := start(t, args[0], []string{adminToken, "RETICK_SERVER=" + s.url}, "env", append([]string{"-C", files, built("retick")}, args...)...)
		if got := p.wait(patience); got != status {
			t.Fatalf("%q exited with status %d", args, got)
		}
		return strings.Join(p.stdout.all(), "\n")
	}
	run(0, "doctor", s.url, "--loopback", "--account-token", signed(claims("doctor"), tokenSecret))
	run(1, "admin", "--admin-token", "a wrong guess at it", "bans")

	var data lobbyserver.PlayerData
	check(t, json.Unmarshal([]byte(run(0, "admin", "export", "auth0|ada")), &data))
	if len(data.Matches) != 1 || len(data.Profiles) != 1 {
		t.Fatalf("the export is %+v", data)
	}
	run(0, "admin", "replay", data.Matches[0].ID)
	file, err := os.Open(filepath.Join(files, data.Matches[0].ID+replay.Extension))
	check(t, err)
	defer file.Close()
	recorded, err := replay.Read(file)
	check(t, err)
	_, err = replay.Verify(t.Context(), rules.Game, recorded)
	check(t, err)

	run(0, "admin", "desyncs")
	run(1, "admin", "desync", data.Matches[0].ID)
	run(0, "admin", "season", "sumo", "2")
	run(1, "admin", "season", "sumo", "4")
	run(0, "admin", "ban", "bo", "--days", "7", "--reason", "stands still")
	if bans := run(0, "admin", "bans"); !strings.Contains(bans, "stands still") {
		t.Errorf("the bans are %s", bans)
	}
	run(0, "admin", "unban", "bo")
	if bans := run(0, "admin", "bans"); bans != "[]" {
		t.Errorf("the bans are %s", bans)
	}
}
