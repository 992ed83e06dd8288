//go:build e2e

package e2e

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/rollback/replay"
)

var siegeFor = flag.Duration("siege", 15*time.Second, "how much of Siege to play")

func TestPhysicsAgreesBetweenAWindowAndABrowser(t *testing.T) {
	const link = "rtt=100ms,loss=5%"
	dir := t.TempDir()
	program, site := filepath.Join(dir, "siege"), filepath.Join(dir, "web")
	for _, args := range [][]string{{"build", "-o", program, "./game/examples/siege"}, {"web", "./game/examples/siege", "-o", site}} {
		build := exec.CommandContext(t.Context(), built("retick"), args...)
		build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOPROXY=off")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("retick %s: %v\n%s", args[0], err, out)
		}
	}
	url, desk, bo := serve(t, "--web", site).url, newDesktop(t), newBrowser(t).blank("Bo")
	window := start(t, "Ann", desk.env(), program, "--loopback", "--server", url, "--name", "Ann", "--link", link)
	ann := newPlayer(t, "Ann", xDevice{desk, window}, new(transcript))
	bo.visit(url + "/?name=Bo&link=" + strings.ReplaceAll(link, "%", "%25") + "&room=" + logged(t, &window.stderr, `in a room code=(\w+)`))
	logged(t, &window.stderr, `(linked) room`)
	desk.xdotool("search", "--sync", "--onlyvisible", "--name", "Siege", "windowfocus")

	// The window's replay grows by the second, and shows how far the match is confirmed.
	path := logged(t, &window.stderr, `saving the replay file=(\S+)`)
	played := func() time.Duration {
		file, err := os.Open(path)
		check(t, err)
		defer file.Close()
		r, err := replay.Read(file)
		if err != nil {
			return 0
		}
		return time.Duration(r.Last()) * time.Second / time.Duration(r.TickRate)
	}
	for turn := 0; played() < *siegeFor; turn++ {
		before, held := played(), [...]key{fire, runLeft, fire, dropStone, fire, aimUp, fire, runRight, fire, aimDown}[turn%10]
		ann.keyDown(held)
		bo.keyDown(held)
		if !eventually(patience, func() bool { return played() > before }) {
			t.Fatalf("the match stands still after %v", before)
		}
		ann.keyUp(held)
		bo.keyUp(held)
		if turn%60 == 9 {
			ann.screenshot("siege")
			bo.screenshot("siege")
		}
	}
	for name, log := range map[string]*transcript{"the window": &window.stderr, "the browser": &bo.console} {
		logged(t, log, `traffic .* rollbacks=([1-9]\d*)`)
		for _, line := range log.all() {
			if strings.Contains(line, "match event=") {
				t.Errorf("%s logged %s", name, line)
			}
			if strings.Contains(line, "traffic") {
				t.Log(name, line)
			}
		}
	}
	t.Log("they played", played())
}

const (
	fire      key = "space"
	dropStone key = "e"
	aimUp     key = "w"
	aimDown   key = "s"
)
