// Sumoudp is the tutorial's game over plain UDP, with no server. Run it on two machines, or twice on one:
//
//	sumoudp --at 127.0.0.1:7000 --at 127.0.0.1:7001 --self 0
//	sumoudp --at 127.0.0.1:7000 --at 127.0.0.1:7001 --self 1
package main

import (
	"flag"
	"image/color"
	"net/netip"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/retick/retick/netplay/ebitenrun"

	"github.com/retick/retick/game/examples/sumo/rules"
	"github.com/retick/retick/game/examples/sumoudp/internal/udp"
)

func main() {
	var machines udp.Machines
	flag.IntVar(&machines.Self, "self", 0, "which of the addresses is this machine's, as a `NUMBER` from 0")
	flag.Func("at", "a player's `IP:PORT`: give every player's, in the same order on each machine", func(text string) error {
		address, err := netip.ParseAddrPort(text)
		machines.Addresses = append(machines.Addresses, address)
		return err
	})
	ebitenrun.Play(rules.Game, ebitenrun.App[rules.State, rules.Input, rules.Bump]{
		Launch: ebitenrun.Launch{Finder: machines.Finder()},
		Width:  640, Height: 480, Seats: 2, Draw: draw,
		Controls: ebitenrun.Keyboard(ebitenrun.Keys[rules.Input]{
			ebiten.KeyLeft: rules.Left, ebiten.KeyRight: rules.Right, ebiten.KeyUp: rules.Up, ebiten.KeyDown: rules.Down, ebiten.KeySpace: rules.Dash,
		}),
	})
}

func draw(screen *ebiten.Image, v *ebitenrun.View[rules.State]) {
	vector.StrokeCircle(screen, 320, 240, float32(v.Current.Ring.Float()), 3, color.White, true)
	for seat, tint := range []color.RGBA{{R: 0xff, G: 0x90, A: 0xff}, {G: 0xc0, B: 0xc0, A: 0xff}} {
		x, y := v.Smooth(60, func(s *rules.State) (x, y float64) { return s.Discs[seat].Pos.Float() })
		vector.FillCircle(screen, float32(320+x), float32(240+y), rules.Radius, tint, true)
		vector.FillRect(screen, 16, float32(16+16*seat), float32(24*v.Current.Points[seat]), 8, tint, false)
	}
}
