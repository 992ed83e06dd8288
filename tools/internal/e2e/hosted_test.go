//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// hostWorld has a desktop host a world with a saved hero, and returns once it is in it.
func (d *desktop) hostWorld(name, hero string, args ...string) window {
	d.t.Helper()
	dir := filepath.Join(d.home, "retick", "arena-world")
	check(d.t, os.MkdirAll(dir, 0o700))
	check(d.t, os.WriteFile(filepath.Join(dir, "hero-default.save"), []byte(hero), 0o600))
	w := d.open(built("arena"), name, args...)
	w.choose("Open world")
	w.onScreen("world-gate")
	w.choose("Host a world")
	w.onScreen("world-host")
	w.choose("Host")
	w.onScreen("world")
	return w
}

// worldCode opens the menu of a hosted world, and reads its code there.
func (w window) worldCode() (code string) {
	w.tap(escape)
	w.until("the code", func(s status) bool {
		at := slices.IndexFunc(s.Words, func(text string) bool { return strings.HasPrefix(text, "Code ") })
		if at >= 0 {
			code = strings.TrimPrefix(s.Words[at], "Code ")
		}
		return at >= 0
	})
	return code
}

func TestABrowserKeepsAGiftWhenItsHostIsKilled(t *testing.T) {
	s := serve(t)
	desk := newDesktop(t)
	ann := desk.hostWorld("Ann", `{"version":3,"bag":{"Fang":2}}`, "--server", s.url)
	bo := newBrowser(t).stage(s, "Bo", "room="+ann.worldCode())
	bo.onScreen("world")
	ann.choose("Bag")
	ann.choose("Fang")
	ann.choose("Give to Bo")
	hasFang := func(s status) bool { return s.World.Bag["Fang"] == 1 }
	bo.until("the gift", hasFang)

	ann.process.kill()
	bo.reads("The host is gone")
	bo.screenshot("told")
	ann = desk.open(built("arena"), "Ann", "--server", s.url, "--host")
	ann.until("the one that is left", hasFang)
	bo.visit(s.url + "/?status&name=Bo&room=" + ann.worldCode())
	bo.until("the gift, in another visit", hasFang)
}
