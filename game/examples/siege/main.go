// Siege is a physics game for two. It keeps a box2d world in its state, and has no save code.
package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/examples/siege/rules"
	"github.com/retick/retick/netplay/ebitenrun"
)

var (
	wasd = map[ebiten.Key]rules.Input{
		ebiten.KeyW: rules.Up, ebiten.KeyS: rules.Down, ebiten.KeyA: rules.Left, ebiten.KeyD: rules.Right,
		ebiten.KeySpace: rules.Fire, ebiten.KeyE: rules.Drop,
	}
	arrows = map[ebiten.Key]rules.Input{
		ebiten.KeyUp: rules.Up, ebiten.KeyDown: rules.Down, ebiten.KeyLeft: rules.Left, ebiten.KeyRight: rules.Right,
		ebiten.KeyShiftRight: rules.Fire, ebiten.KeySlash: rules.Drop,
	}
	help = [2]string{
		"W S aim    hold Space to fire    A D crane    E drop",
		"Up Down aim    hold Shift to fire    Left Right crane    / drop",
	}
)

func main() {
	scene := newScene()
	ebitenrun.Play(rules.Game, ebitenrun.App[rules.State, rules.Input, rules.Burst]{
		Title: "Siege", Width: rules.Width * scale, Height: rules.Height * scale,
		Controls: ebitenrun.Keyboard(wasd, arrows), Draw: scene.draw, Effect: scene.debris.burst,
	})
}
