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
// process gets back in.
package ebitenrun

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/hajimehoshi/ebiten/v2"
)

var (
	// process ends with Run, and every session with it.
	process, endProcess = context.WithCancel(context.Background())
	drivers             sync.WaitGroup
)

// Run is [ebiten.RunGame] with one Update for each display frame. When the
// window closes, Update returns an error or the process is told to stop, it
// leaves every open match, so that the other players go on at once.
//
// A page cannot tell being closed from being reloaded, so it keeps its seat.
func Run(game ebiten.Game) error {
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetRunnableOnUnfocused(true)
	preparePage()

	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := ebiten.RunGame(window{game, interrupt})
	stop()
	endProcess()
	drivers.Wait()
	return err
}

// window ends a game on an interrupt, and passes on its optional methods.
type window struct {
	ebiten.Game
	interrupt context.Context
}

func (w window) Update() error {
	if w.interrupt.Err() != nil {
		return ebiten.Termination
	}
	return w.Game.Update()
}

func (w window) LayoutF(width, height float64) (float64, float64) {
	if game, ok := w.Game.(ebiten.LayoutFer); ok {
		return game.LayoutF(width, height)
	}
	x, y := w.Layout(max(int(width), 1), max(int(height), 1))
	return float64(x), float64(y)
}

func (w window) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	if game, ok := w.Game.(ebiten.FinalScreenDrawer); ok {
		game.DrawFinalScreen(screen, offscreen, geoM)
	} else {
		ebiten.DefaultDrawFinalScreen(screen, offscreen, geoM)
	}
}
