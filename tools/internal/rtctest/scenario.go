//go:build !js

package rtctest

import (
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rng"
)

// RealTime is a [netplaytest.Network] of real connections on 127.0.0.1, in real
// time. The scenario's links act on UDP datagrams, beneath SCTP. They do not
// repeat datagrams, since DTLS would discard the copies.
type RealTime struct {
	network  *Network
	scenario netplaytest.Scenario
	start    time.Time
	elapsed  time.Duration

	mu    sync.Mutex
	paths map[[2]netplay.PeerID]*netsim.Path
	cut   map[[2]netplay.PeerID]bool
}

// NewRealTime returns an empty network with the scenario's links.
func NewRealTime(s netplaytest.Scenario) *RealTime {
	w := &RealTime{
		scenario: s, start: time.Now(),
		paths: map[[2]netplay.PeerID]*netsim.Path{}, cut: map[[2]netplay.PeerID]bool{},
	}
	w.network = New(w.fate)
	return w
}

func (w *RealTime) fate(from, to netplay.PeerID, size int) (delay time.Duration, drop bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	ends := [2]netplay.PeerID{from, to}
	if w.paths[ends] == nil {
		link, uneven := w.scenario.Links[ends]
		if !uneven {
			link = w.scenario.Link
		}
		random := rng.New(w.scenario.Seed).Stream(uint64(from)<<8 | uint64(to))
		w.paths[ends] = netsim.NewPath(link, random.Uint64())
	}
	delay, arrives := w.paths[ends].Fate(time.Since(w.start), size+Headers)
	return delay, !arrives || w.cut[ends]
}

// Connect implements [netplaytest.Network].
func (w *RealTime) Connect(id netplay.PeerID, attempt uint16) (netplay.Transport, error) {
	return w.network.Join(id, attempt)
}

// Disconnect implements [netplaytest.Network].
func (w *RealTime) Disconnect(id netplay.PeerID) { w.network.Kill(id) }

// SetCut implements [netplaytest.Network].
func (w *RealTime) SetCut(from, to netplay.PeerID, cut bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cut[[2]netplay.PeerID{from, to}] = cut
}

// Advance sleeps until the run's clock is no longer ahead of the real one.
func (w *RealTime) Advance(d time.Duration) {
	w.elapsed += d
	time.Sleep(time.Until(w.start.Add(w.elapsed)))
}

// Close ends every connection.
func (w *RealTime) Close() { w.network.Close() }
