package bench

import (
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// The standard workload. docs/performance.md compares other engines on it, so it
// never changes. The others differ from it only in what they name.
const (
	tickRate    = 120
	inputDelay  = 2
	window      = 32
	linkTicks   = 6
	changeEvery = 15
	warmUp      = 1200
)

// workload is a game, its players and its link.
type workload[S any, I comparable] struct {
	game   sim.Game[S, I, struct{}]
	player func(netplay.PeerID) func(sim.Seat, *S) I
	// buttons returns the part of an input whose age is measured on the wire.
	buttons func(I) uint16
	work    *work // its rules'

	delay, linkTicks int
	warmUp, ticks    int
	stopwatch        func() time.Time
}

// work is what the Step of all peers has done, re-simulation included.
type work struct {
	steps int
	took  time.Duration // if they are long enough to time
}

func (w workload[S, I]) config(id netplay.PeerID, peers int, transport netplay.Transport) netplay.Config {
	cfg := netplay.Config{
		Setup: sim.Setup{Seed: 1, Seats: peers}, Self: id, Transport: transport,
		Delay: netplay.FixedDelay(w.delay), Window: window, Stopwatch: w.stopwatch,
	}
	for seat := range cfg.Setup.AllSeats().All() {
		cfg.Machines = append(cfg.Machines, sim.SeatsOf(seat))
	}
	return cfg
}

func newWorkload[S any, I comparable](rules sim.Rules[S, I, struct{}], done *work, player func(netplay.PeerID) func(sim.Seat, *S) I, buttons func(I) uint16) workload[S, I] {
	return workload[S, I]{
		game: sim.Game[S, I, struct{}]{Name: "bench", Rules: rules, TickRate: tickRate}, player: player, buttons: buttons, work: done,
		delay: inputDelay, linkTicks: linkTicks, warmUp: warmUp, ticks: 72000, stopwatch: time.Now,
	}
}

// state is a running hash, and filler up to the size that is measured.
type state[Filler any] struct {
	Hash   uint64
	Filler Filler
}

type (
	small  = [4<<10 - 8]uint8
	medium = [64<<10 - 8]uint8
	large  = [1<<20 - 8]uint8
)

const hashPrime = 0x100000001b3

type standardRules[Filler any] struct{ *work }

func (standardRules[F]) Init(s *state[F], setup sim.Setup) { s.Hash = setup.Seed }

func (r standardRules[F]) Step(s *state[F], t *sim.Tick[uint16, struct{}]) {
	r.steps++
	for _, input := range t.Inputs {
		s.Hash = (s.Hash ^ uint64(input)) * hashPrime
	}
}

func standard[F any]() workload[state[F], uint16] {
	done := new(work)
	return newWorkload(standardRules[F]{done}, done, presser[state[F]], func(held uint16) uint16 { return held })
}

// presser returns a player of 16 buttons.
func presser[S any](id netplay.PeerID) func(sim.Seat, *S) uint16 {
	random, held := rng.New(1).Stream(uint64(id)), uint16(0)
	return func(sim.Seat, *S) uint16 {
		if draw := random.Uint64(); uint32(draw)%changeEvery == 0 {
			held = uint16(draw >> 32)
		}
		return held
	}
}
