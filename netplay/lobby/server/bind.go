package server

import (
	"cmp"
	"fmt"
	"net"

	"github.com/retick/retick/netplay/lobby/server/internal/relay"
)

// bind opens one port number for both TCP and UDP.
func bind(cfg Config) (net.Listener, *net.UDPConn, error) {
	host, port, err := splitAddr(cmp.Or(cfg.Addr, ":0"), cfg.Loopback)
	if err != nil {
		return nil, nil, err
	}
	for tries := 1; ; tries++ {
		tcp, err := net.Listen("tcp", net.JoinHostPort(host, port))
		if err != nil {
			return nil, nil, fmt.Errorf("cannot serve HTTP: %w", err)
		}
		udp, err := net.ListenUDP("udp", new(net.UDPAddr(*tcp.Addr().(*net.TCPAddr))))
		if err == nil {
			return tcp, udp, nil
		}
		tcp.Close()
		// The system picks a port that is free for TCP, but maybe not for UDP.
		if port != "0" || tries == 10 {
			return nil, nil, fmt.Errorf("cannot serve STUN: %w", err)
		}
	}
}

func splitAddr(addr string, loopback bool) (host, port string, err error) {
	if host, port, err = net.SplitHostPort(addr); err != nil {
		return "", "", fmt.Errorf("%q is not an address to listen on: use HOST:PORT or :PORT", addr)
	}
	if !loopback {
		return host, port, nil
	}
	switch host {
	case "", "0.0.0.0", "::", "localhost", relay.LoopbackIP:
		return relay.LoopbackIP, port, nil
	}
	return "", "", fmt.Errorf("a loopback server cannot listen on %s: use %s", host, relay.LoopbackIP)
}
