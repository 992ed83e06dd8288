package transporttest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/transporttest"
)

func simulated() transporttest.Network {
	network := netsim.NewNetwork(netsim.Link{RTT: 80 * time.Millisecond, Jitter: 20 * time.Millisecond, LossPercent: 10}, 1)
	return transporttest.Network{
		Transports: []netplay.Transport{network.Connect(0), network.Connect(1), network.Connect(2)},
		Restart:    network.Connect,
		Advance:    network.Advance,
	}
}

func TestTheSimulatedNetworkKeepsTheContract(t *testing.T) {
	transporttest.Test(t, func(*testing.T) transporttest.Network { return simulated() })
}

// hopeful is a transport that takes every link to be up.
type hopeful struct{ netplay.Transport }

func (hopeful) Up(netplay.PeerID) bool { return true }

func ExampleCheck() {
	fmt.Println(transporttest.Check(func() transporttest.Network {
		network := simulated()
		network.Transports[0] = hopeful{network.Transports[0]}
		return network
	}))
	// Output: absent peers: Up(3) is true, and there is no such machine
}
