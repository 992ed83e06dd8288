// Package fleet sets up runs that test the protocol itself, as
// `retick netplay-test --chaos` does. A game's own tests have no use for it.
package fleet

import (
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/sim"
)

// Probe returns the arguments of [netplaytest.Run] for a scenario with Machines.
// Its game costs next to nothing, and any wrong input shows in every later state.
func Probe(s netplaytest.Scenario) (sim.Game[probe.State, probe.Input, probe.Effect], netplaytest.Config[probe.State, probe.Input, probe.Effect]) {
	var seats sim.SeatSet
	for _, machine := range s.Machines {
		seats |= machine
	}
	return probe.Game(), netplaytest.Config[probe.State, probe.Input, probe.Effect]{
		Scenario: s, Setup: sim.Setup{Seed: s.Seed, Seats: seats.Len()},
		Player: probe.Player[probe.State], Corrupt: probe.Corrupt,
		// Checking the replays adds a quarter to a run, so one run in four does.
		Record: s.Seed%4 == 0,
	}
}
