//go:build !js

package rtc

import (
	"errors"
	"io"
	"net"
	"sync/atomic"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/transport/v5"
	"github.com/pion/transport/v5/stdnet"
	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netplay"
)

// reliableInFlight is what a match keeps to.
const reliableInFlight = 128 << 10

// lossyBacklog is the most queued bytes at which the lossy lane takes another
// packet. pion counts sent but unacknowledged bytes as queued. This many fit
// the congestion window, so none of them is waiting.
const lossyBacklog = 48 << 10

// withheld spares no packet, since pion's congestion window is kept open.
func withheld(uint32) bool { return false }

func newAPI(cfg Config) *webrtc.API {
	var s webrtc.SettingEngine
	s.LoggerFactory = &logging.DefaultLoggerFactory{Writer: io.Discard}
	s.DetachDataChannels()
	s.SetNet(hostNet{new(stdnet.Net)})
	s.SetSCTPMaxMessageSize(netplay.MaxPacketSize)

	// A match limits its own traffic. SCTP's congestion control would only
	// hold fresh inputs back after a blackout, and its backoff a lost state.
	s.SetSCTPMinCwnd(reliableInFlight + lossyBacklog + netplay.MaxPacketSize)
	s.SetSCTPRTOMax(300 * time.Millisecond)

	// Silence starts a new dial early, but the old connection lasts longer
	// than a match waits for a peer.
	s.SetICETimeouts(3*time.Second, 30*time.Second, 500*time.Millisecond)
	s.SetICEMaxBindingRequests(uint16(maxDialTime / (200 * time.Millisecond)))
	s.SetSrflxAcceptanceMinWait(100 * time.Millisecond)
	s.SetPrflxAcceptanceMinWait(200 * time.Millisecond)
	// pion keeps the first path that it accepts, so a direct one gets a start.
	s.SetRelayAcceptanceMinWait(1500 * time.Millisecond)
	s.SetDTLSRetransmissionInterval(300 * time.Millisecond)

	// Two windows on a machine with no network must find each other. With one,
	// loopback does harm: Firefox answers a check from there, so pion picks that
	// pair, and then Firefox refuses to use it.
	s.SetIncludeLoopbackCandidate(true)
	s.SetIPFilter(func(ip net.IP) bool { return !ip.IsLoopback() || !hasNetwork() })
	if cfg.Loopback {
		only := net.ParseIP(loopbackIP).Equal
		s.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4})
		s.SetIPFilter(only)
		s.SetRemoteIPFilter(only)
		s.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	}
	if cfg.Tune != nil {
		cfg.Tune(&s)
	}
	return webrtc.NewAPI(
		webrtc.WithSettingEngine(s),
		webrtc.WithMediaEngine(&webrtc.MediaEngine{}),
		webrtc.WithInterceptorRegistry(&interceptor.Registry{}),
	)
}

// hostNet is pion's own network, but gives up on a TURN server whose TCP port
// swallows packets. Closing a connection waits for that dial.
type hostNet struct{ *stdnet.Net }

func (hostNet) DialTCP(network string, _, to *net.TCPAddr) (transport.TCPConn, error) {
	conn, err := net.DialTimeout(network, to.String(), 2*time.Second)
	if err != nil {
		return nil, err
	}
	return conn.(*net.TCPConn), nil
}

// Interfaces lists them anew for each dial, since the machine may have moved.
func (hostNet) Interfaces() ([]*transport.Interface, error) {
	current, err := stdnet.NewNet()
	if err != nil {
		return nil, err
	}
	return current.Interfaces()
}

// hasNetwork reports whether a working interface has an address beyond loopback
// and its own link.
func hasNetwork() bool {
	interfaces, _ := net.Interfaces() // what cannot be listed gives no candidate either
	for _, i := range interfaces {
		if i.Flags&net.FlagRunning == 0 || i.Flags&net.FlagLoopback != 0 {
			continue
		}
		addrs, _ := i.Addrs()
		for _, addr := range addrs {
			if network, ok := addr.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
				return true
			}
		}
	}
	return false
}

// route is whether the chosen pair of candidates has a relay in it.
type route struct{ relayed atomic.Bool }

func (c *conn) relayed() bool { return c.route.relayed.Load() }

func (c *conn) listen() {
	c.pc.SCTP().Transport().ICETransport().OnSelectedCandidatePairChange(func(pair *webrtc.ICECandidatePair) {
		c.route.relayed.Store(pair.Local.Typ == webrtc.ICECandidateTypeRelay || pair.Remote.Typ == webrtc.ICECandidateTypeRelay)
	})
	c.pc.OnICECandidate(func(candidate *webrtc.ICECandidate) {
		if candidate != nil {
			c.gathered(candidate.ToJSON().Candidate)
		}
	})
	for lane, channel := range c.lanes {
		channel.OnOpen(func() { c.fail(c.read(netplay.Lane(lane))) })
	}
}

// read detaches a lane, because OnMessage allocates for every packet.
func (c *conn) read(lane netplay.Lane) error {
	stream, err := c.lanes[lane].Detach()
	if err != nil {
		return err
	}
	c.laneOpened()
	buf := make([]byte, netplay.MaxPacketSize)
	for {
		n, err := stream.Read(buf)
		if errors.Is(err, io.ErrShortBuffer) {
			return errOversize
		} else if err != nil {
			return errClosed
		}
		c.arrived(lane, buf[:n])
	}
}
