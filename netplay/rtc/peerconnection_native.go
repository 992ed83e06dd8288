//go:build !js

package rtc

import (
	"errors"
	"io"
	"net"
	"sync/atomic"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/transport/v5/stdnet"
	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/inbox"
)

// Settings are pion's. In a browser there are none.
type Settings = webrtc.SettingEngine

type api = webrtc.API

// lossyBacklog is the most queued bytes at which the lossy lane takes another
// packet. pion counts sent but unacknowledged bytes as queued. This many fit
// the congestion window, so none of them is waiting.
const lossyBacklog = 48 << 10

// withheld holds back no packet, since pion's congestion window is kept open.
func withheld(uint32) bool { return false }

func newAPI(cfg Config, relayWait time.Duration) *webrtc.API {
	var s webrtc.SettingEngine
	s.LoggerFactory = &logging.DefaultLoggerFactory{Writer: io.Discard}
	s.DetachDataChannels()
	s.SetNet(hostNet{Net: new(stdnet.Net), loopback: cfg.Loopback})
	s.SetSCTPMaxMessageSize(netplay.MaxPacketSize)

	// A match limits its own traffic. SCTP's congestion control would only
	// hold fresh inputs back after a blackout, and its backoff a lost state.
	s.SetSCTPMinCwnd(inbox.InFlight + lossyBacklog + netplay.MaxPacketSize)
	s.SetSCTPRTOMax(300 * time.Millisecond)

	// Silence starts a new dial early, but the old connection lasts longer
	// than a match waits for a peer.
	s.SetICETimeouts(3*time.Second, 30*time.Second, 500*time.Millisecond)
	s.SetICEMaxBindingRequests(uint16(maxDialTime / (200 * time.Millisecond)))
	s.SetSrflxAcceptanceMinWait(100 * time.Millisecond)
	s.SetPrflxAcceptanceMinWait(200 * time.Millisecond)
	s.SetRelayAcceptanceMinWait(relayWait)
	s.SetDTLSRetransmissionInterval(300 * time.Millisecond)

	// ChaCha20 sends no nonce, which saves 8 bytes of each packet's 110.
	s.SetDTLSCipherSuites(
		dtls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, dtls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
		dtls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, dtls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
	)

	// hostNet chooses the addresses. Given a filter, pion would ask every STUN and TURN
	// server once from each address, and not once in each family.
	s.SetIncludeLoopbackCandidate(true)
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

type peerConnection struct {
	rtc       *webrtc.PeerConnection
	lanes     [len(laneNames)]*webrtc.DataChannel
	usesRelay atomic.Bool
}

func newPeerConnection(api *api, servers []ICEServer, c *conn) (p *peerConnection, err error) {
	var cfg webrtc.Configuration
	for _, s := range servers {
		cfg.ICEServers = append(cfg.ICEServers, webrtc.ICEServer{URLs: s.URLs, Username: s.Username, Credential: s.Credential})
	}
	p = new(peerConnection)
	if p.rtc, err = api.NewPeerConnection(cfg); err != nil {
		return nil, err
	}
	for lane, name := range laneNames {
		init := webrtc.DataChannelInit{Negotiated: new(true), ID: new(uint16(lane))}
		if netplay.Lane(lane) == netplay.Lossy {
			init.Ordered, init.MaxRetransmits = new(false), new(uint16(lossyRetransmits))
		}
		if p.lanes[lane], err = p.rtc.CreateDataChannel(name, &init); err != nil {
			return nil, errors.Join(err, p.rtc.Close())
		}
		p.lanes[lane].OnOpen(func() { c.fail(p.read(netplay.Lane(lane), c)) })
	}
	// Each call has its own goroutine, so the argument may be out of date.
	p.rtc.OnConnectionStateChange(func(webrtc.PeerConnectionState) { c.entered(p.rtc.ConnectionState().String()) })
	p.rtc.SCTP().Transport().ICETransport().OnSelectedCandidatePairChange(func(pair *webrtc.ICECandidatePair) {
		p.usesRelay.Store(pair.Local.Typ == webrtc.ICECandidateTypeRelay || pair.Remote.Typ == webrtc.ICECandidateTypeRelay)
	})
	p.rtc.OnICECandidate(func(candidate *webrtc.ICECandidate) {
		if candidate != nil {
			c.gathered(candidate.ToJSON().Candidate)
		}
	})
	return p, nil
}

// read detaches a lane, because OnMessage allocates for every packet.
func (p *peerConnection) read(lane netplay.Lane, c *conn) error {
	stream, err := p.lanes[lane].Detach()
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

// describeSelf makes an offer or an answer, and adopts it.
func (p *peerConnection) describeSelf(kind SignalKind) (sdp string, err error) {
	var description webrtc.SessionDescription
	if kind == Offer {
		description, err = p.rtc.CreateOffer(nil)
	} else {
		description, err = p.rtc.CreateAnswer(nil)
	}
	if err != nil {
		return "", err
	}
	return description.SDP, p.rtc.SetLocalDescription(description)
}

func (p *peerConnection) describePeer(kind SignalKind, sdp string) error {
	return p.rtc.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.NewSDPType(string(kind)), SDP: sdp})
}

func (p *peerConnection) addCandidate(text string) error {
	return p.rtc.AddICECandidate(webrtc.ICECandidateInit{Candidate: text, SDPMLineIndex: new(uint16(0))})
}

func (p *peerConnection) relayed() bool { return p.usesRelay.Load() }

func (p *peerConnection) close() { _ = p.rtc.Close() } // nothing is left to do about a failure
