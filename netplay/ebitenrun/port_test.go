package ebitenrun

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

// orchard is written as a game for one keyboard is.
type orchard struct {
	random *rand.Rand
	fruit  []*fruit
	log    string
	note   any
}

type fruit struct {
	Y      float64
	ripe   bool
	sprite *ebiten.Image
}

var (
	sprites     = map[bool]*ebiten.Image{false: ebiten.NewImage(4, 4), true: ebiten.NewImage(4, 4)}
	orchardKeys = [][]ebiten.Key{{ebiten.KeyA, ebiten.KeyR}, {ebiten.KeyL, ebiten.KeyR}}
)

func newOrchard(random *rand.Rand) *orchard { return &orchard{random: random} }

func (o *orchard) Update(t *Tick) error {
	o.log = fmt.Sprint(t.IsKeyPressed(ebiten.KeyL), t.IsKeyJustPressed(ebiten.KeyL), t.IsKeyJustReleased(ebiten.KeyL), t.KeyPressDuration(ebiten.KeyR))
	if t.IsKeyJustPressed(ebiten.KeyA) || t.Frame%40 == 39 {
		ripe := o.random.IntN(2) == t.Rand.IntN(2)
		o.fruit, o.note = append(o.fruit[max(len(o.fruit)-5, 0):], &fruit{0, ripe, sprites[ripe]}), len(o.fruit)
		t.Emit("plop")
	}
	for _, f := range o.fruit {
		if f.sprite != sprites[f.ripe] {
			return fmt.Errorf("a fruit has the sprite %p", f.sprite)
		}
		f.Y += math.Cos(f.Y)
	}
	return nil
}

func (*orchard) Draw(*ebiten.Image)         {}
func (*orchard) Layout(int, int) (int, int) { return 320, 200 }

func TestAPortedGameGetsEachPlayersKeys(t *testing.T) {
	game, app := Port("orchard", newOrchard, orchardKeys...)
	if err := app.complete(game); err != nil || app.Seats != 2 || app.Width != 320 || app.Height != 200 {
		t.Fatalf("%+v, %v", app, err)
	}
	var s Ported[*orchard]
	game.Rules.Init(&s, sim.Setup{Seats: 2})
	for _, c := range []struct {
		inputs []uint16
		want   string
	}{
		{[]uint16{1, 0}, "false false false 0"},
		{[]uint16{2, 1}, "true true false 1"},
		{[]uint16{2, 3}, "true false false 2"},
		{[]uint16{0, 2}, "false false true 2"},
	} {
		game.Rules.Step(&s, &sim.Tick[uint16, string]{Inputs: c.inputs})
		if s.Game.log != c.want {
			t.Errorf("inputs %v gave %q, want %q", c.inputs, s.Game.log, c.want)
		}
	}
}

func TestAPortedGameKeepsItsImagesThroughARejoin(t *testing.T) {
	game, _ := Port("orchard", newOrchard, orchardKeys...)
	cfg := netplaytest.Config[Ported[*orchard], uint16, string]{Setup: sim.Setup{Seed: 1, Seats: 2}, Record: true}
	cfg.Ticks, cfg.Faults = 600, []netplaytest.Fault{{Kind: netplaytest.Drop, Seats: []sim.Seat{1}, Tick: 300, Ticks: 60}}
	if result, err := netplaytest.Run(game, cfg); err != nil || result.Peers[1].Stats.Rejoins != 1 {
		t.Errorf("%+v, %v", result.Peers, err)
	}
	// An any in the state must not bring in this package's windows and connections.
	if layout, _ := game.StateLayout(); strings.Contains(layout.String(), "session.") {
		t.Errorf("the schema has %d bytes", len(layout.String()))
	}
}

func TestAPortedGamesMistakesAreNamed(t *testing.T) {
	for want, keys := range map[string][][]ebiten.Key{
		"asks for the key L": {{ebiten.KeyA, ebiten.KeyR}},
		"at most 16":         {make([]ebiten.Key, 17)},
		"a list of keys":     nil,
	} {
		game, _ := Port("orchard", newOrchard, keys...)
		_, err := rollbacktest.Run(game, rollbacktest.Config[Ported[*orchard], uint16]{Setup: sim.Setup{Seats: 1}, Ticks: 5})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
