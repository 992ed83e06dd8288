package bot

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/tools/internal/report"
)

// running is a bot in a goroutine.
type running struct {
	t     *testing.T
	notes chan string
	done  chan error
	out   bytes.Buffer
	stop  context.CancelFunc
}

func serve(t *testing.T) (url string) {
	t.Parallel()
	srv, err := server.Listen(server.Config{Loopback: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return srv.URL()
}

func start(t *testing.T, c Command) *running {
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	r := &running{t: t, notes: make(chan string, 1000), done: make(chan error, 1), stop: stop}
	c.Loopback, c.JSON = true, true
	go func() {
		// A terminal gets progress often.
		r.done <- c.Run(ctx, &report.Console{Out: &r.out, Err: r, Terminal: true})
		close(r.notes)
	}()
	t.Cleanup(func() {
		stop()
		for range r.notes {
		}
	})
	return r
}

func (r *running) Write(note []byte) (int, error) {
	select {
	case r.notes <- strings.TrimSpace(string(note)):
	default:
	}
	return len(note), nil
}

// says waits for a note with a prefix, and returns the rest of it.
func (r *running) says(prefix string) string {
	r.t.Helper()
	for note := range r.notes {
		if rest, ok := strings.CutPrefix(note, prefix); ok {
			return rest
		}
	}
	r.t.Fatalf("the bot ended with %v, and never said %q", <-r.done, prefix)
	return ""
}

func (r *running) ends(want error) (peer report.Peer) {
	r.t.Helper()
	if err := <-r.done; !errors.Is(err, want) {
		r.t.Fatalf("the bot ended with %v, want %v", err, want)
	}
	if err := json.Unmarshal(r.out.Bytes(), &peer); err != nil {
		r.t.Fatalf("the bot printed %q: %v", &r.out, err)
	}
	return peer
}

func TestResumeTakesTheSeatBack(t *testing.T) {
	url, file := serve(t), filepath.Join(t.TempDir(), "seat")
	host := start(t, Command{Server: url, Ticks: 1 << 20})
	guest := Command{Server: url, Join: host.says("room "), Ticks: 1 << 20, Resume: file}
	first := start(t, guest)
	first.says("playing")
	first.stop()
	first.ends(errStopped)
	host.says("seats [1] left")

	second := start(t, guest)
	host.says("seats [1] joined")
	third := start(t, guest)
	if got := second.ends(lobby.ErrReplaced); got.Seat != 1 {
		t.Errorf("came back as %+v", got)
	}
	third.says("took up the match")
}

func TestWavesStartWithTwoAndLetAThirdIn(t *testing.T) {
	url := serve(t)
	create := Command{Server: url, Ticks: 1 << 20}
	if err := create.Create.UnmarshalText([]byte("waves")); err != nil {
		t.Fatal(err)
	}
	host := start(t, create)
	guest := Command{Server: url, Join: host.says("room "), Ticks: 1 << 20}
	start(t, guest)
	host.says("playing")
	start(t, guest)
	host.says("seats [2] joined")
}

func TestResumeFile(t *testing.T) {
	url, file := serve(t), filepath.Join(t.TempDir(), "seat")
	if err := os.WriteFile(file, []byte("a letter"), 0o600); err != nil {
		t.Fatal(err)
	}
	command := Command{Server: url, Ticks: 12, Resume: file}
	err := <-start(t, command).done
	if kept, _ := os.ReadFile(file); err == nil || string(kept) != "a letter" {
		t.Fatalf("another program's file gave %v, and now holds %q", err, kept)
	}

	if err := os.WriteFile(file, []byte("retick-resume 1\nstale\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	host := start(t, command)
	start(t, Command{Server: url, Join: host.says("room "), Ticks: 12})
	host.ends(nil)
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file outlasts the match: %v", err)
	}
}
