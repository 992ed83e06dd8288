package netplaytest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim"
)

// Scenario is what happens in a run, whatever the game.
type Scenario struct {
	// Seed drives the network.
	Seed uint64
	// Machines holds each machine's seats. Nil gives each seat a machine.
	Machines []sim.SeatSet
	// Ticks is the frame that every machine must confirm. The run goes on past
	// it until its faults are over and repaired.
	Ticks int

	Delay            netplay.Delay
	RunAhead, Window int
	// Link is the quality of every link. Links overrides it for some
	// directions, keyed by sender and receiver.
	Link  netsim.Link
	Links map[[2]netplay.PeerID]netsim.Link
	// UpdateEvery makes machines update only every so many ticks, as on a slow
	// display. The default is 1.
	UpdateEvery map[netplay.PeerID]int
	// DrawEvery makes machines draw a picture only every so many ticks. Their other updates are
	// [netplay.Match.Idle], as in a session. The default is 1.
	DrawEvery int

	// noisyCosts has machines measure random costs, so that they take their snapshots in every way.
	noisyCosts bool

	// Referee, unless nil, gives the match one. In Links it is [netplay.Referee], and in a fault [RefereeSeat].
	Referee *Referee

	Faults []Fault
}

// Check reports why the scenario cannot be run in a match of so many seats.
func (s Scenario) Check(seats int) error {
	if s.Ticks < 1 {
		return errors.New("a run needs at least 1 tick")
	}
	if s.DrawEvery < 0 {
		return fmt.Errorf("DrawEvery is %d: give 0 or more ticks", s.DrawEvery)
	}
	for _, link := range append(slices.Collect(maps.Values(s.Links)), s.Link, s.linkOf(netplay.Referee, netplay.Referee)) {
		if err := link.Check(); err != nil {
			return err
		}
	}
	if r := s.Referee; r != nil && (min(r.StoreTime, r.WatchDelay) < 0 || r.StoreTime > time.Second || r.WatchDelay > time.Minute) {
		return errors.New("a referee's StoreTime is 0 to 1 s, and its WatchDelay 0 to 1 minute")
	}
	var played, late sim.SeatSet
	for _, machine := range s.machines(seats) {
		played |= machine
	}
	for _, f := range s.Faults {
		if err := f.check(); err != nil {
			return err
		}
		if f.Tick > s.Ticks {
			return fmt.Errorf("fault %v starts after the run's %d ticks", f, s.Ticks)
		}
		for _, seat := range f.Seats {
			if seat == RefereeSeat && s.Referee == nil {
				return fmt.Errorf("fault %v names the referee, but the match has none", f)
			}
			if seat != RefereeSeat && f.Kind != Watch && !played.Has(seat) {
				return fmt.Errorf("fault %v: the players' seats are %v", f, played)
			}
		}
		if f.Kind == Late {
			late |= s.machines(seats)[s.peerOf(f.Seats[0], seats)]
		}
	}
	if late == played {
		return errors.New("every seat is late: someone must start the match")
	}
	return nil
}

func (s Scenario) machines(seats int) []sim.SeatSet {
	if s.Machines != nil {
		return s.Machines
	}
	machines := make([]sim.SeatSet, min(max(seats, 0), sim.MaxSeats))
	for i := range machines {
		machines[i] = 1 << i
	}
	return machines
}

func (s Scenario) peerOf(seat sim.Seat, seats int) netplay.PeerID {
	return netplay.PeerID(slices.IndexFunc(s.machines(seats), func(set sim.SeatSet) bool { return set.Has(seat) }))
}

// linkOf returns the quality of one direction.
func (s Scenario) linkOf(from, to netplay.PeerID) netsim.Link {
	link, own := s.Links[[2]netplay.PeerID{from, to}]
	switch {
	case own:
		return link
	case max(from, to) == netplay.Referee && s.Referee != nil && s.Referee.Link != nil:
		return *s.Referee.Link
	}
	return s.Link
}

// Network is what a run's machines are plugged into.
type Network interface {
	// Connect returns the transport of a new process, in place of any before.
	Connect(id netplay.PeerID, attempt uint16) (netplay.Transport, error)
	// Disconnect ends a process without telling the others.
	Disconnect(id netplay.PeerID)
	// SetCut makes one direction of a link carry nothing, or carry again.
	SetCut(from, to netplay.PeerID, cut bool)
	// Advance lets time pass.
	Advance(time.Duration)
}

type simulated struct{ *netsim.Network }

func (s Scenario) simulate() Network {
	network := netsim.NewNetwork(s.Link, s.Seed)
	for ends, link := range s.Links {
		network.SetLink(ends[0], ends[1], link)
	}
	if s.Referee != nil {
		for id := range netplay.PeerID(netplay.MaxPeers) {
			network.SetLink(id, netplay.Referee, s.linkOf(id, netplay.Referee))
			network.SetLink(netplay.Referee, id, s.linkOf(netplay.Referee, id))
		}
	}
	return simulated{network}
}

func (s simulated) Connect(id netplay.PeerID, _ uint16) (netplay.Transport, error) {
	return s.Network.Connect(id), nil
}

// Result describes a run, as far as it got.
type Result struct {
	// Peers has the players' machines in order, and Spectators the rest.
	Peers, Spectators []Peer
	// Ticks is how long the run took, on its own clock.
	Ticks int
	// Split reports that a side played on by itself: its countdown ran out, or all
	// who had dropped it died.
	Split bool
	// Commands counts those that were confirmed, the players' setups included.
	Commands int
	// Replay, with Config.Record, is the file of the machine that has most of the match.
	Replay []byte
}

// Peer describes one machine, over all its restarts.
type Peer struct {
	Seats sim.SeatSet
	// Present reports that it was in the match at the scenario's last frame.
	// Frame and Hash are then that frame's, else its last confirmed one's.
	Present bool
	Frame   sim.Frame
	Hash    uint64
	Host    sim.Seat
	Stats   netplay.Stats
	// AbsentTicks counts the frames, up to the scenario's last, that it was absent from.
	AbsentTicks int
	// Ran is how long it was running, and Pictures how many it had time to draw.
	Ran      time.Duration
	Pictures int
	Events   []Event
}

// Event is a match's event, and the tick of the run at which it came.
type Event struct {
	Tick int
	netplay.Event
}
