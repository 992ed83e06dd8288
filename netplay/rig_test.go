package netplay_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

const (
	second   = 120 // ticks
	tickTime = time.Second / second
)

type (
	probeMatch  = netplay.Match[probe.State, probe.Input, probe.Effect]
	probeHooks  = netplay.Hooks[probe.State, probe.Input, probe.Effect]
	probeGame   = sim.Game[probe.State, probe.Input, probe.Effect]
	probeConfig = netplaytest.Config[probe.State, probe.Input, probe.Effect]
)

func parseLink(t testing.TB, text string) netsim.Link {
	t.Helper()
	link, err := netsim.ParseLink(text)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

// scenario describes a run of the probe game, with a machine for each seat.
func scenario(t testing.TB, seats, ticks int, link string, faults ...string) probeConfig {
	t.Helper()
	cfg := probeConfig{
		Scenario: netplaytest.Scenario{Seed: 1, Ticks: ticks, Link: parseLink(t, link)},
		Setup:    sim.Setup{Seats: seats}, Player: probe.Player[probe.State], Corrupt: probe.Corrupt,
	}
	for _, text := range faults {
		fault, err := netplaytest.ParseFault(text)
		if err != nil {
			t.Fatal(err)
		}
		cfg.Faults = append(cfg.Faults, fault)
	}
	return cfg
}

// play runs a scenario under the oracle.
func play(t testing.TB, cfg probeConfig) netplaytest.Result {
	t.Helper()
	result, err := netplaytest.Run(probe.Game(), cfg)
	if err != nil {
		t.Fatalf("seed %d, link %v, faults %v: %v", cfg.Seed, cfg.Link, cfg.Faults, err)
	}
	return result
}

func eventsOf(peer netplaytest.Peer, kind netplay.EventKind) []netplaytest.Event {
	return slices.DeleteFunc(slices.Clone(peer.Events), func(e netplaytest.Event) bool { return e.Kind != kind })
}

// only returns a machine's one event of a kind.
func only(t testing.TB, peer netplaytest.Peer, kind netplay.EventKind) netplaytest.Event {
	t.Helper()
	events := eventsOf(peer, kind)
	if len(events) != 1 {
		t.Fatalf("seats %v had the events %v, want one of kind %v", peer.Seats, peer.Events, kind)
	}
	return events[0]
}

// present lists the machines that were in the match at the end.
func present(result netplaytest.Result) string {
	var ids []int
	for id, peer := range result.Peers {
		if peer.Present {
			ids = append(ids, id)
		}
	}
	return fmt.Sprint(ids)
}

// tapped is a simulated network on which a test sees each packet that is sent,
// and may change it, or drop it by returning nil.
type tapped struct {
	*netsim.Network
	tap func(from, to netplay.PeerID, data []byte) []byte
}

func (n *tapped) Connect(id netplay.PeerID, _ uint16) (netplay.Transport, error) {
	return &tappedPort{Transport: n.Network.Connect(id), network: n, id: id}, nil
}

type tappedPort struct {
	netplay.Transport
	network  *tapped
	id       netplay.PeerID
	injected []netplay.Packet // come before the network's
}

func (p *tappedPort) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if p.network.tap != nil {
		data = p.network.tap(p.id, to, data)
	}
	if data != nil {
		p.Transport.Send(to, lane, data)
	}
}

func (p *tappedPort) Receive() (netplay.Packet, bool) {
	if len(p.injected) == 0 {
		return p.Transport.Receive()
	}
	packet := p.injected[0]
	p.injected = p.injected[1:]
	return packet, true
}

// rig drives matches by hand, for what the oracle would not allow: machines
// that differ, lie or fail.
type rig[S any, I, E comparable] struct {
	tapped
	t        testing.TB
	seats    int
	tick     int
	machines []*machine[S, I, E]
	referee  *referee.Referee // or nil
}

type probeRig = rig[probe.State, probe.Input, probe.Effect]

