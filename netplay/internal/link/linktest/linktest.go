// Package linktest gives the test of one part of the protocol a clock and links.
package linktest

import (
	"bytes"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/wire"
)

// Machine is one of four players' machines, in a game of 120 ticks a second.
type Machine struct {
	*clock.Clock
	Links *link.Links
	// Sent holds the packets for each other machine.
	Sent [link.MaxPeers][][]byte
	at   time.Time
}

// New returns a machine that has shaken hands with the other three.
func New(self agree.Machine) *Machine {
	m := &Machine{Clock: clock.New(120)}
	m.Links = link.New(m.Clock, m, self, agree.First(4), 0, link.Terms{}, "")
	for other := range (agree.First(4) &^ agree.Only(self)).All() {
		m.Links.OnHello(other, &link.Hello{Version: wire.Version, Got: true}, true)
	}
	m.Advance(m.at)
	return m
}

// Wait lets time pass, in steps short enough not to count as a pause.
func (m *Machine) Wait(d time.Duration) {
	for ; d > 0; d -= 100 * time.Millisecond {
		m.at = m.at.Add(min(d, 100*time.Millisecond))
		m.Advance(m.at)
	}
}

func (m *Machine) Up(agree.Machine) bool { return true }

func (m *Machine) Relayed(agree.Machine) bool { return false }

func (m *Machine) Send(to agree.Machine, _ bool, packet []byte) {
	m.Sent[to] = append(m.Sent[to], bytes.Clone(packet))
}
