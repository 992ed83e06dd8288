// Package planted is one game with five bugs, each of which spoils its own field.
package planted

import (
	"time"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/vet/testdata/planted/dice"
)

type State struct {
	Score, Target, Serial, Damage, X int32
	Born                             int64
}

// Rules turn on the bug in the named field.
type Rules struct{ Bug string }

func Game(bug string) sim.Game[State, uint8, uint8] {
	return sim.Game[State, uint8, uint8]{Name: "planted", Rules: Rules{bug}}
}

var (
	threats = map[int32]int32{1: 5, 2: 5, 3: 5, 4: 5, 5: 5, 6: 5, 7: 5, 8: 5}
	serial  int32
)

func (Rules) Init(s *State, _ sim.Setup) {}

func (r Rules) Step(s *State, t *sim.Tick[uint8, uint8]) {
	s.Score += int32(t.Inputs[0]) + threats[1]
	switch r.Bug {
	case "Target":
		s.Target = dice.Highest(threats)
	case "Serial":
		serial++ // want write: package variable serial
		s.Serial = serial
	case "Born":
		s.Born = time.Now().UnixNano() // want clock: time.Now depends on the clock (in planted.Rules.Step): count ticks
	case "Damage":
		s.hit()
	case "X":
		s.X = int32(float64(s.X)*0.9 + float64(s.Score)) // want float: set Game.AllowFloats
	}
}

func (s *State) hit() { s.Damage += dice.Roll() }
