// Package rules is Arena's simulation: a side-view fighter on platforms.
//
// Content is data. A [Hero] is a table of moves, a [Map] is a list of platforms
// and a [Mode] is a row of rules; the code here only interprets them. All that
// changes is in [State], which is plain data, and the step that changes it uses
// no floats and allocates nothing.
//
// Seat order gives no advantage. A tick runs in stages (decide, act, move,
// strike), and no stage lets one fighter see what another did in that stage.
//
// Lengths are in units that a 1280-wide view shows as pixels, with Y up and the
// floor at 0. Times are in ticks and speeds in units a tick.
package rules

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// TickRate is the number of steps a second.
const TickRate = 120

// revision must rise whenever Step changes, so that builds which would desync
// refuse each other. A change to the tables alters the content hash by itself.
const revision = 2

type tick = sim.Tick[Input, Effect]

// Game describes Arena to the engine. Setup.Options is the name of a mode, and
// empty means a duel.
func Game() sim.Game[State, Input, Effect] {
	return sim.Game[State, Input, Effect]{
		Name:       "arena",
		Revision:   revision,
		Content:    content(),
		Rules:      arena{},
		TickRate:   TickRate,
		CheckSetup: checkSetup,
		Validate:   validate,
	}
}

// content hashes the tables. They hold only integers and text, which print the
// same on every processor.
func content() uint64 {
	digest := xxhash.New()
	fmt.Fprintf(digest, "%#v %#v %#v", heroes, maps, modes)
	return digest.Sum64()
}

type arena struct{}

func (arena) Init(s *State, setup sim.Setup) {
	s.Mode, _ = ModeNamed(setup.Options) // checkSetup has refused unknown names
	s.Map = s.Mode.Table().Map
	s.RNG = rng.New(setup.Seed)
	s.beginMatch()
}

func (arena) Step(s *State, t *tick) {
	s.Ticks++
	s.Absent = t.Absent & s.Seats()
	fighters := s.InPlay()

	var inputs [MaxFighters]Input
	copy(inputs[:], t.Inputs)
	for seat := range s.Absent.All() {
		inputs[seat] = s.Minds[seat].Think(s, seat, &s.RNG)
	}
	for i := range fighters {
		s.act(sim.Seat(i), inputs[i], t)
	}
	s.separate()
	for i := range fighters {
		s.move(sim.Seat(i), t)
	}
	s.flyShots(t)
	if s.Phase == PhaseFight {
		s.strike(t)
	}
	s.referee(&inputs, t)
}
