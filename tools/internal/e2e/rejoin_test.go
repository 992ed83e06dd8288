//go:build e2e

package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

func TestReloadedPageGetsItsSeatBack(t *testing.T) {
	s := serve(t)
	ann := newBrowser(t).play(s, "Ann", "")
	bo := s.window("Bo", "--join", ann.createByMenu(plainDuelOptions...))
	ann.pick("Kestrel")
	bo.pick("Bram")
	ann.moves(bo.player)

	before := ann.now()
	check(t, proto.PageReload{}.Call(ann.timed()))
	isBack(t, before, ann.player, bo.player)
}

func TestRestartedWindowGetsItsSeatBack(t *testing.T) {
	s, machine := serve(t), newDesktop(t)
	ann := newBrowser(t).play(s, "Ann", creating(plainDuel))
	bo := machine.open(built("arena"), "Bo", "--server", s.url, "--join", ann.onScreen("room").Room)
	bo.moves(ann.player)

	bo.process.kill()
	ann.reads("Waiting for Bo")
	ann.screenshot("waiting")
	// With neither the server nor the code, only the stored ticket leads back.
	isBack(t, bo.now(), machine.open(built("arena"), "Bo").player, ann.player)
}

// isBack checks that a player, given no key, has the seat of before in the same
// timeline.
func isBack(t *testing.T, before status, p, other *player) {
	t.Helper()
	back := p.until("the match again", func(s status) bool {
		return s.Match.Rejoins > 0 && s.Match.Phase == "playing" && len(s.Match.Absent) == 0
	})
	t.Logf("%s was playing again %v after its last frame", p.name, back.Time.Sub(before.Time).Round(10*time.Millisecond))
	if back.Room != before.Room || !slices.Equal(back.Match.Local, before.Match.Local) || back.Match.Confirmed < before.Match.Confirmed {
		t.Fatalf("%s left\n%+v\nand came back to\n%+v", p.name, before, back)
	}
	p.moves(other)
	agree(t, p, other)
	p.screenshot("back")
}
