//go:build !js

package rtctest

import (
	"bytes"
	"net"
	"time"

	"github.com/pion/transport/v5"
)

// wiredNet gives pion sockets whose datagrams meet the network's fate.
type wiredNet struct {
	transport.Net
	network *Network
	owner   *node
}

func (w *wiredNet) ListenUDP(network string, addr *net.UDPAddr) (transport.UDPConn, error) {
	conn, err := w.Net.ListenUDP(network, addr)
	if err != nil {
		return nil, err
	}
	// A burst must not overflow the kernel's buffer and add loss of its own.
	// The system may grant less.
	_ = conn.SetReadBuffer(1 << 20)
	s := &socket{UDPConn: conn, net: w, port: conn.LocalAddr().(*net.UDPAddr).Port}
	w.network.mu.Lock()
	defer w.network.mu.Unlock()
	w.network.ports[s.port] = w.owner
	return s, nil
}

type socket struct {
	transport.UDPConn
	net  *wiredNet
	port int
}

func (s *socket) WriteTo(data []byte, addr net.Addr) (int, error) {
	to, ok := addr.(*net.UDPAddr)
	if !ok {
		return 0, transport.ErrNotUDPAddress
	}
	delay, drop := s.net.network.route(s.net.owner, to.Port, len(data))
	switch {
	case drop:
	case delay <= 0:
		return s.UDPConn.WriteTo(data, to)
	default:
		s.net.network.delayed.add(datagram{due: time.Now().Add(delay), from: s.UDPConn, to: to, data: bytes.Clone(data)})
	}
	return len(data), nil
}

func (s *socket) Close() error {
	s.net.network.mu.Lock()
	if s.net.network.ports[s.port] == s.net.owner {
		delete(s.net.network.ports, s.port)
	}
	s.net.network.mu.Unlock()
	return s.UDPConn.Close()
}
