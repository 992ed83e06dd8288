package netplaytest

import (
	"runtime/debug"
	"slices"

	"github.com/retick/retick/sim"
)

// saboteur holds a machine's corruptions.
type saboteur[I comparable] struct {
	plants []plant[I]
	// strayed is set once it has been given wrong inputs. What they did may wear off while
	// the repair is on its way.
	strayed bool
	// unrepaired is set from the confirmation of a corruption until a repair. With few snapshots a
	// step can be taken again after that, so right and wrong states may then alternate.
	unrepaired bool
}

// plant is a corruption of one step that is still to be confirmed.
type plant[I comparable] struct {
	frame  sim.Frame
	salt   uint8
	inputs []I // without Config.Corrupt, what the step gets in place of its own
}

// mayAlternate reports whether a corruption may come and go, since the machine may take few snapshots.
func (n *node[S, I, E]) mayAlternate() bool {
	return n.saboteur.unrepaired && (n.run.game.FewSnapshots || n.run.noisyCosts)
}

// strayFrames is how many steps get wrong inputs: one alone often does nothing.
const strayFrames = 4

// corrupt arms the machine's next step. Wrong inputs are safe in any game, since
// they lead to a state that play could have reached.
func (n *node[S, I, E]) corrupt() {
	r, frame := n.run, n.match.Status().Frame
	r.salt++
	if r.Corrupt != nil {
		n.saboteur.plants = append(n.saboteur.plants, plant[I]{frame: frame, salt: r.salt})
		return
	}
	_, newest, _ := n.match.States()
	for i := range sim.Frame(strayFrames) {
		inputs := make([]I, r.Setup.Seats)
		for seat := range inputs {
			inputs[seat] = r.Player(^r.Seed+uint64(i), sim.Seat(seat))(newest)
		}
		n.saboteur.plants = append(n.saboteur.plants, plant[I]{frame: frame + i, inputs: inputs})
	}
	n.saboteur.strayed = true
}

// Init and Step make a node its own game's rules, so that it can corrupt a step
// each time it is simulated until it is confirmed, and never again.
func (n *node[S, I, E]) Init(s *S, setup sim.Setup) { n.run.game.Rules.Init(s, setup) }

func (n *node[S, I, E]) Step(s *S, t *sim.Tick[I, E]) {
	// The engine's inputs stay as they are, since it may go on to confirm them.
	given := t.Inputs
	n.condition.handicap.busyUntil += n.condition.handicap.step
	for _, p := range n.saboteur.plants {
		if p.frame == t.Frame && p.inputs != nil {
			t.Inputs = slices.Clone(given)
			for seat := range (n.run.Setup.AllSeats() &^ t.Absent).All() {
				t.Inputs[seat] = p.inputs[seat]
			}
		}
	}
	n.step(s, t)
	t.Inputs = given
	for _, p := range n.saboteur.plants {
		if p.frame == t.Frame && p.inputs == nil {
			n.run.Corrupt(s, p.salt)
		}
	}
}

// step is the game's Step, with a panic as the run's failure.
func (n *node[S, I, E]) step(s *S, t *sim.Tick[I, E]) {
	defer func() {
		if cause := recover(); cause != nil {
			n.run.failf(n, "at frame %d, with seats %v absent, Step panicked: %v\n%s", t.Frame, t.Absent, cause, debug.Stack())
		}
	}()
	n.run.game.Rules.Step(s, t)
}

// disarm ends the corruptions of the steps before a confirmed frame.
func (s *saboteur[I]) disarm(confirmed sim.Frame) bool {
	armed := len(s.plants)
	s.plants = slices.DeleteFunc(s.plants, func(p plant[I]) bool { return p.frame < confirmed })
	s.unrepaired = s.unrepaired || len(s.plants) < armed
	return len(s.plants) < armed
}
