package draw

import (
	"math"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

// everyMove yields each slot that a character fills.
func everyMove(yield func(rules.HeroID, rules.Slot) bool) {
	for hero := range rules.Characters {
		for slot := range rules.Slots {
			if hero.Table().Moves[slot].Length() > 0 && !yield(hero, slot) {
				return
			}
		}
	}
}

func TestEveryCharacterHasItsOwnOutfit(t *testing.T) {
	wearers := map[uint32]string{}
	for hero := range rules.Characters {
		name, o := hero.Table().Name, outfits[hero]
		if o == nil || len(o.head) == 0 || len(o.trunk) == 0 || o.streamer.link == 0 {
			t.Fatalf("%s lacks a head, a trunk or the team's streamer", name)
		}
		if other, taken := wearers[o.coats[0]]; taken {
			t.Errorf("%s wears the coat of %s", name, other)
		}
		wearers[o.coats[0]] = name
	}
}

func TestFiguresAreAsTallAsTheirBodies(t *testing.T) {
	const brow = 10 // from the middle of a head to its top
	for hero := range rules.Characters {
		f := newFigure(nil, hero, 0, 0, 0)
		f.assemble()
		top, want := -f.at(f.trunk.at(f.outfit.neck).Add(xy(0, brow))).Y, length(hero.Table().Body.Max.Y)
		if abs(top-want) > 0.1*want {
			t.Errorf("%s is drawn %v tall, and can be hit up to %v", hero.Table().Name, top, want)
		}
	}
}

func TestTwinsWearDifferentCoats(t *testing.T) {
	for hero := range rules.Heroes {
		s, coats := begin(teams), map[paint.Color]bool{}
		for i := range s.Fighters {
			s.Fighters[i].Hero = hero
		}
		actors, _ := NewScene(nil).advance(&s, &s, 0, screen)
		for i := range actors {
			coats[actors[i].figure(nil, 0).costume[coat]] = true
		}
		if len(coats) != len(actors) {
			t.Errorf("four of %s wear %d coats", hero.Table().Name, len(coats))
		}
	}
}

func TestEveryMotionAndFormHasALook(t *testing.T) {
	for motion := range rules.Motions {
		for hero, o := range outfits {
			if g := o.gesture(motion); g.windUp == g.strike || g.trail.draw == nil {
				t.Errorf("character %d has no gesture for motion %d", hero, motion)
			}
		}
	}
	for form := rules.NoShot + 1; form < rules.Forms; form++ {
		if forms[form].draw == nil {
			t.Errorf("form %d has no look", form)
		}
	}
}

// roomyCanvas returns an empty canvas whose buffers have done their growing.
func roomyCanvas() (c paint.Canvas) {
	c.Begin(ebiten.NewImage(64, 36))
	for range 100 {
		c.Ring(vec{}, 1e4, 1, paint.White)
	}
	c.End()
	return c
}

// drawFighting draws all but the world and the bars, on a copy of an empty canvas.
// It stops short of Ebitengine, which allocates when there is no display.
func drawFighting(scene *Scene, empty paint.Canvas, prev, cur *rules.State) []missile {
	c := &scene.canvas
	*c = empty
	actors, _ := scene.advance(prev, cur, 0.5, c.Size())
	shots := scene.missiles(scene.shots[:0], prev, cur, 0.5)
	scene.camera.apply(c, 1)
	scene.drawUnderfoot(actors, shots)
	scene.drawFight(actors, shots)
	drawHitboxes(c, cur)
	return shots
}

// Each move is played out by the rules, with every sign on show.
func TestEveryMoveDrawsWithoutAllocating(t *testing.T) {
	scene := NewScene(nil)
	scene.Ghosts = true
	empty := roomyCanvas()
	var prev, cur rules.State
	var forms [rules.Forms]bool
	var id uint64
	frame := func() {
		id++
		scene.Started(id, rules.Effect{Kind: rules.EffectKind(id % uint64(rules.EffectKinds)), Slot: cur.Fighters[0].Slot})
		scene.Corrected(&prev, &cur)
		shots := drawFighting(scene, empty, &prev, &cur)
		for i := range shots {
			forms[shots[i].move.Shot.Form] = true
		}
	}
	start := begin(duel)
	for start.Phase != rules.PhaseFight {
		start = next(start)
	}
	for hero, slot := range everyMove {
		cur = start
		f := &cur.Fighters[0]
		f.Hero, f.Health, f.Stance, f.Age, f.Slot = hero, hero.Table().Health, rules.Attacking, 0, slot
		f.Chill, f.Boost, f.Meter, f.Rage = 999, 999, rules.MaxMeter, rules.BossPhases-1
		move := f.Move()
		for _, ticks := range []uint16{move.Startup - 1, 2, uint16(move.Shot.Wait) + 8, move.Shot.Life} {
			for range ticks {
				prev = cur
				arena.Rules.Step(&cur, &sim.Tick[rules.Input, rules.Effect]{})
			}
			if n := testing.AllocsPerRun(2, frame); n > 0 {
				t.Errorf("%s allocates %v times a frame", move.Name, n)
			}
			if p := &scene.actors[0].pose; math.IsNaN(float64(p.hip.X + p.blade + p.tilt + scene.actors[0].spin)) {
				t.Errorf("%s leaves a NaN in the pose %+v", move.Name, p)
			}
		}
	}
	for form := rules.NoShot + 1; form < rules.Forms; form++ {
		if !forms[form] {
			t.Errorf("form %d was never drawn", form)
		}
	}
}

func TestPortraitsDrawWithoutAllocating(t *testing.T) {
	c := roomyCanvas()
	for hero := range rules.Characters {
		if n := testing.AllocsPerRun(2, func() {
			Hero(&c, hero, 0, xy(32, 36), 30, 1)
			Face(&c, hero, 1, xy(32, 18), 10)
		}); n > 0 {
			t.Errorf("a portrait of %s allocates %v times", hero.Table().Name, n)
		}
	}
}
