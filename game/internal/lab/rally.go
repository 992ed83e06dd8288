package lab

import (
	"cmp"
	"fmt"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// BatReach is half the width of a bat.
const BatReach = 26

// Windfall is how many points the planted bug gives.
const Windfall = 1000

// State is a rally: two bats and a ball.
type State struct {
	Bats      [2]fixed.Num
	Ball, Vel fixed.Vec
	Score     [2]int32
}

// tennis is one machine's rules. They have a bug at one frame, if that is not 0.
type tennis struct{ bugAt *sim.Frame }

func (tennis) Init(s *State, _ sim.Setup) {
	s.Bats = [2]fixed.Num{fixed.Int(Width / 2), fixed.Int(Width / 2)}
	s.Ball, s.Vel = fixed.V(Width/2, Height/2), fixed.Vec{X: fixed.Half, Y: fixed.One}
}

func (r tennis) Step(s *State, t *sim.Tick[Input, struct{}]) {
	if t.Frame == *r.bugAt && t.Frame > 0 {
		s.Score[1] += Windfall
	}
	s.Ball = s.Ball.Add(s.Vel)
	if s.Ball.X < 0 && s.Vel.X < 0 || s.Ball.X > fixed.Int(Width) && s.Vel.X > 0 {
		s.Vel.X = -s.Vel.X
	}
	for seat, in := range t.Inputs {
		s.Bats[seat] = slide(s.Bats[seat], in)
		past, off := (s.Ball.Y-fixed.Int(Lane(seat)))*fixed.Num(1-2*seat), s.Ball.X-s.Bats[seat]
		switch coming := s.Vel.Y > 0 == (seat == 0); {
		case !coming || past < -fixed.Int(8):
		case past < 0 && off.Abs() < fixed.Int(BatReach+4):
			s.Vel = fixed.Vec{X: off/24 + fixed.Num(in.Move)*fixed.Half, Y: -s.Vel.Y}
		case past > fixed.Int(16):
			s.Score[1-seat]++
			s.Ball, s.Vel.Y = fixed.V(Width/2, Height/2), -s.Vel.Y
		}
	}
}

// Span is how many frames a machine's timeline remembers.
const Span = 240

// Machine is one player's side of a rally.
type Machine struct {
	*netplay.Match[State, Input, struct{}]
	// reruns counts how often each of the last Span frames was simulated again.
	reruns    [Span]uint8
	head      sim.Frame
	rollbacks int
	bugAt     sim.Frame
}

// Reruns returns how often a frame has been simulated again. It must be one of the last Span.
func (m *Machine) Reruns(frame sim.Frame) int { return int(m.reruns[frame%Span]) }

func (m *Machine) update(now time.Time) error {
	err := m.Update(now)
	stats := m.Stats()
	if stats.Rollbacks != m.rollbacks {
		for frame := max(m.head-sim.Frame(stats.LastDepth), 0); frame < m.head; frame++ {
			m.reruns[frame%Span]++
		}
	}
	m.rollbacks = stats.Rollbacks
	for ; m.head < m.Status().Frame; m.head++ {
		m.reruns[m.head%Span] = 0
	}
	return err
}

// Rally is the experiment for rollback: two machines, and no server.
type Rally struct {
	pilot
	Machines [2]Machine
	// Story tells of the latest desync, as far as it has come: planted, found and repaired.
	Story []string

	clock   clock
	network *netsim.Network
	desyncs int
}

// NewRally starts one over a perfect link. Without prediction, it hides lag by input delay alone.
func NewRally(predict bool) *Rally {
	r := &Rally{network: netsim.NewNetwork(netsim.Link{}, 1)}
	for seat := range r.Machines {
		m := &r.Machines[seat]
		cfg := netplay.Config{
			Setup: sim.Setup{Seats: 2}, Machines: []sim.SeatSet{sim.SeatsOf(0), sim.SeatsOf(1)}, Window: netplay.NoPrediction,
			Self: netplay.PeerID(seat), Transport: r.network.Connect(netplay.PeerID(seat)),
		}
		if predict {
			cfg.Window = Span / 2
		}
		game := sim.Game[State, Input, struct{}]{Name: "rally", TickRate: TickRate, Rules: tennis{&m.bugAt}}
		m.Match = must(netplay.NewMatch(game, cfg, netplay.Hooks[State, Input, struct{}]{Input: r.input, Event: r.hear}))
	}
	r.Advance(200 * time.Millisecond)
	return r
}

func (r *Rally) input(seat sim.Seat, s *State) Input {
	// The bot steers a little to one side, so that the ball takes new angles.
	aim := s.Ball.X + fixed.Int(14*(1-2*((s.Score[0]+s.Score[1]+int32(seat))&1)))
	if s.Vel.Y > 0 != (seat == 0) {
		aim = fixed.Int(Width / 2)
	}
	in := Input{Move: Toward(s.Bats[seat], aim)}
	if seat == 0 {
		return r.choose(in)
	}
	return in
}

// Set changes the link, and both machines' input delay.
func (r *Rally) Set(link netsim.Link, delay netplay.Delay) {
	setLink(r.network, link)
	for seat := range r.Machines {
		check(r.Machines[seat].SetDelay(delay))
	}
}

// Plant has the second machine's rules go wrong once, on its next step. It does nothing while the last is yet to be repaired.
func (r *Rally) Plant() {
	if len(r.Story) == 1 || len(r.Story) == 2 {
		return
	}
	m := &r.Machines[1]
	m.bugAt, r.desyncs = m.Status().Frame+1, m.Stats().Desyncs
	r.Story = []string{fmt.Sprintf("Frame %d: a bug gives Orange %d points, on Orange's machine alone.", m.bugAt, Windfall)}
}

func (r *Rally) hear(e netplay.Event) {
	if e.Kind != netplay.Resynced || len(r.Story) == 0 || len(r.Story) > 2 {
		return
	}
	r.noteFinding()
	repair := fmt.Sprintf("Frame %d: repaired with the host's state.", r.Machines[1].head)
	for _, field := range e.Fields {
		repair += fmt.Sprintf(" %s was %s, not %s.", field.Path, field.Got, field.Want)
	}
	r.Story = append(r.Story, repair)
}

func (r *Rally) noteFinding() {
	if len(r.Story) == 1 {
		r.Story = append(r.Story, fmt.Sprintf("Frame %d: found, since the checksums of a confirmed frame differ.", r.Machines[1].head))
	}
}

// Advance lets time pass. After an error, start another.
func (r *Rally) Advance(elapsed time.Duration) (err error) {
	r.clock.advance(elapsed, func(part time.Duration) {
		r.network.Advance(part)
		for seat := range r.Machines {
			err = cmp.Or(err, r.Machines[seat].update(r.clock.now))
		}
		if r.Machines[1].Stats().Desyncs > r.desyncs {
			r.noteFinding()
		}
	})
	return err
}
