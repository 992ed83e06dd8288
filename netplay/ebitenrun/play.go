package ebitenrun

import (
	"flag"
	"fmt"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

// Play is a game's whole main function. It reads the flags, or the page's query,
// opens the window and a room, and plays until the window closes. Over the game's
// drawing it shows the invitation, what it is waiting for, errors, results and, on
// F3, the connection's figures. From there a player can also join another room,
// find strangers, play on one machine or watch a replay. Escape leaves a match, after
// a question. Every screen works with keys, the mouse, touch or a gamepad alone.
// [App.Style] and [App.Screens] change them, and [Mobile] has them on a phone.
//
// A panic in any of the game's functions shows as an error, with where its replay is.
//
// Under `retick dev` it shows two players side by side instead, with no server.
//
// It adds its flags to [flag.CommandLine], where the game may have put its own.
// It ends the process with status 2 after wrong usage, and 1 after a failure.
// A game that wants screens of its own uses [Online], [Offline] and [Run] instead.
func Play[S any, I, E comparable](game sim.Game[S, I, E], app App[S, I, E]) {
	exitOn := func(err error, status int) {
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", game.Name, err)
			os.Exit(status)
		}
	}
	exitOn(app.complete(game), 1)
	s := &shell[S, I, E]{game: game, app: app}
	report := flag.String("desync", "", "re-simulate the desync report in this `FILE`, and print the verdict")
	exitOn(s.parse(flag.CommandLine), 2)
	if *report != "" {
		exitOn(explainDesync(os.Stdout, game, session.NamedFile(game.Name, *report)), 1)
		return
	}
	develop(s)

	ebiten.SetWindowTitle(app.Title)
	ebiten.SetWindowSize(windowSize(app.Width, app.Height))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	s.start()
	exitOn(RunWithOptions(s, app.RunOptions), 1)
}

// windowSize enlarges a small game by a whole factor, and shrinks one that would
// not fit the monitor.
func windowSize(width, height int) (int, int) {
	zoom := float64(max(800/max(width, height), 1))
	if monitor := ebiten.Monitor(); monitor != nil {
		if w, h := monitor.Size(); w > 0 && h > 0 {
			zoom = min(zoom, 0.9*float64(w)/float64(width), 0.9*float64(h)/float64(height))
		}
	}
	return max(int(zoom*float64(width)), 1), max(int(zoom*float64(height)), 1)
}
