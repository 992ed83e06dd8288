//go:build !js

package rtc

import (
	"sync/atomic"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/transporttest"
)

func TestAMeshKeepsTheContract(t *testing.T) {
	t.Parallel()
	transporttest.Test(t, func(t *testing.T) (network transporttest.Network) {
		t.Parallel()
		var meshes [3]atomic.Pointer[Mesh]
		open := func(self Peer) *Mesh {
			m := New(Config{Self: self, Loopback: true, Signal: func(s Signal) { meshes[s.To.ID].Load().Deliver(s) }})
			meshes[self.ID].Store(m)
			t.Cleanup(m.Close)
			return m
		}
		link := func() {
			for a := range meshes {
				for b := range meshes {
					meshes[a].Load().Link(meshes[b].Load().cfg.Self)
				}
			}
		}
		for id := range netplay.PeerID(len(meshes)) {
			m := open(Peer{ID: id})
			network.Transports, network.Wakes = append(network.Transports, m), append(network.Wakes, m.Wake())
		}
		link()
		network.Restart = func(id netplay.PeerID) netplay.Transport {
			defer link()
			return open(Peer{ID: id, Attempt: 1})
		}
		return network
	})
}
