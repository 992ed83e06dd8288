package ebitenrun_test

import (
	"flag"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

type (
	Walker struct{ Pos fixed.Vec }
	Look   struct{ Size uint8 }
	Road   struct{}
)

func (Road) Place(w *Walker) fixed.Vec { return w.Pos }

func (Road) Move(w *Walker, in Input) {
	if in&Left != 0 {
		w.Pos.X -= fixed.One
	}
	if in&Right != 0 {
		w.Pos.X += fixed.One
	}
}

type WorldWindow struct {
	session *ebitenrun.WorldSession[Walker, Input, Look]
	view    *ebitenrun.WorldView[Walker, Look]
	pad     ebitenrun.Pad[Input]
}

func (w *WorldWindow) Update() error {
	w.pad.Observe(keys.Read())
	w.view = w.session.Update()
	return nil
}

func (w *WorldWindow) Draw(screen *ebiten.Image) {
	ebitenutil.DebugPrint(screen, w.view.Message())
	if v := w.view.World; v != nil {
		vector.FillCircle(screen, 160, 120, 10, color.White, true)
		for _, e := range v.Entities {
			x, y := e.Pos.Sub(v.Pos).Float()
			vector.FillCircle(screen, float32(160+x), float32(120+y), float32(e.Look.Size), color.White, true)
		}
	}
}

func (w *WorldWindow) Layout(int, int) (int, int) { return 320, 240 }

// A whole client of a world, for the desktop and the browser. It needs no Rules, so
// they can stay out of what players download.
func ExampleEnterWorld() {
	var launch ebitenrun.Launch
	if err := launch.Parse(flag.CommandLine); err != nil {
		log.Fatal(err)
	}
	game := world.Game[Walker, Input, Look]{
		Name:    "road",
		Physics: func(uint64) world.Physics[Walker, Input] { return Road{} },
	}
	w := new(WorldWindow)
	w.session = ebitenrun.EnterWorld(game, launch, lobby.Visit{}, w.pad.Take)
	if err := ebitenrun.Run(w); err != nil {
		log.Fatal(err)
	}
}
