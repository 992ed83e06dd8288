// Package ported is a game for ebitenrun.Port.
package ported

import (
	"math/rand/v2"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/ebitenrun"
)

type Game struct{ x float64 }

func NewGame(random *rand.Rand) *Game {
	return &Game{random.Float64() + rand.Float64()}
}

func (g *Game) Update(t *ebitenrun.Tick) error {
	if t.IsKeyPressed(ebiten.KeyA) {
		g.x = g.x*2.5 + t.Rand.Float64()
	}
	if ebiten.IsKeyPressed(ebiten.KeyB) {
		t.Emit("beep")
	}
	return nil
}

func (g *Game) Draw(*ebiten.Image)         { _ = time.Now() }
func (g *Game) Layout(int, int) (int, int) { return 1, 1 }

var Rules, App = ebitenrun.Port("ported", NewGame, []ebiten.Key{ebiten.KeyA})
