// Sumo is a game for two, on desktops and in browsers.
package main

import (
	"image/color"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/sim"

	"github.com/retick/retick/game/examples/sumo/rules"
)

var (
	wasd = map[ebiten.Key]rules.Input{
		ebiten.KeyA: rules.Left, ebiten.KeyD: rules.Right, ebiten.KeyW: rules.Up, ebiten.KeyS: rules.Down,
		ebiten.KeySpace: rules.Dash,
	}
	arrows = map[ebiten.Key]rules.Input{
		ebiten.KeyLeft: rules.Left, ebiten.KeyRight: rules.Right, ebiten.KeyUp: rules.Up, ebiten.KeyDown: rules.Down,
		ebiten.KeyShiftRight: rules.Dash,
	}
	colors = [2]color.RGBA{{0xe0, 0x48, 0x40, 0xff}, {0x30, 0x78, 0xe0, 0xff}}
	bumped time.Time // only the drawing cares, so it is not in the state
)

func main() {
	ebitenrun.Play(rules.Game, ebitenrun.App[rules.State, rules.Input, rules.Bump]{
		Width: 640, Height: 480, Seats: 2, Ladder: "1v1",
		Controls: ebitenrun.Keyboard(wasd, arrows),
		Draw:     draw, Effect: func(rules.Bump) { bumped = time.Now() },
	})
}

func draw(screen *ebiten.Image, v *ebitenrun.View[rules.State]) {
	circle := func(x, y, radius float64, c color.Color) {
		vector.FillCircle(screen, float32(320+x), float32(240+y), float32(radius), c, false)
	}
	state, sand := v.Current, color.RGBA{0xd8, 0xc0, 0x90, 0xff}
	if time.Since(bumped) < 80*time.Millisecond {
		sand = color.RGBA{0xf0, 0xe0, 0xb8, 0xff}
	}
	screen.Fill(color.RGBA{0x20, 0x24, 0x30, 0xff})
	circle(0, 0, state.Ring.Float(), sand)
	for seat, disc := range state.Discs {
		x, y := v.Smooth(60, func(s *rules.State) (x, y float64) { return s.Discs[seat].Pos.Float() })
		circle(x, y, rules.Radius, colors[seat])
		if v.Status.Local.Has(sim.Seat(seat)) { // your own has a dot, which is full when it can dash
			circle(x, y, 9-float64(disc.Winded)/25, color.White)
		}
		for point := range state.Points[seat] {
			circle(float64(seat*560-280), float64(point*30-200), 10, colors[seat])
		}
	}
}
