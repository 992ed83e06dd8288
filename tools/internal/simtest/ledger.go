package simtest

import (
	"github.com/cespare/xxhash/v2"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// ledger is the game of a chaos run that names no mode. It costs next to nothing, and any
// wrong input shows in every later state.
type ledger struct {
	Digest, Planted uint64
	Held            [sim.MaxSeats]uint16
	Entries         uint32
}

// Half of the refereed runs have commands: a setup, small ones, and a few that need several datagrams.
var (
	opening = sim.NewCommand[uint32]("opening", nil)
	entry   = sim.NewCommand[uint32]("entry", nil)
	audit   = sim.NewCommand[[600]uint32]("audit", nil)
)

func clerk(seed uint64, seat sim.Seat) func(*ledger) sim.Command {
	random, first := rng.New(seed).Stream(0xc1e4+uint64(seat)), true
	return func(*ledger) sim.Command {
		switch value := uint32(random.Uint64()); {
		case first:
			first = false
			return opening.With(value)
		case random.Chance(1, 1200):
			return audit.With([600]uint32{value})
		case random.Chance(1, 20):
			return entry.With(value)
		}
		return sim.Command{}
	}
}

type bookkeeper struct{}

func (bookkeeper) Init(l *ledger, setup sim.Setup) { l.Digest = setup.Seed }

func (bookkeeper) Step(l *ledger, t *sim.Tick[uint16, sim.Seat]) {
	for _, command := range t.Commands {
		l.Digest = l.Digest*31 + xxhash.Sum64(command.Append(nil))
	}
	for seat, input := range t.Inputs {
		l.Digest = (l.Digest ^ l.Digest>>29 ^ uint64(input) ^ uint64(t.Absent)<<16) * 0x100000001b3
		if l.Held[seat] != input {
			l.Held[seat], l.Entries = input, l.Entries+1
			t.Emit(sim.Seat(seat))
		}
	}
}

func ledgerRun(s netplaytest.Scenario) (sim.Game[ledger, uint16, sim.Seat], netplaytest.Config[ledger, uint16, sim.Seat]) {
	cfg := netplaytest.Config[ledger, uint16, sim.Seat]{
		Scenario: s, Setup: sim.Setup{Seed: s.Seed},
		// Checking the replays adds a quarter to a run, so one run in four does.
		Record:  s.Seed%4 == 0,
		Corrupt: func(l *ledger, salt uint8) { l.Planted = l.Planted*257 + uint64(salt) + 1 },
		Player: func(seed uint64, seat sim.Seat) func(*ledger) uint16 {
			random, held := rng.New(seed).Stream(uint64(seat)), uint16(0)
			return func(*ledger) uint16 {
				if random.Chance(1, 15) {
					held = uint16(random.Uint64())
				}
				return held
			}
		},
	}
	for _, machine := range s.Machines {
		cfg.Setup.Seats += machine.Len()
	}
	game := sim.Game[ledger, uint16, sim.Seat]{Name: "probe", Rules: bookkeeper{}}
	if s.Referee != nil && s.Seed%2 == 1 {
		game.PlayerSetup, game.Commands, cfg.Commander = opening, []sim.CommandKind{entry, audit}, clerk
	}
	return game, cfg
}
