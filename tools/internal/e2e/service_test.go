//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/tools/internal/report"
)

// matchLimit bounds a whole duel between bots, on a loaded machine.
const matchLimit = 6 * time.Minute

// rankedBot is a bot in the 1v1 queue.
type rankedBot struct{ bot }

// queue starts a bot that keeps its profile under a test's home.
func (s *server) queue(home, name string) rankedBot {
	s.t.Helper()
	args := []string{"bot", "--loopback", "--json", "--server", s.url, "--name", name, "--profile", name, "--queue", "1v1", "--ranked"}
	return rankedBot{bot{start(s.t, name, []string{"XDG_CONFIG_HOME=" + home}, built("retick"), args...)}}
}

type rankedResult struct {
	report.Peer
	Outcome lobby.Outcome
	Rating  int
}

func (b rankedBot) rated() (r rankedResult) {
	b.t.Helper()
	b.result(matchLimit)
	check(b.t, json.Unmarshal([]byte(b.stdout.tail()), &r))
	return r
}

func (b rankedBot) awaitPlay() { b.t.Helper(); b.after(&b.stderr, "playing: ") }

// wantBoard checks the leaderboard's rows, as "rating wins+losses+draws" by name.
func (s *server) wantBoard(want map[string]string) {
	s.t.Helper()
	var got map[string]string
	if !eventually(patience, func() bool {
		response, err := http.Get(s.url + "/api/leaderboard?game=arena&queue=1v1")
		check(s.t, err)
		defer response.Body.Close()
		var board struct{ Top []lobby.Standing }
		check(s.t, json.NewDecoder(response.Body).Decode(&board))
		got = map[string]string{}
		for _, row := range board.Top {
			got[row.Name] = fmt.Sprint(row.Rating, " ", row.Wins+row.Losses+row.Draws)
		}
		return fmt.Sprint(got) == fmt.Sprint(want)
	}) {
		s.t.Errorf("the leaderboard is %v, want %v", got, want)
	}
}

// outlive has players of the first node go on through a failure, which returns the
// node that is left. One result has been acknowledged before it, one match is
// running, and one room is waiting.
func outlive(t *testing.T, first, second *server, fail func() *server) {
	home := t.TempDir()
	ada, quitter := first.queue(home, "Ada"), second.queue(home, "Quitter")
	quitter.awaitPlay()
	quitter.signal(syscall.SIGINT)
	if r := ada.rated(); r.Outcome != lobby.Won || r.Rating != 1662 {
		t.Fatalf("against a quitter: %+v", r)
	}
	ada, bo := first.queue(home, "Ada"), second.queue(home, "Bo")
	host := first.bot("Host", "--create", "duel", "--ticks", "240")
	code := host.room()
	ada.awaitPlay()

	left := fail()
	began := time.Now()
	guest := left.bot("Guest", "--join", code, "--ticks", "240")
	guest.room()
	t.Logf("a join took %v", time.Since(began))
	if a, b := host.result(patience), guest.result(patience); a.Hash != b.Hash || a.Frame != 240 {
		t.Errorf("the waiting room played to %+v and %+v", a, b)
	}
	a, b := ada.rated(), bo.rated()
	if played := fmt.Sprint(a.Outcome, b.Outcome); a.Hash != b.Hash || a.Rejoins+b.Rejoins > 0 || !strings.Contains("wonlost lostwon drewdrew", played) {
		t.Errorf("the running match ended with %+v and %+v", a, b)
	}
	left.wantBoard(map[string]string{"Ada": fmt.Sprint(a.Rating, " 2"), "Bo": fmt.Sprint(b.Rating, " 1"), "Quitter": "1338 1"})
}

func TestANodeIsKilledAndRestarted(t *testing.T) {
	t.Parallel()
	args := []string{"--data", t.TempDir(), "--listen", freeAddr(t, 0)}
	node := serve(t, args...)
	outlive(t, node, node, func() *server {
		node.kill()
		return serve(t, args...)
	})
}

func TestAClusterLosesANodeAndANATSServer(t *testing.T) {
	t.Parallel()
	servers, url := startNATS(t)
	a, b := serve(t, "--nats", url), serve(t, "--nats", url)
	worldOutlived := spreadAWorld(t, a, b)
	outlive(t, a, b, func() *server {
		conn, err := nats.Connect(url)
		check(t, err)
		defer conn.Close()
		js, err := conn.JetStream()
		check(t, err)
		rooms, err := js.StreamInfo("retick_rooms")
		check(t, err)
		a.kill()
		servers[rooms.Cluster.Leader].kill()
		return b
	})
	worldOutlived()
}

func TestAPulledCableLosesARankedMatch(t *testing.T) {
	t.Parallel()
	node, home := serve(t), t.TempDir()
	ada, puller := node.queue(home, "Ada"), node.queue(home, "Puller")
	puller.awaitPlay()
	puller.signal(syscall.SIGSTOP) // its sockets stay open, and say nothing
	if r := ada.rated(); r.Outcome != lobby.Won {
		t.Errorf("the one who stayed has %+v", r)
	}
	node.wantBoard(map[string]string{"Ada": "1662 1", "Puller": "1338 1"})
}

// freeAddr returns the nth of some addresses below the ports that the system hands out.
func freeAddr(t *testing.T, n int) string {
	for port := 21000 + n; ; port += 10 {
		if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			check(t, l.Close())
			return l.Addr().String()
		}
	}
}

// startNATS runs three NATS servers, by name, and returns their URLs.
func startNATS(t *testing.T) (servers map[string]*process, url string) {
	dir := t.TempDir()
	program := filepath.Join(dir, "nats-server")
	if out, err := exec.Command("go", "build", "-o", program, "github.com/nats-io/nats-server/v2").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var clients, routes []string
	for i := range 3 {
		clients, routes = append(clients, freeAddr(t, 1+i)), append(routes, freeAddr(t, 4+i))
	}
	servers = map[string]*process{}
	for i, name := range []string{"a", "b", "c"} {
		conf := filepath.Join(dir, name+".conf")
		check(t, os.WriteFile(conf, fmt.Appendf(nil, `server_name: %s, listen: %q
			jetstream { store_dir: %q, sync_interval: always }
			cluster { name: retick, listen: %q, ping_interval: "1s", ping_max: 3, routes: ["nats://%s"] }`,
			name, clients[i], filepath.Join(dir, name), routes[i], strings.Join(routes, `", "nats://`)), 0o600))
		p := start(t, "NATS "+name, nil, program, "-c", conf)
		eventually(patience, func() bool { return strings.Contains(strings.Join(p.stderr.all(), ""), "Server is ready") })
		servers[name] = p
	}
	return servers, "nats://" + strings.Join(clients, ",nats://")
}
