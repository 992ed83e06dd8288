package sim_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/sim"
)

// A farm's animals get loggers in place of images, which need a window.
type farm struct {
	Animals []*animal
	Sky     *log.Logger
	Timing  timing
}

type timing struct{ Volume, Spent int }

type animal struct {
	Kind   uint8
	Sprite *log.Logger
	Badge  *log.Logger     // each has its own
	Paths  map[int]int     `retick:"-"`
	Brain  *strings.Reader `retick:"-"`
}

// farmRules stand for one process, which has loaded its own sprites.
type farmRules struct{ sprites []*log.Logger }

func newFarm(kinds int) (sim.Game[farm, uint8, uint8], farmRules) {
	var r farmRules
	for kind := range kinds {
		r.sprites = append(r.sprites, log.New(io.Discard, fmt.Sprint(kind), 0))
	}
	return sim.Game[farm, uint8, uint8]{Rules: r, Omit: []string{"farm.Timing"}}, r
}

func (farmRules) Init(f *farm, _ sim.Setup) {
	f.Sky, f.Timing.Volume = log.New(io.Discard, "sky", 0), 7
}

func (r farmRules) Step(f *farm, t *sim.Tick[uint8, uint8]) {
	kind := int(t.Inputs[0]) + int(t.Frame)/256*256
	f.Animals = append(f.Animals, &animal{t.Inputs[0], r.sprites[kind], log.New(io.Discard, "badge", 0), map[int]int{1: 1}, strings.NewReader("")})
	f.Animals = f.Animals[max(len(f.Animals)-3, 0):]
	f.Timing.Spent++
}

type process struct {
	farmRules
	state  *farm
	layout *sim.Layout[farm]
	*sim.Exporter[farm, uint8, uint8]
}

func startProcess(t *testing.T, game sim.Game[farm, uint8, uint8]) process {
	p := process{farmRules: game.Rules.(farmRules), state: new(farm)}
	p.Init(p.state, sim.Setup{})
	p.layout, p.Exporter = exporterOf(t, game, p.state)
	return p
}

func (p process) play(frame sim.Frame, kinds ...uint8) {
	for _, kind := range kinds {
		before, tick := p.layout.Clone(p.state), &sim.Tick[uint8, uint8]{Frame: frame, Inputs: []uint8{kind}}
		p.Step(p.state, tick)
		p.Note(before, p.state, tick)
	}
}

func TestAssetsAreFoundAgainByAProcessThatHasNeverUsedThem(t *testing.T) {
	var processes [3]process
	for i := range processes {
		game, _ := newFarm(9)
		processes[i] = startProcess(t, game)
	}
	processes[0].play(0, 4, 4, 2, 8, 4, 1)
	// The third has the state at second hand, after the second has played on.
	for i, p := range processes[1:] {
		sky := p.state.Sky
		if err := p.Import(p.state, processes[i].Export(processes[i].state)); err != nil {
			t.Fatal(err)
		}
		if p.state.Sky != sky || p.state.Timing != (timing{Volume: 7}) || p.layout.Hash(p.state) != processes[i].layout.Hash(processes[i].state) {
			t.Errorf("process %d has %+v", i+1, p.state)
		}
		for _, a := range p.state.Animals {
			if a.Sprite != p.sprites[a.Kind] || a.Badge.Prefix() != "badge" || a.Paths == nil || len(a.Paths) > 0 || a.Brain != nil {
				t.Errorf("process %d has %+v", i+1, a)
			}
		}
		p.play(0, 6)
	}
	first := processes[0]
	size := len(first.Export(first.state))
	first.play(0, slices.Repeat([]uint8{8, 4, 1}, 100)...)
	if grown := len(first.Export(first.state)); grown != size {
		t.Errorf("with no new sprite, an export grew from %d bytes to %d", size, grown)
	}
}

