// Devgame is a game for `retick dev`, which logs its edition and the ping as they change.
package main

import (
	"log"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/examples/sumo/rules"
	"github.com/retick/retick/netplay/ebitenrun"
)

const edition = "first"

func main() {
	log.Printf("%s edition in process %d", edition, os.Getpid())
	slow := false
	ebitenrun.Play(rules.Game, ebitenrun.App[rules.State, rules.Input, rules.Bump]{
		Width: 320, Height: 160, RunOptions: &ebiten.RunGameOptions{X11ClassName: "devgame"},
		Controls: ebitenrun.Poll(func(int) rules.Input { return 0 }),
		Draw: func(_ *ebiten.Image, v *ebitenrun.View[rules.State]) {
			if !slow && v.Stats.Ping > 400*time.Millisecond {
				slow = true
				log.Printf("%s edition has a slow link", edition)
			}
		},
	})
}
