//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// saveHero gives a desktop a hero for hosted worlds.
func (d *desktop) saveHero(hero string) {
	d.t.Helper()
	dir := filepath.Join(d.home, "retick", "arena-world")
	check(d.t, os.MkdirAll(dir, 0o700))
	check(d.t, os.WriteFile(filepath.Join(dir, "hero-default.save"), []byte(hero), 0o600))
}

// hostWorld returns once a window is in a world of its own.
func (d *desktop) hostWorld(name string, args ...string) window {
	d.t.Helper()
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
		at := slices.IndexFunc(s.Text, func(text string) bool { return strings.HasPrefix(text, "Code ") })
		if at >= 0 {
			code = strings.TrimPrefix(s.Text[at], "Code ")
		}
		return at >= 0
	})
	return code
}

func TestABrowserKeepsAGiftAndIsToldThatItsHostIsKilled(t *testing.T) {
	s := serve(t)
	desk := newDesktop(t)
	desk.saveHero(`{"version":3,"bag":{"Fang":2}}`)
	ann := desk.hostWorld("Ann", "--server", s.url)
	bo := newBrowser(t).stage(s, "Bo", "room="+ann.worldCode())
	bo.onScreen("world")
	ann.choose("Bag")
	ann.onScreen("bag")
	ann.choose("Fang")
	ann.reads("Give to Bo")
	ann.choose("Give to Bo")
	bo.hasOne("Fang")

	bo.visit(evaluate[string](bo.tab, "location.href"))
	bo.onScreen("world")
	bo.hasOne("Fang")
	ann.process.kill()
	bo.reads("The host is gone")
	bo.screenshot("told")
}

// hasOne opens the bag, and waits until that has one of an item.
func (p *player) hasOne(item string) {
	p.t.Helper()
	p.tap(escape)
	p.onScreen("world-menu")
	p.choose("Bag")
	p.until("one "+item, func(s status) bool { return s.Screen == "bag" && s.value(item) == "1" })
}
