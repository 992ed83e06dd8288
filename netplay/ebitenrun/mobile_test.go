//go:build linux

package ebitenrun

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

// Go finds an Android app's folders as it does Linux's, and the app has neither variable.
func TestAPhoneNeedsNoFlagsAndNoHome(t *testing.T) {
	folder := t.TempDir()
	s := newSite(t)
	t.Setenv("HOME", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	app := tallyApp{Controls: Poll(func(int) uint8 { return 1 }), Draw: func(*ebiten.Image, *View[tally]) {}}
	refuses := func(folder, want string) {
		if _, err := Mobile(race(), app, folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	refuses(folder, "App.Launch.Server")
	app.Launch = s.here(Launch{Name: "Ann"})
	refuses("", "getFilesDir")
	refuses("files", "whole path")

	game, err := Mobile(race(), app, folder)
	if err != nil {
		t.Fatal(err)
	}
	ann := &person{shell: game.(*window).game.(*shell[tally, uint8, sim.Seat])}
	t.Cleanup(ann.leave)
	ann.read(s, "Waiting for 1 more player")
	bo := s.seat("--join", ann.view.Code, "--profile", "bo")
	poll.Until(t, "Ann has won", func() bool {
		bo.advance()
		return game.Update() == nil && ann.overlay.shown[centreSlot].Title == "You win"
	})
	if _, err := os.Stat(filepath.Join(folder, "retick", "tally", "profiles.lock")); err != nil || !strings.HasPrefix(session.SavedFolder("tally"), folder) {
		t.Errorf("replays are in %s, and the profiles give %v", session.SavedFolder("tally"), err)
	}
}
