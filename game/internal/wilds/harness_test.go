package wilds

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

const (
	testSeed = 7
	frame    = time.Second/second + 1

	field = CampX + 3000*fixed.One // open ground, in the first lair
)

// scene is a real line and its clients, on virtual time.
type scene struct {
	*Rules
	t      testing.TB
	game   world.Game[Hero, Input, Look]
	line   *world.Line[Hero, Input, Look]
	link   netsim.Link
	now    time.Duration
	count  int64 // the line's latest tick
	guests []*guest
}

// guest is a player at both of its ends.
type guest struct {
	*player
	*world.Client[Hero, Input, Look]
	key     string
	network *netsim.Network
	buttons rules.Input
	mind    func(*View) Input // overrides buttons
	order   Order
	saved   []byte // what its disk has
	stuck   bool   // its disk stores nothing
	frozen  bool   // its client does not run
}

// Join lets the scene reach a player's hero on the server.
func (s *scene) Join(p *player, options string, saved []byte) error {
	s.guests[len(s.guests)-1].player = p
	return s.Rules.Join(p, options, saved)
}

func (s *scene) Step(t *tick) {
	s.count = t.Count
	s.Rules.Step(t)
}

func newScene(t testing.TB) *scene {
	s := &scene{t: t, game: Game()}
	s.game.Rules = func(seed uint64, random rng.Source) world.Rules[Hero, Look] {
		s.Rules = newRules(seed, random)
		return s
	}
	var err error
	if s.line, err = world.NewLine(s.game, 1, testSeed, rng.New(1)); err != nil {
		t.Fatal(err)
	}
	return s
}

// emptyScene has no monsters but those that are put there.
func emptyScene(t testing.TB) *scene {
	s := newScene(t)
	for i := range s.monsters {
		s.monsters[i].until = math.MaxInt64
	}
	return s
}

// put makes a monster of the safest region's strength, at home on the ground at x.
func (s *scene) put(id world.EntityID, kind rules.MonsterID, x fixed.Num) *monster {
	m := &s.monsters[id]
	*m = monster{home: fixed.Vec{X: x}, perch: rules.Platform{Right: Width}, danger: 1}
	m.begin(kind, false, s.count)
	return m
}

// dummy puts a monster that never moves or attacks by itself, and can take a beating.
func (s *scene) dummy(id world.EntityID, x fixed.Num) *monster {
	m := s.put(id, rules.Cairn, x)
	m.health, m.full, m.ready, m.bounds = 1e6, 1e6, math.MaxInt64, rules.Box{Min: m.pos, Max: m.pos}
	return m
}

// enter adds a player, whose client has yet to hear from the line.
func (s *scene) enter(hero string, saved []byte) *guest {
	s.t.Helper()
	g := &guest{key: fmt.Sprint("key", len(s.guests)), network: netsim.NewNetwork(s.link, uint64(len(s.guests)))}
	s.guests = append(s.guests, g)
	err := s.line.Join(world.Guest{Key: g.key, Name: g.key, Options: hero, Saved: saved}, g.network.Connect(world.ServerPeer))
	if err == nil {
		g.Client, err = world.NewClient(s.game, g.network.Connect(world.ClientPeer), g.input)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return g
}

// join adds a player that stands on the ground at x, and can be hurt.
func (s *scene) join(hero string, x fixed.Num) *guest {
	s.t.Helper()
	g := s.enter(hero, nil)
	g.Hero.Pos.X = x
	s.until("its first input", 2*second, func() bool { return !g.Away })
	g.Hero.Safe = 0
	return g
}

func (g *guest) input() Input {
	if g.mind != nil {
		return g.mind(g.View())
	}
	in := Steer(g.buttons, g.View())
	in.Order = g.order
	return in
}

// sees returns an entity as the player's screen shows it, or nil.
func (g *guest) sees(id world.EntityID) *entity {
	for i := range g.View().Entities {
		if e := &g.View().Entities[i]; e.ID == id {
			return e
		}
	}
	return nil
}

func (g *guest) lost() int16 { return g.Hero.Hero.Table().Health - g.Hero.Health }

func (s *scene) run(ticks int) {
	s.t.Helper()
	for range ticks {
		s.now += frame
		for _, g := range s.guests {
			g.network.Advance(frame)
		}
		s.line.Update(time.Time{}.Add(s.now))
		s.store()
		for _, g := range s.guests {
			if g.frozen {
				continue
			}
			if err := g.Update(time.Time{}.Add(s.now)); err != nil {
				s.t.Fatalf("%s at %v: %v", g.key, s.now, err)
			}
		}
	}
}

// store writes the line's saves to their players' disks.
func (s *scene) store() {
	for _, save := range s.line.Saves() {
		for _, g := range s.guests {
			if g.key == save.Key && !g.stuck {
				g.saved = save.Data
				s.line.Stored(save)
			}
		}
	}
}

// ask gives an order, and returns its answer.
func (s *scene) ask(g *guest, verb Verb, row uint8, to world.PlayerID) Answer {
	s.t.Helper()
	g.order = Order{g.Hero.Answered + 1, verb, row, to}
	s.until("the answer", second, func() bool { return g.Hero.Answered == g.order.Number })
	s.run(second / 2) // with the order still held
	return g.Hero.Answer
}

func (s *scene) until(what string, limit int, done func() bool) {
	s.t.Helper()
	for ; !done(); limit-- {
		if limit == 0 {
			s.t.Fatalf("%s has not come by %v", what, s.now)
		}
		s.run(1)
	}
}

// tap presses a button, and lets its move play out.
func (s *scene) tap(g *guest, button rules.Input) {
	s.t.Helper()
	g.buttons = button
	s.run(6)
	g.buttons = 0
	s.run(second)
}

// mashing is a mind that taps some buttons.
func mashing(buttons rules.Input) func(*View) Input {
	ticks := 0
	return func(view *View) Input {
		ticks++
		return Steer(when(ticks%12 < 6, buttons), view)
	}
}

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
