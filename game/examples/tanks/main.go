// Tanks is a game written the usual way, with 60 ticks, floats, slices and
// pointers, and then taken online. docs/porting.md goes through it.
package main

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/retick/retick/netplay/ebitenrun"
)

func main() {
	ebitenrun.Play(game, ebitenrun.App[World, Input, struct{}]{
		Width: width, Height: height, Seats: 2, Controls: ebitenrun.Poll(readKeys), Draw: draw,
	})
}

var keys = [...]struct{ left, right, up, down, fire ebiten.Key }{
	{ebiten.KeyA, ebiten.KeyD, ebiten.KeyW, ebiten.KeyS, ebiten.KeySpace},
	{ebiten.KeyLeft, ebiten.KeyRight, ebiten.KeyUp, ebiten.KeyDown, ebiten.KeyShiftRight},
}

func readKeys(player int) Input {
	held := func(key ebiten.Key) int8 {
		if ebiten.IsKeyPressed(key) {
			return 1
		}
		return 0
	}
	k := keys[player]
	return Input{X: held(k.right) - held(k.left), Y: held(k.down) - held(k.up), Fire: ebiten.IsKeyPressed(k.fire)}
}

var colors = [...]color.RGBA{{0xe0, 0x70, 0x40, 0xff}, {0x50, 0xb0, 0xe0, 0xff}}

func draw(screen *ebiten.Image, v *ebitenrun.View[World]) {
	screen.Fill(color.RGBA{0x28, 0x34, 0x28, 0xff})
	for seat, tank := range v.Current.Tanks {
		x, y := v.Smooth(40, func(w *World) (x, y float64) { return w.Tanks[seat].X, w.Tanks[seat].Y })
		vector.FillCircle(screen, float32(x), float32(y), tankRadius, colors[seat], false)
		vector.StrokeLine(screen, float32(x), float32(y), float32(x+24*tank.AimX), float32(y+24*tank.AimY), 6, color.White, false)
		vector.FillRect(screen, 0, float32(seat*8), float32(tank.Score*width/goal), 6, colors[seat], false)
	}
	for _, shell := range v.Current.Shells {
		x, y := v.Smooth(40, func(w *World) (x, y float64) { return w.findShell(shell.ID) })
		vector.FillCircle(screen, float32(x), float32(y), 4, color.White, false)
	}
}

// findShell goes by ID, since neither a pointer nor an index is the same in two states.
func (w *World) findShell(id int) (x, y float64) {
	for _, shell := range w.Shells {
		if shell.ID == id {
			return shell.X, shell.Y
		}
	}
	return math.Inf(1), math.Inf(1)
}
