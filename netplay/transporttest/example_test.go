package transporttest_test

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/transporttest"
)

func simulated(*testing.T) transporttest.Network {
	network := netsim.NewNetwork(netsim.Link{RTT: 80 * time.Millisecond, Jitter: 20 * time.Millisecond, LossPercent: 10}, 1)
	return transporttest.Network{
		Transports: []netplay.Transport{network.Connect(0), network.Connect(1), network.Connect(2)},
		Restart:    network.Connect,
		Advance:    network.Advance,
	}
}

func TestTheSimulatedNetworkKeepsTheContract(t *testing.T) { transporttest.Test(t, simulated) }

func ExampleTest() {
	var t *testing.T // that of your own test
	transporttest.Test(t, simulated)
}