type machine[S any, I, E comparable] struct {
	*netplay.Match[S, I, E]
	port   *tappedPort
	events []netplay.Event
	err    error
}

func newRig[S any, I, E comparable](t testing.TB, seats int, link string) *rig[S, I, E] {
	return &rig[S, I, E]{tapped: tapped{Network: netsim.NewNetwork(parseLink(t, link), 1)}, t: t, seats: seats}
}

// newProbeRig returns a rig with a machine of the probe game in every seat.
func newProbeRig(t testing.TB, seats int, link string) *probeRig {
	r := newRig[probe.State, probe.Input, probe.Effect](t, seats, link)
	for id := range netplay.PeerID(seats) {
		r.add(probe.Game(), netplay.Config{Self: id}, probePlayer(id))
	}
	return r
}

func probePlayer(id netplay.PeerID) probeHooks {
	player := probe.Player[probe.State](1, sim.Seat(id))
	return probeHooks{Input: func(sim.Seat, *probe.State) probe.Input { return player(nil) }}
}

func (r *rig[S, I, E]) add(game sim.Game[S, I, E], cfg netplay.Config, hooks netplay.Hooks[S, I, E]) *machine[S, I, E] {
	r.t.Helper()
	m := new(machine[S, I, E])
	cfg.Transport, _ = r.Connect(cfg.Self, cfg.Attempt)
	cfg.Setup.Seats, cfg.Setup.Seed = r.seats, cmp.Or(cfg.Setup.Seed, 1)
	for seat := range sim.Seat(r.seats) {
		cfg.Machines = append(cfg.Machines, sim.SeatsOf(seat))
	}
	hooks.Event = func(e netplay.Event) { m.events = append(m.events, e) }
	var err error
	if m.Match, err = netplay.NewMatch(game, cfg, hooks); err != nil {
		r.t.Fatal(err)
	}
	m.port = cfg.Transport.(*tappedPort)
	r.machines = append(r.machines, m)
	return m
}

// addReferee adds one whose log is stored at once.
func (r *rig[S, I, E]) addReferee() {
	r.t.Helper()
	cfg := referee.Config{Transport: r.Network.Connect(netplay.Referee)}
	for seat := range sim.Seat(r.seats) {
		cfg.Machines = append(cfg.Machines, sim.SeatsOf(seat))
	}
	var err error
	r.referee, err = referee.New(cfg)
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig[S, I, E]) run(ticks int) {
	for range ticks {
		r.tick++
		r.Advance(tickTime)
		if r.referee != nil {
			r.referee.Update(time.Unix(0, 0).Add(time.Duration(r.tick) * tickTime))
			r.referee.Unsaved()
			r.referee.Saved()
		}
		for _, m := range r.machines {
			m.err = m.Update(time.Unix(0, 0).Add(time.Duration(r.tick) * tickTime))
			// Update catches the engine's own panics too, and no test expects one of those.
			if caught, ok := errors.AsType[*sim.PanicError](m.err); ok && caught.Value != plantedPanic {
				r.t.Fatalf("%v\n%s", caught, caught.Stack)
			}
		}
	}
}

// until runs until a condition holds, and fails if that takes over limit ticks.
func (r *rig[S, I, E]) until(limit int, what string, holds func() bool) {
	r.t.Helper()
	for end := r.tick + limit; !holds(); r.run(1) {
		if r.tick == end {
			r.t.Fatalf("after %d ticks, it is not so that %s", limit, what)
		}
	}
}

// inject hands a machine a packet in another's name.
func (m *machine[S, I, E]) inject(from netplay.PeerID, data []byte) {
	m.port.injected = append(m.port.injected, netplay.Packet{From: from, Data: data})
}

func (m *machine[S, I, E]) count(kind netplay.EventKind) (n int) {
	for _, e := range m.events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

const roughLink = "rtt=80ms,jitter=20ms,loss=10%,dup=1%"