func TestTooManyAssetsGetStandInsUnlessTheyAreShared(t *testing.T) {
	for _, listed := range []bool{false, true} {
		var both [2]process
		for i := range both {
			game, rules := newFarm(300)
			if listed {
				game.Shared = []any{rules.sprites}
			}
			both[i] = startProcess(t, game)
		}
		for kind := range 300 {
			both[0].play(sim.Frame(kind), uint8(kind))
		}
		if err := both[1].Import(both[1].state, both[0].Export(both[0].state)); err != nil {
			t.Fatal(err)
		}
		sprite, overflow := both[1].state.Animals[2].Sprite, fmt.Sprint(both[0].Overflow())
		if sprite == nil || (sprite == both[1].sprites[299]) != listed || strings.Contains(overflow, "State.Animals[2].Sprite") == listed {
			t.Errorf("listed %v: the last sprite is %v, with %v", listed, sprite, overflow)
		}
	}
}

func FuzzImportOfOrigins(f *testing.F) {
	game, _ := newFarm(256)
	game.Rules = tolerant{game.Rules}
	first := new(farm)
	layout, export := exporterOf(f, game, first)
	after, tick := new(farm), &sim.Tick[uint8, uint8]{Inputs: []uint8{3}, Commands: []sim.Command{buy.With(purchase{})}}
	game.Rules.Step(after, tick)
	export.Note(first, after, tick)
	f.Add(export.Export(after))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, export := exporterOf(t, game, first)
		if s := new(farm); export.Import(s, data) == nil {
			layout.Hash(s)
		}
	})
}

// tolerant takes any frame.
type tolerant struct{ sim.Rules[farm, uint8, uint8] }

func (r tolerant) Step(f *farm, t *sim.Tick[uint8, uint8]) {
	t.Frame = 0
	r.Rules.Step(f, t)
}

// stage runs some steps on one process, and returns their result as it arrives in another.
type stage[S any] []func(*S)

func (stage[S]) Init(*S, sim.Setup)                         {}
func (steps stage[S]) Step(s *S, t *sim.Tick[uint8, uint8]) { steps[t.Frame](s) }

func (steps stage[S]) arrival(t *testing.T) (arrived *S, size int) {
	game, s := sim.Game[S, uint8, uint8]{Rules: steps}, new(S)
	layout, export := exporterOf(t, game, s)
	for frame := range steps {
		before, tick := s, &sim.Tick[uint8, uint8]{Frame: sim.Frame(frame), Inputs: []uint8{0}}
		s = layout.Next(before)
		steps.Step(s, tick)
		export.Note(before, s, tick)
	}
	_, other := exporterOf(t, game, new(S))
	arrived, data := new(S), export.Export(s)
	if err := errors.Join(export.Overflow(), other.Import(arrived, data)); err != nil {
		t.Fatal(err)
	}
	return arrived, len(data)
}

func TestAnImageThatAStepMadeLeavesItsFieldsOthersAlone(t *testing.T) {
	type sign struct{ Image *log.Logger }
	boss := log.New(io.Discard, "boss", 0)
	steps := slices.Repeat(stage[sign]{func(s *sign) { s.Image = log.New(io.Discard, "label", 0) }}, 300)
	if got, _ := append(steps, func(s *sign) { s.Image = boss }).arrival(t); got.Image != boss {
		t.Errorf("the boss is drawn as a %s", got.Image.Prefix())
	}
}

func TestASliceThatIsLeftOutKeepsItsLength(t *testing.T) {
	type clip struct{ frames []int8 }
	type actor struct {
		Scratch []int8 `retick:"-"`
		Clip    clip   `retick:"-"`
	}
	sheet := make([]int8, 400)
	var steps stage[actor]
	for length := range 300 {
		steps = append(steps, func(a *actor) { a.Scratch, a.Clip.frames = sheet[:length], sheet[:1+length/200] })
	}
	if got, size := steps.arrival(t); len(got.Scratch) != 299 || len(got.Clip.frames) != 2 || size > 100 {
		t.Errorf("%d bytes gave lengths of %d and %d", size, len(got.Scratch), len(got.Clip.frames))
	}
}

func TestAStateThatCanBeCopiedCanBeImported(t *testing.T) {
	large(t)
	type grid struct{ Tiles []enemy }
	floor := new(spider)
	if got, _ := (stage[grid]{func(g *grid) { g.Tiles = slices.Repeat([]enemy{floor}, 2_800_000) }}).arrival(t); got.Tiles[0] != got.Tiles[2_799_999] {
		t.Error("the tiles have come apart")
	}
}
