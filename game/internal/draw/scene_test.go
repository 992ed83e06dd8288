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
	duel   = sim.Setup{Seed: 1, Seats: 2, Options: "duel map=shrine heroes=kestrel,kestrel"}
	teams  = sim.Setup{Seed: 1, Seats: 4, Options: "pp_pp map=shrine heroes=vesper,marion,cinder,bram"}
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

func TestSwapsAndFallsDoNotGlide(t *testing.T) {
	for name, leap := range map[string]func(*rules.Fighter){
		"a swap": func(f *rules.Fighter) { f.Age = f.Move().Startup },
		"a fall": func(f *rules.Fighter) { f.Safe = 100 },
	} {
		before := begin(teams)
		f := &before.Fighters[0]
		f.Stance, f.Slot = rules.Attacking, rules.SlotSkill2
		after := before
		after.Fighters[0].Pos.X += fixed.Int(30) // no more than a dash might
		leap(&after.Fighters[0])
		want := place(after.Fighters[0].Pos)
		if got := shown(NewScene(nil), before, after, 0.25); got != want {
			t.Errorf("just after %s the fighter is at %v, want %v", name, got, want)
		}
		scene := NewScene(nil)
		shown(scene, after, after, 0)
		scene.Corrected(&after, &before)
		if got, want := shown(scene, before, before, 0), place(f.Pos); got != want {
			t.Errorf("once a rollback undoes %s the fighter is at %v, want %v", name, got, want)
		}
	}
}

func TestGhostsMarkCorrections(t *testing.T) {
	for name, c := range map[string]struct {
		on    bool
		moved int32
		want  bool
	}{
		"a correction":  {true, 60, true},
		"no correction": {true, 0, false},
		"switched off":  {false, 60, false},
	} {
		scene, before := NewScene(nil), begin(duel)
		scene.Ghosts = c.on
		start, after := shown(scene, before, before, 0), before
		after.Fighters[0].Pos.X += fixed.Int(c.moved)
		scene.Corrected(&before, &after)
		shown(scene, after, after, 0)
		g := &scene.ghosts[0]
		if got := g.left > 0 && g.shown.pos == start; got != c.want {
			t.Errorf("%s: a ghost in the old place is %v, want %v", name, got, c.want)
		}
		for range 4 {
			after.Ticks += rules.TickRate / 4
			shown(scene, after, after, 0)
		}
		if g.left > 0 {
			t.Errorf("%s: the ghost is still there a second later", name)
		}
	}
}

func TestShadowsFallOnWhatIsBelow(t *testing.T) {
	s := begin(sim.Setup{Seats: 2, Options: "duel map=clock heroes=rime,rime"})
	lift := &s.Map.Table().Platforms[1]
	s.Time = lift.Period / 4
	s.Fighters[0].Pos, s.Fighters[0].Grounded = fixed.Vec{X: lift.Left + fixed.Int(20), Y: fixed.Int(600)}, false
	actors, _ := NewScene(nil).advance(&s, &s, 0, screen)
	if want := -length(lift.Top + lift.Travel.Y); !actors[0].overFloor || actors[0].floor != want {
		t.Errorf("over a raised lift the shadow is at %v, want %v", actors[0].floor, want)
	}

	s = begin(sim.Setup{Seats: 2, Options: "duel map=cliff heroes=rime,rime"})
	s.Fighters[0].Pos, s.Fighters[0].Grounded = fixed.V(700, 100), false
	actors, _ = NewScene(nil).advance(&s, &s, 0, screen)
	if actors[0].overFloor || !actors[1].overFloor {
		t.Errorf("shadows show: %v over the cliff and %v on the rock", actors[0].overFloor, actors[1].overFloor)
	}
}

func TestEveryValidStateDraws(t *testing.T) {
	layout, err := arena.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	scene, dst, r := NewScene(nil), ebiten.NewImage(64, 36), rng.New(1)
	roster := Roster{Names: [rules.MaxFighters]string{"Zoë", "名前\x00\xff"}, Local: 1}
	scene.Hitboxes, scene.Ghosts = true, true
	empty, drawn := roomyCanvas(), 0
	for s := begin(teams); s.Finished == 0; {
		for range 60 {
			s = next(s)
		}
		// Keep each change of a byte that leaves the state valid.
		damaged := s
		for i := range damaged.Fighters {
			f := &damaged.Fighters[i]
			f.Hero, f.Charge = rules.HeroID(r.IntN(int(rules.Characters))), 0
			f.Health = min(f.Health, f.Hero.Table().Health)
		}
		for range 60 {
			data := layout.Append(nil, &damaged)
			data[r.IntN(len(data))] = [...]byte{0, 1, 3, 255}[r.IntN(4)]
			var worse rules.State
			if layout.Unpack(&worse, data) == nil && arena.Validate(&worse, teams) == nil {
				damaged = worse
			}
		}
		scene.Started(uint64(drawn), rules.Effect{Kind: rules.EffectKind(drawn % int(rules.EffectKinds))})
		scene.Corrected(&s, &damaged)
		scene.Draw(dst, &s, &damaged, 0.5, roster)
		if n := testing.AllocsPerRun(1, func() { drawFighting(scene, empty, &s, &damaged) }); n > 0 {
			t.Fatalf("tick %d allocates %v times", s.Ticks, n)
		}
		scene.canvas = empty
		drawn++
		for _, a := range scene.actors {
			if sum := a.pos.X + a.pose.hip.Y + a.spin + a.tail[3].X + scene.camera.scale(); math.IsNaN(float64(sum)) {
				t.Fatalf("tick %d leaves a NaN in the scene: %+v", s.Ticks, a)
			}
		}
	}
	if drawn < 50 {
		t.Errorf("only %d states were drawn", drawn)
	}
}

func TestNightHidesFarMonstersAndACrowdAllocatesNothing(t *testing.T) {
	m := newBotMatch(t, "waves fill=1 wave=12 map=mill heroes=bram,bram,bram,bram", 1)
	m.until(t, "a crowd", func(s *rules.State) bool { return s.Horde.Alive() > 3*crowdSize })
	scene, dst := NewScene(nil), ebiten.NewImage(64, 36)
	unseen := func() (n int) {
		scene.Draw(dst, &m.cur, &m.cur, 0, Roster{})
		for _, mob := range scene.horde.shown {
			if mob.unseen {
				n++
			}
		}
		return n
	}
	byDay := unseen()
	for !m.cur.Night() {
		m.cur.Clock--
	}
	if byNight := unseen(); byDay > 0 || byNight == 0 {
		t.Errorf("%d monsters are unseen by day and %d by night", byDay, byNight)
	}
	if n := testing.AllocsPerRun(3, func() { scene.horde.observe(&m.cur, &m.cur, 0.5, &scene.night) }); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
