//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestDevRebuildsOnSaveAndLeavesNothingBehind(t *testing.T) {
	dir, desk := t.TempDir(), newDesktop(t)
	source, err := os.ReadFile("testdata/devgame/main.go")
	check(t, err)
	save := func(name, text string) { check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)) }
	save("go.mod", "module devgame\ngo 1.26.0\n")
	save("go.work", "go 1.26.0\nuse (\n.\n"+strconv.Quote(root)+"\n)\n")
	// The desktop has a home of its own, where Go would find no caches.
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	check(t, err)
	gocache, modcache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	env := append(desk.env(), "GOCACHE="+gocache, "GOMODCACHE="+modcache, "GOPROXY=off", "GOFLAGS=", "CGO_ENABLED=0")

	// On a cold cache this outlasts any patience.
	save("main.go", string(source))
	warm := exec.CommandContext(t.Context(), built("retick"), "build", "-C", dir, "-buildvcs=false", "-o", os.DevNull, ".")
	warm.Env = append(os.Environ(), env...)
	if out, err := warm.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	save("main.go", "package main\nfunc main() {}\n")
	plain := start(t, "retick dev with no Play", env, built("retick"), "dev", dir)
	logged(t, &plain.stderr, `(does not call ebitenrun.Play)`)
	if status := plain.wait(patience); status != 1 {
		t.Errorf("it exited with status %d", status)
	}

	save("main.go", string(source))
	dev := start(t, "retick dev", env, built("retick"), "dev", dir, "--", "--link", "rtt=10ms")
	pid := func(edition string) int {
		n, err := strconv.Atoi(logged(t, &dev.stderr, edition+` edition in process (\d+)`))
		check(t, err)
		return n
	}
	running := func(pid int) bool { return syscall.Kill(pid, 0) == nil }
	first := pid("first")
	// The right end of the slider for lag, in a window of 540 by 208. It takes clicks once it is drawn.
	if !eventually(patience, func() bool {
		desk.xdotool("search", "--sync", "--onlyvisible", "--class", "^devgame$", "mousemove", "--window", "%1", "168", "187", "click", "1")
		return strings.Contains(dev.stderr.tail(), "first edition has a slow link")
	}) {
		t.Fatal("the slider did not slow the link")
	}

	save("main.go", string(source)+"var _ = missing\n")
	logged(t, &dev.stderr, `(main.go:\d+:\d+: undefined: missing)`)
	if !running(first) {
		t.Error("a compile error ended the game")
	}
	save("main.go", strings.Replace(string(source), `"first"`, `"second"`, 1))
	second := pid("second")
	logged(t, &dev.stderr, `(second edition has a slow link)`)

	check(t, dev.cmd.Process.Signal(syscall.SIGINT))
	if status := dev.wait(patience); status != 0 || running(first) || running(second) {
		t.Errorf("it exited with status %d; the games run: %v, %v", status, running(first), running(second))
	}
}
