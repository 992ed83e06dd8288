package lab

import (
	"cmp"
	"time"

	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

// ReloadTicks is the time from one shot to the next.
const ReloadTicks = 72

// Gunner is a player of the shootout. It fires straight across the court, and the shot arrives at once.
type Gunner struct {
	X      fixed.Num
	Reload uint8 // ticks until it can fire; ReloadTicks just after it has
}

type gunnery struct{}

func (gunnery) Place(g *Gunner) fixed.Vec { return fixed.Vec{X: g.X} }

func (gunnery) Move(g *Gunner, in Input) {
	g.X = slide(g.X, in)
	if g.Reload > 0 {
		g.Reload--
	} else if in.Fire {
		g.Reload = ReloadTicks
	}
}

// Shot is how the server judged one of the visitor's.
type Shot struct {
	// From is where it was fired. The target was at Target, and was judged as at Rewound, so long before.
	From, Target, Rewound fixed.Num
	Rewind                time.Duration
	Hit                   bool
}

// Server is the shootout's rules, and the truth.
type Server struct {
	X [2]fixed.Num
	// Last is the latest of Shots, of which Hits were hits.
	Last        Shot
	Shots, Hits int
}

// Join implements world.Rules.
func (s *Server) Join(p *world.Player[Gunner], _ string, _ []byte) error {
	p.Hero.X = fixed.Int(Width / 2)
	s.X[p.ID-1] = p.Hero.X
	return nil
}

// Save implements world.Rules.
func (*Server) Save(*world.Player[Gunner]) []byte { return nil }

// Act implements world.Rules.
func (s *Server) Act(p *world.Player[Gunner], t *world.Tick[Gunner, bool]) {
	if seen, there := t.Seen(p, 1); there && p.ID == 1 && p.Hero.Reload == ReloadTicks {
		s.Last = Shot{
			From: p.Hero.X, Target: s.X[1], Rewound: seen.X, Rewind: time.Duration(t.Count-1-t.Saw(p)) * time.Second / TickRate,
			Hit: (seen.X - p.Hero.X).Abs() <= fixed.Int(Reach),
		}
		s.Shots++
		if s.Last.Hit {
			s.Hits++
		}
	}
}

// Step implements world.Rules. A player's look is whether it has just fired.
func (s *Server) Step(t *world.Tick[Gunner, bool]) {
	for seat, p := range t.Players {
		t.Show(world.Entity[bool]{
			ID: world.EntityID(seat), Owner: p.ID, Pos: fixed.Vec{X: p.Hero.X}, Vel: fixed.Vec{X: p.Hero.X - s.X[seat]}, Look: p.Hero.Reload > ReloadTicks-16,
		})
		s.X[seat] = p.Hero.X
	}
}

// Shootout is the experiment for worlds: a line, and two clients with a link each. The visitor
// shoots at the other, who runs to and fro.
type Shootout struct {
	pilot
	Server Server

	clock    clock
	line     *world.Line[Gunner, Input, bool]
	networks [2]*netsim.Network
	clients  [2]*world.Client[Gunner, Input, bool]
	headings [2]int8
}

// NewShootout starts one over perfect links.
func NewShootout() *Shootout {
	s := &Shootout{headings: [2]int8{-1, 1}}
	game := world.Game[Gunner, Input, bool]{
		Name: "shootout", TickRate: TickRate,
		Physics: func(uint64) world.Physics[Gunner, Input] { return gunnery{} },
		Rules:   func(uint64, rng.Source) world.Rules[Gunner, bool] { return &s.Server },
	}
	s.line = must(world.NewLine(game, 1, 1, rng.New(1)))
	for seat, key := range [...]string{"visitor", "target"} {
		s.networks[seat] = netsim.NewNetwork(netsim.Link{}, uint64(seat+1))
		check(s.line.Join(world.Guest{Key: key}, s.networks[seat].Connect(world.ServerPeer)))
		s.clients[seat] = must(world.NewClient(game, s.networks[seat].Connect(world.ClientPeer), func() Input { return s.input(seat) }))
	}
	s.Advance(200 * time.Millisecond) // so that both have a view
	return s
}

// input plays by what the seat's own screen shows, as a person would.
func (s *Shootout) input(seat int) Input {
	v, turn := s.View(seat), [...]fixed.Num{fixed.Int(40), fixed.Int(110)}[seat]
	if off := v.Pos.X - fixed.Int(Width/2); off.Abs() > turn {
		s.headings[seat] = Toward(off, 0)
	}
	in := Input{Move: s.headings[seat]}
	if seat == 1 {
		return in
	}
	in.Fire = len(v.Entities) > 0 && (v.Entities[0].Pos.X-v.Hero.X).Abs() < fixed.Int(Reach/3)
	return s.choose(in)
}

// View returns what a seat's player sees.
func (s *Shootout) View(seat int) *world.View[Gunner, bool] { return s.clients[seat].View() }

// Set changes both links, how many of the updates are sent, and what the clients do about their lag.
func (s *Shootout) Set(link netsim.Link, sendEvery int, switches world.Switches) {
	s.line.SendEvery(sendEvery)
	for seat, n := range s.networks {
		setLink(n, link)
		s.clients[seat].SetSwitches(switches)
	}
}

// Advance lets time pass. After an error, such as of a link too bad to play over, start another.
func (s *Shootout) Advance(elapsed time.Duration) (err error) {
	s.clock.advance(elapsed, func(part time.Duration) {
		for _, n := range s.networks {
			n.Advance(part)
		}
		s.line.Update(s.clock.now)
		s.line.Saves()
		for _, c := range s.clients {
			err = cmp.Or(err, c.Update(s.clock.now))
		}
	})
	return err
}
