//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/tools/internal/report"
)

// server is a running `retick serve`.
type server struct {
	*process
	url string
}

func serve(t *testing.T, args ...string) *server {
	t.Helper()
	p := start(t, "server", nil, built("retick"), append([]string{"serve", "--loopback", "--listen", "127.0.0.1:0", "--data", t.TempDir()}, args...)...)
	return &server{p, strings.TrimSuffix(p.after(&p.stdout, "Open "), "/")}
}

// serve runs the server as the README does, for players who know it as host.
func (m *machine) serve(host string) *server {
	m.t.Helper()
	p := m.start(m.t, "server", nil, built("retick"), "serve", "--data", m.t.TempDir())
	p.after(&p.stdout, "Open ")
	return &server{p, "http://" + host + ":8080"}
}

// bot is a running `retick bot`.
type bot struct{ *process }

func (s *server) bot(name string, args ...string) bot {
	s.t.Helper()
	args = append([]string{"bot", "--loopback", "--json", "--server", s.url, "--name", name}, args...)
	return bot{start(s.t, name, nil, built("retick"), args...)}
}

// room waits until the bot has its place, and returns the room's code.
func (b bot) room() string {
	b.t.Helper()
	return b.after(&b.stderr, "room ")
}

// result waits for the bot to end well.
func (b bot) result(limit time.Duration) (peer report.Peer) {
	b.t.Helper()
	if status := b.wait(limit); status != 0 {
		b.t.Fatalf("%s exited with status %d: %s", b.name, status, b.stdout.tail())
	}
	check(b.t, json.Unmarshal([]byte(b.stdout.tail()), &peer))
	return peer
}
