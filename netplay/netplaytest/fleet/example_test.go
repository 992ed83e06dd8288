package fleet_test

import (
	"fmt"

	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netplaytest/fleet"
)

func Example() {
	result, err := netplaytest.Run(fleet.Probe(netplaytest.Chaos(1, 4, 0)))
	fmt.Println(result.Peers[0].Stats.Rollbacks > 0, err)
	// Output: true <nil>
}
