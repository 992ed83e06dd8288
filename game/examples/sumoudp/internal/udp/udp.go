// Package udp finds a game's players by their addresses, and links them over plain UDP.
package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/datagram"
	"github.com/retick/retick/netplay/serverless"
	"github.com/retick/retick/netplay/session"
)

// Machines is where everyone is. All must have the same Addresses, in the same order.
type Machines struct {
	Addresses []netip.AddrPort
	Self      int // which of them this one is
}

// Finder returns what goes in a launch. It reads the machines when a session starts.
func (m *Machines) Finder() session.Finder {
	return serverless.Finder(func(_ context.Context, r session.Request) (serverless.Links, error) {
		if r.Launch.Entry.Way != session.Create {
			return serverless.Links{}, errors.New("this game has no codes or queues: start it with the players' addresses")
		}
		return m.link()
	})
}

func (m *Machines) link() (serverless.Links, error) {
	if len(m.Addresses) < 2 {
		return serverless.Links{}, errors.New("give each of the two players' addresses with --at")
	}
	if m.Self < 0 || m.Self >= len(m.Addresses) {
		return serverless.Links{}, fmt.Errorf("there is no machine %d among %d addresses: give each with --at, and --self from 0", m.Self, len(m.Addresses))
	}
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(m.Addresses[m.Self]))
	if err != nil {
		return serverless.Links{}, err
	}
	self := netplay.PeerID(m.Self)
	transport, err := datagram.New(self, len(m.Addresses), func(to netplay.PeerID, data []byte) {
		conn.WriteToUDPAddrPort(data, m.Addresses[to]) // one that fails is one more that is lost
	})
	if err != nil {
		return serverless.Links{}, errors.Join(err, conn.Close())
	}
	go m.read(conn, transport)
	return serverless.Links{
		Transport: transport, Self: self, Machines: len(m.Addresses), Wake: transport.Wake(),
		Close: func() { transport.Close(); conn.Close() },
	}, nil
}

// read goes on after other errors, since some systems give one for each datagram to a peer that has gone.
func (m *Machines) read(conn *net.UDPConn, transport *datagram.Transport) {
	buffer := make([]byte, datagram.MaxSize)
	for {
		n, from, err := conn.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if peer := slices.Index(m.Addresses, from); err == nil && peer >= 0 {
			transport.Deliver(netplay.PeerID(peer), buffer[:n])
		}
	}
}
