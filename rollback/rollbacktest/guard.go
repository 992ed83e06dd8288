package rollbacktest

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/retick/retick/sim"
)

// guard is a game's rules, with a watch on what they do to their Tick.
type guard[S any, I, E comparable] struct {
	rules sim.Rules[S, I, E]

	inside string    // the method that is running, if one is
	frame  sim.Frame // the frame of the last call

	watched sim.Frame
	effects []E // what the last step from the watched frame emitted
}

// offence is the panic that takes an error to catch, past the timeline.
type offence struct{ error }

func (g *guard[S, I, E]) Init(s *S, setup sim.Setup) {
	g.inside, g.frame = "Init", 0
	g.rules.Init(s, setup)
	g.inside = ""
}

func (g *guard[S, I, E]) Step(s *S, t *sim.Tick[I, E]) {
	var given [sim.MaxSeats]I
	inputs := t.Inputs
	copy(given[:], inputs)
	g.inside, g.frame = "Step", t.Frame
	g.rules.Step(s, t)
	g.inside = ""
	const fix = "which is the engine's: change a copy"
	if len(t.Inputs) != len(inputs) {
		panic(offence{fmt.Errorf("at frame %d Step changed the length of Tick.Inputs from %d to %d, %s", g.frame, len(inputs), len(t.Inputs), fix)})
	}
	for seat, input := range t.Inputs {
		if input != given[seat] {
			panic(offence{fmt.Errorf("at frame %d Step changed Tick.Inputs[%d] from %+v to %+v, %s", g.frame, seat, given[seat], input, fix)})
		}
	}
	if g.frame == g.watched {
		g.effects = append(g.effects[:0], t.Effects...)
	}
}

// catch calls do, and turns a panic in the game's code into an error.
func (g *guard[S, I, E]) catch(do func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case offence:
			err = cause.error
		case *sim.StateError:
			err = fmt.Errorf("near frame %d %w", g.frame, cause)
		default:
			what := fmt.Sprintf("near frame %d the game", g.frame)
			if g.inside != "" {
				what = fmt.Sprintf("at frame %d %s", g.frame, g.inside)
			}
			g.inside, err = "", fmt.Errorf("%s panicked: %v\n%s", what, cause, gameStack())
		}
	}()
	return do()
}

// gameStack returns the calls from this package down to a panic in progress.
func gameStack() string {
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	stack, _, _ = strings.Cut(stack, "\ngithub.com/retick/retick/rollback/rollbacktest.(*guard")
	lines := strings.Split(stack, "\n")
	return strings.Join(lines[min(2, len(lines)):], "\n")
}
