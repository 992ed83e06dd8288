package ebitenrun

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/sim"
)

// Mobile is [Play] for Android and iOS. It returns the game to give to Ebitengine's mobile.SetGame,
// or to mobile.SetGameWithOptions with [App.RunOptions]. Call it once.
//
// A phone has no flags, so [App.Launch] says all, and must name the Server or a Finder.
//
// folder is where profiles, seats and replays are kept. On Android, pass the path of
// Context.getFilesDir. It becomes the process's [os.UserConfigDir]. On iOS that is the app's own
// already, so pass "".
func Mobile[S any, I, E comparable](game sim.Game[S, I, E], app App[S, I, E], folder string) (ebiten.Game, error) {
	if err := app.complete(game); err != nil {
		return nil, err
	}
	if app.Launch.Server == "" && app.Launch.Account == nil && app.Launch.Finder == nil {
		return nil, errors.New("App.Launch.Server is empty: a phone has no server of its own, so give the address of yours")
	}
	s := &shell[S, I, E]{game: game, app: app, launch: app.Launch}
	if err := s.completeLaunch(); err != nil {
		return nil, err
	}
	if err := keepFilesIn(folder); err != nil {
		return nil, err
	}
	ebiten.SetTPS(ebiten.SyncWithFPS)
	s.start()
	// No signal ends an app. The system kills it, and the seat's ticket is then still there.
	return &window{game: s, interrupt: context.Background(), leave: endProcess}, nil
}

// keepFilesIn fails where there would be nowhere to keep a profile, and so a rating.
func keepFilesIn(folder string) error {
	if folder != "" {
		if !filepath.IsAbs(folder) {
			return fmt.Errorf("ebitenrun.Mobile needs the folder's whole path, not %q", folder)
		}
		if err := os.Setenv("XDG_CONFIG_HOME", folder); err != nil {
			return fmt.Errorf("ebitenrun.Mobile cannot use the folder %q: %w", folder, err)
		}
	}
	switch used, err := os.UserConfigDir(); {
	case err != nil:
		return fmt.Errorf("ebitenrun.Mobile needs a folder, such as that of Android's Context.getFilesDir: %w", err)
	case folder != "" && used != folder:
		return fmt.Errorf("ebitenrun.Mobile takes no folder on this system, where an app's files go in %s", used)
	default:
		return os.MkdirAll(used, 0o700)
	}
}
