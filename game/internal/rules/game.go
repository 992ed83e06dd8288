// Package rules is Arena's simulation: a side-view fighter on platforms.
//
// Content is data. A [Hero] is a table of moves, a [Map] is platforms and a
// hazard, and a [Mode] is a row of rules; the code only interprets them. All that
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

// Name is the game's name to servers and peers.
const Name = "arena"

// TickRate is the number of steps a second.
const TickRate = 120

// revision must rise whenever Step changes, so that builds which would desync
// refuse each other. A change to the tables alters the content hash by itself.
const revision = 4

type tick = sim.Tick[Input, Effect]

// Game describes Arena to the engine. Setup.Options is the text of [Options].
func Game() sim.Game[State, Input, Effect] {
	return sim.Game[State, Input, Effect]{
		Name:       Name,
		Revision:   revision,
		Content:    content(),
		Rules:      arena{},
		Earlier:    earlier,
		TickRate:   TickRate,
		CheckSetup: checkSetup,
		Validate:   validate,
		Result:     result,
		Begun:      func(s *State) bool { return s.Phase != PhaseDraft },
	}
}

// earlier gives the rules of the released revisions. Revision 4 added modes, and plays the
// others as 3 did.
func earlier(revision uint32) sim.Rules[State, Input, Effect] {
	if revision == 3 {
		return arena{}
	}
	return nil
}

// content hashes the tables. They hold only integers and text, which print the
// same on every processor.
func content() uint64 {
	digest := xxhash.New()
	fmt.Fprintf(digest, "%#v", []any{heroes, maps, modes, mutations, levels, monsters, musters, upgrades, closings})
	return digest.Sum64()
}

type arena struct{}

func (arena) Init(s *State, setup sim.Setup) {
	s.Options, _ = ParseOptions(setup.Options) // checkSetup has refused bad ones
	s.RNG = rng.New(setup.Seed)
	s.beginMatch()
}

func (arena) Step(s *State, t *tick) {
	s.Ticks++
	s.Absent = t.Absent & s.Seats()
	var inputs [MaxFighters]Input
	copy(inputs[:], t.Inputs)
	for seat := range s.Absent.All() {
		inputs[seat] = s.Minds[seat].Think(s, seat, &s.RNG)
	}
	if s.Phase == PhaseDraft {
		s.draft(&inputs, t)
		return
	}

	s.Time++
	waves := s.Mode.Table().Waves
	stage := s.Map.Table()
	for seat := range s.Seats().All() {
		s.act(seat, inputs[seat], stage, t)
	}
	s.separate()
	for seat := range s.Seats().All() {
		s.move(seat, stage, t)
		s.steerBall(seat, stage)
	}
	s.flyShots(stage, t)
	if waves {
		s.moveHorde(stage, t)
	}
	if s.Phase == PhaseFight {
		s.weather(t)
		s.mutate(t)
		s.strike(t)
		s.drainAndRegen(t)
		s.burn(t)
		s.applyHealth(t)
		if waves {
			s.runWave(t)
		}
	}
	s.referee(&inputs, t)
}
