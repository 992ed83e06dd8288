package draw

import (
	"math"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

var (
	arena  = rules.Game()
	screen = xy(1280, 720)
	duel   = sim.Setup{Seed: 1, Seats: 2, Options: "duel"}
	teams  = sim.Setup{Seed: 1, Seats: 4, Options: "pp_pp"}
)

func begin(setup sim.Setup) (s rules.State) {
	arena.Rules.Init(&s, setup)
	return s
}

// next returns the state after one tick with the AI in every seat.
func next(s rules.State) rules.State {
	arena.Rules.Step(&s, &sim.Tick[rules.Input, rules.Effect]{Absent: s.Seats()})
	return s
}

// shown returns where the scene puts seat 0.
func shown(scene *Scene, prev, cur rules.State, fraction float64) vec {
	actors, _ := scene.advance(&prev, &cur, fraction, screen)
	return actors[0].pos
}

func TestOnlyMovementIsInterpolated(t *testing.T) {
	for name, c := range map[string]struct {
		step, rounds int32
		want         float32
	}{
		"a run":       {step: 8, want: 2},
		"a teleport":  {step: 300, want: 300},
		"a new round": {step: 8, rounds: 1, want: 8},
	} {
		prev := begin(duel)
		cur := next(prev)
		cur.Fighters[0].Pos.X += fixed.Int(c.step)
		cur.Round += uint8(c.rounds)
		if got := shown(NewScene(nil), prev, cur, 0.25).X - length(prev.Fighters[0].Pos.X); got != c.want {
			t.Errorf("a quarter of the way through %s, the fighter has moved %v, want %v", name, got, c.want)
		}
	}
}

func TestSmallCorrectionsGlideAndLargeOnesSnap(t *testing.T) {
	for moved, wantJump := range map[int32]float32{40: 0, 400: 400} {
		scene, before := NewScene(nil), begin(duel)
		start, after := shown(scene, before, before, 0), before
		after.Fighters[0].Pos.X += fixed.Int(moved)
		scene.Corrected(&before, &after)
		if jump := shown(scene, after, after, 0).X - start.X; jump != wantJump {
			t.Errorf("a correction of %d jumps by %v, want %v", moved, jump, wantJump)
		}
		after.Ticks += rules.TickRate / 4
		if off := shown(scene, after, after, 0).Sub(place(after.Fighters[0].Pos)).Len(); off > 1 {
			t.Errorf("250 ms after a correction of %d, the fighter is %v from its place", moved, off)
		}
	}
}

func TestCancellingAnEffectEndsOnlyThatOne(t *testing.T) {
	scene := NewScene(nil)
	scene.Started(1, rules.Effect{Kind: rules.Struck, By: 1})
	scene.Started(2, rules.Effect{Kind: rules.KnockedOut})
	scene.Cancelled(2)
	if got, want := scene.ageBursts(0), looks[rules.Struck].shake; got != want {
		t.Errorf("the screen shakes by %v, want the hit's %v", got, want)
	}
	if got := scene.ageBursts(1); got != 0 {
		t.Errorf("a second later the screen shakes by %v", got)
	}
}

func TestTablesAreComplete(t *testing.T) {
	for kind, l := range looks {
		if l == (look{}) {
			t.Errorf("effect kind %d has no look", kind)
		}
	}
	for motion, g := range gestures {
		if g.windUp == g.strike {
			t.Errorf("motion %d has no gesture", motion)
		}
	}
}

func TestCameraFramesEveryone(t *testing.T) {
	for _, size := range []vec{screen, xy(390, 844), xy(3440, 1000)} {
		scene := NewScene(nil)
		for s := begin(teams); s.Finished < 2; {
			prev := next(s)
			s = next(prev)
			actors, _ := scene.advance(&prev, &s, 0.5, size)
			for _, a := range actors {
				for _, corner := range []vec{xy(-22, 0), xy(22, -104)} {
					if p := scene.camera.pixel(a.pos.Add(corner)); p.X < 0 || p.Y < 0 || p.X > size.X || p.Y > size.Y {
						t.Fatalf("tick %d: a fighter is at %v of a screen of %v", s.Ticks, p, size)
					}
				}
			}
		}
	}
}

func TestEveryValidStateDraws(t *testing.T) {
	layout, err := arena.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	scene, dst, r := NewScene(nil), ebiten.NewImage(64, 36), rng.New(1)
	roster := Roster{Names: [rules.MaxFighters]string{"Zoë", "名前\x00\xff"}, Local: 1}
	drawn := 0
	for s := begin(teams); s.Finished == 0; {
		for range 12 {
			s = next(s)
		}
		data := layout.Append(nil, &s)
		for range 8 {
			data[r.IntN(len(data))] = [...]byte{0, 1, 3, 255}[r.IntN(4)]
		}
		var damaged rules.State
		if layout.Unpack(&damaged, data) != nil || arena.Validate(&damaged, teams) != nil {
			continue
		}
		scene.Started(uint64(drawn), rules.Effect{Kind: rules.EffectKind(drawn % int(rules.EffectKinds))})
		scene.Draw(dst, &s, &damaged, 0.5, roster)
		drawn++
		for _, a := range scene.actors {
			if sum := a.pos.X + a.pose.hip.Y + a.spin + a.scarf[3].X + scene.camera.scale(); math.IsNaN(float64(sum)) {
				t.Fatalf("tick %d leaves a NaN in the scene: %+v", s.Ticks, a)
			}
		}
	}
	if drawn < 50 {
		t.Errorf("only %d states were drawn", drawn)
	}
}
