package draw

import (
	"fmt"
	"testing"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// windowShapes run from a portrait phone to an ultrawide monitor.
var windowShapes = [...]vec{{X: 390, Y: 844}, {X: 800, Y: 800}, {X: 1280, Y: 720}, {X: 844, Y: 390}, {X: 3440, Y: 1000}}

// botMatch is a match with the AI in every seat.
type botMatch struct {
	game      sim.Game[rules.State, rules.Input, rules.Effect]
	prev, cur rules.State
}

func newBotMatch(t *testing.T, options string, seed uint64) *botMatch {
	t.Helper()
	o, err := rules.ParseOptions(options)
	if err != nil {
		t.Fatal(err)
	}
	m := &botMatch{game: rules.Game()}
	m.game.Rules.Init(&m.cur, o.Setup(seed))
	m.prev = m.cur
	return m
}

func (m *botMatch) step() {
	m.prev = m.cur
	m.game.Rules.Step(&m.cur, &sim.Tick[rules.Input, rules.Effect]{Absent: m.cur.Seats()})
}

// until steps to the first state of which a thing is true.
func (m *botMatch) until(t *testing.T, what string, holds func(*rules.State) bool) {
	t.Helper()
	for !holds(&m.cur) {
		m.step()
		if m.cur.Ticks > 600*rules.TickRate {
			t.Fatalf("%q: ten minutes passed without %s", m.cur.Options.Text(), what)
		}
	}
}

func TestEveryMapHasALookOfItsOwn(t *testing.T) {
	skies := map[[5]paint.Color]bool{{}: true}
	for id := range rules.Maps {
		stage, look := id.Table(), &themes[id]
		if look.distance == nil || look.scenery == nil || look.floor == nil || look.ledge == nil || skies[look.sky] {
			t.Errorf("%s lacks a part of its theme, or has another's sky", stage.Name)
		}
		if walled := look.wall != nil; walled == stage.Cliff() {
			t.Errorf("%s: walls are %v and a cliff is %v, want one of the two", stage.Name, walled, stage.Cliff())
		}
		skies[look.sky] = true
	}
}

func TestRidersStayOnMovingLedgesBetweenTicks(t *testing.T) {
	m, rides := newBotMatch(t, "pp_pp map=clock", 1), 0
	for m.cur.Finished == 0 {
		m.step()
		for seat, f := range m.cur.InPlay() {
			was, p := &m.prev.Fighters[seat], &m.cur.Map.Table().Platforms[f.Floor]
			if !f.Grounded || !was.Grounded || was.Floor != f.Floor || p.Period == 0 {
				continue
			}
			var v mapView
			v.observe(&m.prev, &m.cur, 0.4)
			if feet, top := between(was.Pos, f.Pos, 0.4).Y, v.placed(p).top; abs(feet-top) > 0.01 {
				t.Fatalf("tick %d: feet are at %v on a ledge drawn at %v", m.cur.Ticks, feet, top)
			}
			rides++
		}
	}
	if rides == 0 {
		t.Error("no one rode a ledge")
	}
}

func TestAGustIsShownTheWayThatItBlows(t *testing.T) {
	m := newBotMatch(t, "practice map=mill", 1)
	for range 2 {
		m.until(t, "a warning", (*rules.State).Warned)
		arrows := bulletins(&m.cur, 0)[0].arrows
		m.until(t, "a gust", (*rules.State).Raging)
		if view, wind := viewHazard(&m.cur, 0), length(m.cur.Wind()); arrows*wind <= 0 || view.wind()*wind <= 0 {
			t.Errorf("a wind of %v is announced as %v and shown as %v", wind, arrows, view.wind())
		}
	}
}

// checkFraming fails unless every body is on the screen and below the bars.
func checkFraming(t *testing.T, cam *camera, actors []actor, tick uint64) {
	for i := range actors {
		a := &actors[i]
		body := place(a.Hero.Table().Body.Max)
		from, to := cam.pixel(a.pos.Add(xy(-body.X, body.Y))), cam.pixel(a.pos.Add(xy(body.X, 0)))
		if inside := from.X >= 0 && from.Y >= cam.bars-1 && to.X <= cam.size.X && to.Y <= cam.size.Y; !inside && !a.lostToView() && !a.unframed {
			t.Fatalf("tick %d: seat %d is from %v to %v on a screen of %v", tick, i, from, to, cam.size)
		}
	}
}

func TestTheCameraHoldsEveryFighter(t *testing.T) {
	var falls, bosses int
	for mode := range rules.Practice + 1 {
		for _, id := range [...]rules.MapID{rules.MapID(mode) % (rules.Maps - 1), rules.Maps - 1} {
			options := mode.Table().Name
			if !mode.Table().Votes() {
				options += " map=" + id.Table().Key
			}
			t.Run(options, func(t *testing.T) {
				var scenes [len(windowShapes)]Scene
				for m := newBotMatch(t, options, uint64(id)); m.cur.Finished == 0 && m.cur.Ticks < 90*rules.TickRate; {
					m.step()
					m.step()
					for i, size := range windowShapes {
						actors, _ := scenes[i].advance(&m.prev, &m.cur, 0.5, size)
						checkFraming(t, &scenes[i].camera, actors, m.cur.Ticks)
					}
					for _, f := range m.cur.InPlay() {
						if f.Stance != rules.Out && f.Pos.Y < fixed.Int(-350) {
							falls++
						}
						if f.Hero.Boss() {
							bosses++
						}
					}
				}
			})
		}
	}
	if falls == 0 || bosses == 0 {
		t.Errorf("%d frames had a fall and %d a boss, want some of each", falls, bosses)
	}
}

func TestTheCameraHoldsFourWhoLeapToTheCorners(t *testing.T) {
	for id := range rules.Maps {
		for _, size := range windowShapes {
			t.Run(fmt.Sprint(id.Table().Key, size), func(t *testing.T) {
				m, scene, b := newBotMatch(t, "raid heroes=bram,rime,kestrel map="+id.Table().Key, 1), NewScene(nil), id.Table().Bounds
				scene.advance(&m.cur, &m.cur, 0, size)
				for seat, corner := range [...]fixed.Vec{b.Min, {X: b.Min.X, Y: b.Max.Y}, {X: b.Max.X, Y: b.Min.Y}, b.Max} {
					m.cur.Fighters[seat].Pos = corner
				}
				actors, _ := scene.advance(&m.cur, &m.cur, 0, size)
				checkFraming(t, &scene.camera, actors, 0)
			})
		}
	}
}
