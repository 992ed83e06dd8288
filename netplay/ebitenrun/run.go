// Package ebitenrun runs a match inside an Ebitengine game, on the desktop and
// in browsers.
//
// [Play] is all that a small game needs: it takes the rules, the keys and a
// function that draws, and supplies the flags, the loop and the screens around a
// match.
//
// A game with screens of its own reads a [Launch], opens a [Session] with
// [Online] or [Offline], and starts with [Run]. Its Update feeds a [Pad] and
// calls [Session.Update], and its Draw draws the [View] that came back.
// [EnterWorld] opens a [WorldSession] in the same way.
//
// An online session does not depend on frames. It also steps on a timer and on
// each packet, so a hidden tab, a dragged window or a slow renderer holds no one
// up. It keeps a ticket for its seat, with which a reloaded page or a restarted
// process gets back in. Package session does all that, and has the saved replays too.
package ebitenrun

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/internal/panics"
)

var (
	// process ends with Run, and every session with it.
	process, endProcess = context.WithCancelCause(context.Background())
	sessions            sync.WaitGroup
)

// A context makes its channel at first use. Were that in a game's synctest bubble,
// each later test would die of it.
func init() { process.Done() }

// Run is [ebiten.RunGame] for a game that opens sessions. When the window closes,
// Update returns an error or the process is told to stop, it leaves every open match,
// so that the other players go on at once. A page cannot tell being closed from being
// reloaded, so it keeps its seat.
//
// It changes none of Ebitengine's settings. A session keeps its own clock, so any rate
// of Updates will do, and [ebiten.SyncWithFPS] draws it most smoothly.
//
// After a panic in one of the game's methods it logs the stack, leaves every match, and
// shows the error and where the replay is. Once the window is closed it returns the
// [*sim.PanicError]. A game gives that screen its words, font and colours by having the method
// Style() *[Style].
func Run(game ebiten.Game) error { return RunWithOptions(game, nil) }

// RunWithOptions is [Run] with the options of [ebiten.RunGameWithOptions].
func RunWithOptions(game ebiten.Game, options *ebiten.RunGameOptions) error {
	page.KeepBrowserKeys()
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Only an Update can end the loop, and a game may have asked for none without the focus.
	cancelWake := context.AfterFunc(interrupt, func() { ebiten.SetRunnableOnUnfocused(true) })
	w := &window{game: game, interrupt: interrupt, leave: endProcess}
	err := ebiten.RunGameWithOptions(w, options)
	cancelWake()
	stop()
	endProcess(nil)
	sessions.Wait()
	return cmp.Or(w.panicked, err)
}

// window ends a game on an interrupt, replaces one that has panicked, and passes on
// its optional methods.
type window struct {
	game      ebiten.Game
	interrupt context.Context
	leave     func(cause error) // ends every session
	panicked  error
}

// guard runs one of the game's methods.
func (w *window) guard(run func()) {
	err := panics.Try(run)
	if err == nil {
		return
	}
	panics.Log(slog.Default(), err)
	w.leave(err)
	screen := &crash{err: err, since: time.Now()}
	if styled, ok := w.game.(interface{ Style() *Style }); ok {
		_ = panics.Try(func() { screen.style = styled.Style() }) // the default will do
	}
	w.game, w.panicked = screen, cmp.Or(w.panicked, err)
}

func (w *window) Update() (err error) {
	if w.interrupt.Err() != nil {
		return ebiten.Termination
	}
	w.guard(func() { err = w.game.Update() })
	return err
}

func (w *window) Draw(screen *ebiten.Image) { w.guard(func() { w.game.Draw(screen) }) }

// Layout is never called, since there is LayoutF.
func (w *window) Layout(width, height int) (int, int) { return width, height }

func (w *window) LayoutF(width, height float64) (float64, float64) {
	width, height = max(width, 1), max(height, 1)
	w.guard(func() {
		if game, ok := w.game.(ebiten.LayoutFer); ok {
			width, height = game.LayoutF(width, height)
			return
		}
		x, y := w.game.Layout(int(width), int(height))
		width, height = float64(x), float64(y)
	})
	return width, height
}

func (w *window) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	w.guard(func() {
		if game, ok := w.game.(ebiten.FinalScreenDrawer); ok {
			game.DrawFinalScreen(screen, offscreen, geoM)
		} else {
			ebiten.DefaultDrawFinalScreen(screen, offscreen, geoM)
		}
	})
}
