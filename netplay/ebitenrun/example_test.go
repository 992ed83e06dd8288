package ebitenrun_test

import (
	"flag"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

type (
	State  struct{ X [2]int32 }
	Input  uint8
	Effect struct{}
)

const (
	Left Input = 1 << iota
	Right
)

type Rules struct{}

func (Rules) Init(s *State, _ sim.Setup) { s.X = [2]int32{100, 200} }

func (Rules) Step(s *State, t *sim.Tick[Input, Effect]) {
	for seat, input := range t.Inputs {
		if input&Left != 0 {
			s.X[seat]--
		}
		if input&Right != 0 {
			s.X[seat]++
		}
	}
}

var keys = ebitenrun.Keys[Input]{ebiten.KeyArrowLeft: Left, ebiten.KeyArrowRight: Right}

type Window struct {
	session *ebitenrun.Session[State, Input, Effect]
	view    *ebitenrun.View[State]
	pad     ebitenrun.Pad[Input]
}

func (w *Window) Update() error {
	w.pad.Observe(keys.Read())
	w.view = w.session.Update()
	return nil
}

func (w *Window) Draw(screen *ebiten.Image) {
	v := w.view
	ebitenutil.DebugPrint(screen, v.Message()) // the room's code, or what went wrong
	if v.Stage != ebitenrun.Running {
		return
	}
	for seat, to := range v.Current.X {
		from := v.Previous.X[seat]
		vector.FillCircle(screen, float32(from)+float32(to-from)*float32(v.Fraction), 120, 10, color.White, true)
	}
}

func (w *Window) Layout(int, int) (int, int) { return 320, 240 }

// A whole online game, for the desktop and the browser. The first player starts
// it with no flags and reads the code off the screen. The second gives
// --join CODE, or opens the page with ?room=CODE.
func Example() {
	var launch ebitenrun.Launch
	if err := launch.Parse(flag.CommandLine); err != nil {
		log.Fatal(err)
	}
	game := sim.Game[State, Input, Effect]{Name: "dots", Rules: Rules{}}
	w := new(Window)
	w.session = ebitenrun.Online(game, launch, lobby.RoomSpec{Seats: 2}, netplay.Hooks[State, Input, Effect]{
		Input: func(sim.Seat, *State) Input { return w.pad.Take() },
	})
	if err := ebitenrun.Run(w); err != nil {
		log.Fatal(err)
	}
}
