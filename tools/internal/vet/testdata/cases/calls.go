// Package cases has a want comment on each line with a finding. All others must be quiet.
package cases

import (
	"sort"
	"time"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/vet/testdata/cases/lib"
)

type State struct {
	N    int
	List []int
	Map  map[int]int
	Own  lib.List[int]
	F    float64
}

type level struct{ tiles []int }

func (l *level) at(i int) *int { return &l.tiles[i] }

type Rules struct {
	level  *level
	now    func() time.Time
	actors []actor
}

func Game() sim.Game[State, uint8, uint8] {
	calls := map[uint8]int{}
	game := sim.Game[State, uint8, uint8]{
		Rules: Rules{
			now:    time.Now, // want clock: (in cases.Rules.Step → cases.Rules.calls)
			actors: []actor{ghost{}},
		},
		Predict: func(last uint8, _ int) uint8 {
			calls[last]++ // want write: captured variable calls
			return last
		},
		Validate: func(*State, sim.Setup) error { time.Now(); return nil },
		Codec:    &sim.Codec[State]{Append: save},
	}
	game.Result = result
	return game
}

func result(*State) (sim.SeatSet, bool) { return 0, time.Now().IsZero() } // want clock: (in Game.Result → cases.result)

func save(dst []byte, s *State) []byte {
	for k := range s.Map { // want map-order: (in Codec.Append → cases.save)
		dst = append(dst, byte(k))
	}
	return dst
}

func (r Rules) Init(s *State, _ sim.Setup) {
	time.Sleep(0) // want clock: (in cases.Rules.Init)
}

func (r Rules) Step(s *State, t *sim.Tick[uint8, uint8]) {
	t.Emit(1)
	r.calls(s)
	r.writes(s)
	library(s)
	order(s)
	concurrency(nil)
	silenced()
}

type generic[S any] struct{}

func (*generic[S]) Step(*S, *sim.Tick[bool, bool]) { time.Now() } // want clock: (in cases.generic.Step)

type stepper struct{}

func (stepper) Step(*State, *int) { time.Now() }

type (
	actor  interface{ act() }
	ghost  struct{}
	widget struct{}
	runner struct{}
	bomb   struct{}
	byTime struct{ sort.IntSlice }
)

func (ghost) act()                { time.Now() } // want clock: cases.actor.act → cases.ghost.act
func (ghost) draw()               { time.Now() }
func (ghost) haunt()              { time.Now() } // want clock
func (widget) act()               { time.Now() }
func (runner) Run()               { time.Now() }                 // want clock
func (bomb) explode()             { time.Now() }                 // want clock
func (byTime) Less(_, _ int) bool { return time.Now().IsZero() } // want clock

var heroes = []struct{ attack, draw func() }{{
	attack: func() { time.Now() }, // want clock
	draw:   func() { time.Now() },
}}

var (
	table = map[int]func(){1: listed}
	made  = wrap(wrapped)
)

func listed()              { time.Now() } // want clock
func wrapped()             { time.Now() } // want clock
func wrap(f func()) func() { return func() { f() } }

func init() {
	time.Now()
	lib.Register(func() { time.Now() }) // want clock: lib.Play → cases.init.func
}

func (r Rules) calls(s *State) {
	r.now()
	r.actors[0].act()
	heroes[0].attack()
	table[1]()
	made()
	lib.Play()
	value := ghost{}.haunt
	value()
	lib.Each(func() { s.N++ })
	lib.Each(func() { time.Now() }) // want clock
	for range lib.Times() {
	}
	lib.Run(runner{})
	sort.Sort(byTime{})
	if b, ok := any(s).(interface{ explode() }); ok {
		b.explode()
	}
	n := 0
	func() { n++ }()
	r.calls(s)
}

func (r Rules) Draw() {
	heroes[0].draw()
	ghost{}.draw()
	widget{}.act()
	lib.Each(func() { time.Now() })
	lib.Count += int(lib.Double(1.5))
}
