package probe

import (
	"errors"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// The probe's kinds of command, from the smallest to the largest that there can be.
var (
	Hero  = sim.NewCommand("hero", checkHero)
	Order = sim.NewCommand[uint32]("order", nil)
	Deck  = sim.NewCommand[[100]uint32]("deck", nil)
	Map   = sim.NewCommand[[sim.MaxCommandSize / 4]uint32]("map", nil)
)

func checkHero(hero uint32) error {
	if hero == 0 {
		return errors.New("there is no hero 0")
	}
	return nil
}

// WithCommands gives a probe game its commands and a player's setup.
func WithCommands(game sim.Game[State, Input, Effect]) sim.Game[State, Input, Effect] {
	game.Rules, game.PlayerSetup, game.Commands = commandRules{}, Hero, []sim.CommandKind{Order, Deck, Map}
	return game
}

type commandRules struct{ Rules }

func (r commandRules) Step(s *State, t *sim.Tick[Input, Effect]) {
	mix := func(seat sim.Seat, values ...uint32) {
		for _, value := range values {
			s.History = (s.History ^ s.History>>29 ^ uint64(seat)<<32 ^ uint64(value)) * 0x100000001b3
		}
	}
	for seat, hero := range Hero.In(t.Commands) {
		mix(seat, hero)
	}
	for seat, order := range Order.In(t.Commands) {
		mix(seat, order)
	}
	for seat, deck := range Deck.In(t.Commands) {
		mix(seat, deck[:]...)
	}
	for seat, cells := range Map.In(t.Commands) {
		mix(seat, cells[:]...)
	}
	r.Rules.Step(s, t)
}

// Commander returns a setup, and then about twelve commands a second, no two alike. A few are large.
func Commander[S any](seed uint64, seat sim.Seat) func(*S) sim.Command {
	random, first := rng.New(seed).Stream(0xc0d+uint64(seat)), true
	return func(*S) sim.Command {
		value := uint32(random.Uint64()) | 1
		switch {
		case first:
			first = false
			return Hero.With(value)
		case random.Chance(1, 600):
			return Map.With([sim.MaxCommandSize / 4]uint32{7: value})
		case random.Chance(1, 120):
			return Deck.With([100]uint32{99: value})
		case random.Chance(1, 10):
			return Order.With(value)
		}
		return sim.Command{}
	}
}
