// Package probetest runs the probe game under package netplaytest.
package probetest

import (
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/sim"
)

// Of returns the arguments of [netplaytest.Run] for a scenario with Machines. Its inputs
// are those of `retick netplay-test --chaos`, so that command repeats a seed.
func Of(s netplaytest.Scenario) (sim.Game[probe.State, probe.Input, probe.Effect], netplaytest.Config[probe.State, probe.Input, probe.Effect]) {
	seats := 0
	for _, machine := range s.Machines {
		seats += machine.Len()
	}
	return probe.Game(), netplaytest.Config[probe.State, probe.Input, probe.Effect]{
		Scenario: s, Setup: sim.Setup{Seed: s.Seed, Seats: seats},
		Player: probe.Player[probe.State], Corrupt: probe.Corrupt, Record: s.Seed%4 == 0,
	}
}
