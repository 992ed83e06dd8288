//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/retick/retick/tools/internal/manual"
)

// followTutorial saves the tutorial's files in a new module and builds them. So
// that it needs no network, the module takes the engine from this clone.
func followTutorial(t *testing.T) (dir string) {
	dir = t.TempDir()
	page, err := os.ReadFile(filepath.Join(root, "docs", "tutorial.md"))
	check(t, err)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	check(t, err)
	for _, b := range append(manual.Blocks(string(page)), manual.Block{Title: "go.sum", Code: string(sums)}) {
		if path := filepath.Join(dir, b.Title); b.Title != "" {
			check(t, os.MkdirAll(filepath.Dir(path), 0o755))
			check(t, os.WriteFile(path, []byte(b.Code), 0o644))
		}
	}
	run := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOSUMDB=off", "GOFLAGS=-mod=mod", "GOWORK=off", "CGO_ENABLED=0")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", program, args, err, out)
		}
		return string(out)
	}
	const engine = "github.com/retick/retick"
	run("go", "mod", "init", manual.TutorialModule)
	run("go", "mod", "edit", "-replace", engine+"="+root, "-require", engine+"@v0.0.0")
	run("go", "build", "-o", "bin/", ".", "./server")
	run(built("retick"), "web", ".", "-o", "web")
	if deps := run("go", "list", "-deps", "./server"); strings.Contains(deps, "ebiten") || strings.Contains(deps, engine+"/game") {
		t.Error("the server links Ebitengine or Arena")
	}
	return dir
}

// logged waits for a line that fits a pattern, and returns its one group.
func logged(t *testing.T, log *transcript, pattern string) string {
	t.Helper()
	var found []string
	if fits := regexp.MustCompile(pattern); !eventually(patience, func() bool {
		found = fits.FindStringSubmatch(strings.Join(log.all(), "\n"))
		return found != nil
	}) {
		t.Fatalf("no line fits %s", pattern)
	}
	return found[1]
}

func TestTheTutorialEndsInRankedPlay(t *testing.T) {
	dir := followTutorial(t)
	site, desk, bo := filepath.Join(dir, "web"), newDesktop(t), newBrowser(t).blank("Bo")

	// Ann holds one key. From either seat, that gives seat 0 every round.
	play := func(url, query string, args ...string) *process {
		window := start(t, "Ann", desk.env(), filepath.Join(dir, "bin", "sumo"), append(args, "--loopback", "--server", url, "--name", "Ann")...)
		ann := newPlayer(t, "Ann", xDevice{desk, window}, new(transcript))
		if query == "" {
			query = "room=" + logged(t, &window.stderr, `in a room code=(\w+)`)
		}
		bo.visit(url + "/?name=Bo&" + query)
		logged(t, &window.stderr, `(linked) room`)
		desk.xdotool("search", "--sync", "--onlyvisible", "--name", "sumo", "windowfocus")
		ann.keyDown(runRight)
		defer ann.keyUp(runRight)
		for _, log := range []*transcript{&window.stderr, &bo.console} {
			if winners := logged(t, log, `decided winners=(\S+)`); winners != "[0]" {
				t.Errorf("the winners are %s", winners)
			}
		}
		ann.screenshot("result")
		return window
	}
	first := play(serve(t, "--web", site).url, "")
	bo.leavesByGamepadAndTouch()
	first.kill()

	own := start(t, "sumo's server", nil, filepath.Join(dir, "bin", "server"), "--loopback", "--listen", "127.0.0.1:0", "--data", t.TempDir(), "--web", site)
	bo = bo.browser.blank("Bo")
	window := play(own.after(&own.stdout, "Open "), "ranked", "--ranked")
	const rated = `rated outcome=(\w+)`
	if both := logged(t, &window.stderr, rated) + " " + logged(t, &bo.console, rated); both != "won lost" && both != "lost won" {
		t.Errorf("the outcomes are %s", both)
	}
	bo.screenshot("rated")
}
