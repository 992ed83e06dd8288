//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
)

// refused checks a message, and that the game goes on after it.
func (p *player) refused(words, moment string) {
	p.t.Helper()
	p.until("a message that says "+words, func(s status) bool { return s.Screen == "message" && s.says(words) })
	p.screenshot(moment)
	p.choose("Back")
	p.until("a menu again", func(s status) bool { return s.Screen != "message" && s.Focus != "" })
}

func TestRefusedEntry(t *testing.T) {
	s, stopped := serve(t), serve(t)
	stopped.kill()
	// A bot's room fills one of two seats, and two players do not fit.
	code := s.bot("Cy", "--create", "duel").room()
	wrong := "CCCC"
	if code == wrong {
		wrong = "DDDD"
	}
	running := s.bot("Di", "--create", "duel", "--ticks", "100000").room()
	s.bot("Ed", "--join", running, "--ticks", "100000").room()

	for _, c := range [...]struct{ name, server, code, players, words string }{
		{"wrong code", s.url, wrong, "1", "no room has that code"},
		{"too few seats", s.url, code, "2", "that room is full"},
		{"full room", s.url, running, "1", "that room is full"},
		{"unreachable server", stopped.url, code, "1", "cannot reach the server at " + stopped.url},
	} {
		t.Run(c.name, func(t *testing.T) {
			ann := newBrowser(t).play(s, "Ann", "server="+c.server+"&room="+c.code+"&players="+c.players)
			ann.refused(c.words, "message")
			bo := newDesktop(t).open(built("arena"), "Bo", "--server", c.server, "--join", c.code, "--players", c.players)
			bo.refused(c.words, "message")
		})
	}
}

func TestPeerLeaves(t *testing.T) {
	playsOnAlone := func(p *player, leaver string) {
		p.t.Helper()
		left := p.reads(leaver + " left")
		p.screenshot("alone")
		p.until("the match go on", func(s status) bool {
			return len(s.Match.Absent) == 1 && s.Match.Confirmed > left.Match.Confirmed+tickRate
		})
	}
	begin := func(t *testing.T) (page, window) {
		s := serve(t)
		ann := newBrowser(t).play(s, "Ann", creating(plainDuel))
		bo := s.window("Bo", "--join", ann.onScreen("room").Room)
		ann.playing()
		bo.playing()
		return ann, bo
	}
	// A clean quit needs no wait.
	noCountdown := func(p *player) {
		p.t.Helper()
		for _, s := range p.seen() {
			if s.says("takes over in 5 s") {
				p.t.Fatalf("%s had to wait: %q", p.name, s.Text)
			}
		}
	}

	t.Run("by the menu", func(t *testing.T) {
		ann, bo := begin(t)
		ann.tap(escape)
		ann.onScreen("pause")
		ann.choose("Leave the match")
		ann.onScreen("title")
		playsOnAlone(bo.player, "Ann")
		noCountdown(bo.player)
	})
	t.Run("by ending the program", func(t *testing.T) {
		ann, bo := begin(t)
		bo.process.signal(syscall.SIGTERM)
		if status := bo.process.wait(patience); status != 0 {
			t.Errorf("Bo's window exited with status %d", status)
		}
		playsOnAlone(ann.player, "Bo")
		noCountdown(ann.player)
	})
	t.Run("without a word", func(t *testing.T) {
		ann, bo := begin(t)
		ann.visit("about:blank")
		bo.reads("takes over in 5 s")
		bo.screenshot("countdown")
		playsOnAlone(bo.player, "Ann")
	})
}

func TestOtherRevisionIsRefused(t *testing.T) {
	other := buildRevision(t, "9999")
	s := serve(t)
	ann := newBrowser(t).play(s, "Ann", creating(plainDuel))
	bo := newDesktop(t).open(other, "Bo", "--server", s.url, "--join", ann.onScreen("room").Room)
	bo.refused("your game is newer than the other side's", "message")
	if now := ann.awaitFrames(2); now.Screen != "room" || len(now.Lobby.Members) != 1 {
		t.Errorf("Ann should still be alone in her room: %+v", now)
	}
}

// buildRevision builds an Arena that differs only in the number of its rules.
func buildRevision(t *testing.T, revision string) (program string) {
	t.Helper()
	dir, path := t.TempDir(), filepath.Join(root, "game/internal/rules/game.go")
	source, err := os.ReadFile(path)
	check(t, err)
	constant := regexp.MustCompile(`(?m)^const revision = \d+$`)
	if !constant.Match(source) {
		t.Fatalf("%s has no line like %s", path, constant)
	}
	changed, overlay, program := filepath.Join(dir, "game.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "arena")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {path: changed}})
	check(t, err)
	check(t, os.WriteFile(overlay, replace, 0o644))
	check(t, os.WriteFile(changed, constant.ReplaceAll(source, []byte("const revision = "+revision)), 0o644))
	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "-ldflags", "-s -w", "-o", program, "./game/cmd/arena")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOPROXY=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return program
}
