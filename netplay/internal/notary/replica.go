package notary

import (
	"cmp"
	"errors"

	"github.com/retick/retick/sim"
)

// replica is a straight run of a game from its setup. It names no game type.
type replica interface {
	// step fails only on an input that the game's layout refuses.
	step(Step) error
	result() (winners sim.SeatSet, over bool)
	hash() uint64
}

// Runner starts straight runs of one game from one setup.
type Runner struct {
	start     func() replica
	inputSize int
	rate      sim.Frame
	// commandRoom is the most bytes that commands add to one entry of a log.
	commandRoom int
}

// NewRunner refuses a game and parameters that cannot make a ranked match.
func NewRunner[S any, I, E comparable](game sim.Game[S, I, E], c *Params) (Runner, error) {
	if game.Result == nil {
		return Runner{}, errors.New("Game.Result is nil: a ranked match needs it, to say who has won")
	}
	_, stateErr := game.StateLayout()
	inputs, inputErr := game.InputLayout()
	if err := cmp.Or(game.Check(c.Setup), c.validate(), stateErr, inputErr); err != nil {
		return Runner{}, err
	}
	commandRoom := min(len(game.CommandKinds()), 1) * c.Setup.Seats * (sim.MaxCommandSize + sim.MaxCommandNameSize + 8)
	return Runner{commandRoom: commandRoom, inputSize: inputs.Size(), rate: sim.Frame(game.Rate()), start: func() replica {
		states, _ := game.StateLayout() // one for each run, since it holds the run's copies
		r := &run[S, I, E]{game: game, states: states, inputs: inputs, state: new(S)}
		r.tick.Inputs = make([]I, c.Setup.Seats)
		game.Rules.Init(r.state, c.Setup)
		return r
	}}, nil
}

type run[S any, I, E comparable] struct {
	game   sim.Game[S, I, E]
	states *sim.Layout[S]
	inputs *sim.Layout[I]
	frame  sim.Frame
	state  *S
	tick   sim.Tick[I, E]
}

func (r *run[S, I, E]) step(step Step) error {
	size := r.inputs.Size()
	for seat := range r.tick.Inputs {
		if err := r.inputs.Unpack(&r.tick.Inputs[seat], step.Inputs[seat*size:][:size]); err != nil {
			return junk("at frame %d, %w", r.frame, err)
		}
	}
	r.tick.Frame, r.tick.Absent, r.tick.Effects = r.frame, step.Absent, r.tick.Effects[:0]
	r.tick.Commands = append(r.tick.Commands[:0], step.Commands...)
	r.state = r.states.Next(r.state)
	r.game.Rules.Step(r.state, &r.tick)
	r.frame++
	return nil
}

func (r *run[S, I, E]) result() (sim.SeatSet, bool) { return r.game.Result(r.state) }

func (r *run[S, I, E]) hash() uint64 { return r.states.Hash(r.state) }
