//go:build !js

package serve

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/tools/internal/site"
)

var quiet = slog.New(slog.DiscardHandler)

func parse(t *testing.T, args ...string) *Command {
	t.Helper()
	var c Command
	if _, err := kong.Must(&c).Parse(args); err != nil {
		t.Fatal(err)
	}
	return &c
}

func TestServesUntilStopped(t *testing.T) {
	dir := t.TempDir()
	c := parse(t, "--listen", ":0", "--loopback", "--data", t.TempDir(), "--web", dir)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- c.run(ctx, ctx, Service{Page: site.Find}, stdout, quiet)
		stdout.Close()
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	url := strings.TrimSpace(strings.TrimPrefix(line, "Open "))
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("printed %q", line)
	}

	expect := func(path string, status int, text string) {
		t.Helper()
		response, err := http.Get(url + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if body, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(body), text) {
			t.Errorf("%s: %s %s", path, response.Status, body)
		}
	}
	expect("/healthz", 200, "ok")
	expect("/", 503, "web PACKAGE -o "+dir)
	for _, name := range []string{"game.wasm", "wasm_exec.js", "index.html"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("<title>"+name+"</title>"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect("/", 200, "<title>index.html</title>")
	expect("/game.wasm", 200, "game.wasm")

	second := parse(t, "--listen", strings.TrimPrefix(url, "http://"), "--loopback", "--data", t.TempDir())
	if err := second.run(ctx, ctx, Service{Page: site.Find}, io.Discard, quiet); err == nil || !strings.Contains(err.Error(), "--listen") {
		t.Errorf("a second server on the port: %v", err)
	}

	opts := lobby.Options{Server: url, Game: "any"}
	room, err := lobby.Create(ctx, opts, lobby.RoomSpec{Seats: 2})
	if err != nil {
		t.Fatal(err)
	}
	defer room.Close()
	stop()
	if err := <-done; err != nil {
		t.Errorf("stopping: %v", err)
	}
	if _, err := lobby.Join(t.Context(), opts, room.Code()); !errors.Is(err, lobby.ErrUnreachable) {
		t.Errorf("joining a stopped server: %v", err)
	}
}
