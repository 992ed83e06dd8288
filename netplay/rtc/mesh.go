// Package rtc carries a match over WebRTC data channels, on the desktop and in
// browsers. A [Mesh] is a [netplay.Transport].
//
// Most games get their mesh from package lobby. Use this package directly to
// bring your own signalling: tell each mesh whom to [Mesh.Link] with, and carry
// each [Signal] from one's [Config.Signal] to the other's [Mesh.Deliver].
package rtc

import (
	"cmp"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
)

// pion keeps the first path that it accepts, so a direct one gets a head start on the relay.
const relayWait, hurriedRelayWait = 1500 * time.Millisecond, 500 * time.Millisecond

// Peer names one process in a match. A restarted process has the same ID and a
// higher Attempt.
type Peer struct {
	ID      netplay.PeerID `json:"id"`
	Attempt uint16         `json:"attempt"`
}

// ICEServer is a STUN or TURN server. Only TURN needs the name and credential.
type ICEServer struct {
	URLs       []string `json:"urls"`
	Username   string   `json:"username,omitempty"`
	Credential string   `json:"credential,omitempty"`
}

// Config describes one machine's mesh. Self and Signal are required.
type Config struct {
	Self Peer

	// Signal sends s to the mesh of s.To. It is called from several goroutines
	// and must not block. A lost signal costs a new dial.
	Signal func(s Signal)

	// ICEServers are the STUN and TURN servers to ask.
	ICEServers []ICEServer

	// Loopback keeps every candidate on 127.0.0.1. Outside a browser it does
	// the same for every socket, and turns mDNS off.
	Loopback bool

	// Wake, if set, is the channel that [Mesh.Wake] returns. Give it room for
	// one value.
	Wake chan struct{}

	// Tune may change pion's settings after the mesh has made its own, to set
	// a port range for example. A browser does not call it.
	Tune func(*Settings)

	// Log gets a line for each link that opens or breaks. Nil discards them.
	Log *slog.Logger
}

// Mesh holds one machine's links. Its methods are safe for concurrent use,
// except that only one goroutine may call Receive.
type Mesh struct {
	cfg        Config
	api        *api
	hurriedAPI func() *api // for a dial that a match is waiting for
	servers    atomic.Pointer[[]ICEServer]
	dials      atomic.Uint32
	tasks      sync.WaitGroup

	mu     sync.Mutex // serialises changes to links
	closed bool
	links  [netplay.MaxPeers]atomic.Pointer[link]

	turn     int // the peer that Receive asks first
	received []byte
}

var _ netplay.Transport = (*Mesh)(nil)

// New returns a mesh with no links.
func New(cfg Config) *Mesh {
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	if cfg.Wake == nil {
		cfg.Wake = make(chan struct{}, 1)
	}
	m := &Mesh{cfg: cfg, api: newAPI(cfg, relayWait), received: make([]byte, 0, netplay.MaxPacketSize)}
	m.hurriedAPI = sync.OnceValue(func() *api { return newAPI(cfg, hurriedRelayWait) })
	m.SetICEServers(cfg.ICEServers)
	return m
}

// SetICEServers replaces the servers that later dials ask. Call it with fresh
// TURN credentials before the old ones expire.
func (m *Mesh) SetICEServers(servers []ICEServer) {
	var usable []ICEServer
	for _, s := range servers {
		if !m.cfg.Loopback || !leavesLoopback(s) {
			usable = append(usable, s)
		}
	}
	m.servers.Store(&usable)
}

// Link connects to a peer, and keeps dialling whenever the connection breaks.
// The peer must call Link too. A higher Attempt replaces the link to the
// earlier process and discards its unread packets; a lower one is ignored.
func (m *Mesh) Link(peer Peer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed || peer.ID >= netplay.MaxPeers || peer.ID == m.cfg.Self.ID {
		return
	}
	if old := m.link(peer.ID); old != nil {
		if peer.Attempt < old.peer.Attempt || peer == old.peer && !old.retired.Load() {
			return
		}
		old.stop()
	}
	l := newLink(m, peer)
	m.links[peer.ID].Store(l)
	m.tasks.Go(l.run)
}

// Unlink stops dialling a peer and closes its link a second later, so that its
// last packets are delivered.
func (m *Mesh) Unlink(id netplay.PeerID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if l := m.link(id); l != nil && !l.retired.Swap(true) {
		time.AfterFunc(linger, l.stop)
	}
}

// Retry dials a peer again without waiting for the backoff, unless its link
// works. Call it when signalling comes back after a break. That may be a change of
// network, so for the next 10 s the link is also dialled again if it goes [Mesh.Quiet].
func (m *Mesh) Retry(id netplay.PeerID) {
	if l := m.link(id); l != nil {
		chans.Notify(l.retry)
	}
}

// Deliver hands the mesh a signal from a peer, and does not block. The caller
// vouches for s.From. A signal for or from any other process than the linked
// ones is ignored.
func (m *Mesh) Deliver(s Signal) {
	l := m.link(s.From.ID)
	if l == nil || s.From != l.peer || s.To != m.cfg.Self || len(s.Text) > maxSignalSize {
		return
	}
	chans.TrySend(l.signals, s)
}

// Send implements [netplay.Transport]. It discards a packet that is empty or
// larger than [netplay.MaxPacketSize]. In a browser, once ten lossy packets have
// gone to a peer with nothing in return, only one in seven goes until it is heard.
func (m *Mesh) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if len(data) == 0 || len(data) > netplay.MaxPacketSize || lane > netplay.Reliable {
		return
	}
	if c := m.conn(to); c != nil {
		c.send(lane, data)
	}
}

// Receive implements [netplay.Transport]. Peers take turns, so one that floods
// cannot delay the others.
func (m *Mesh) Receive() (netplay.Packet, bool) {
	for range netplay.MaxPeers {
		from := netplay.PeerID(m.turn)
		m.turn = (m.turn + 1) % netplay.MaxPeers
		if c := m.conn(from); c != nil {
			if packet, ok := c.inbox.Pop(m.received, from); ok {
				return packet, true
			}
		}
	}
	return netplay.Packet{}, false
}

// Up implements [netplay.Transport]. It stays true through a blackout that the
// connection may yet outlast.
func (m *Mesh) Up(id netplay.PeerID) bool { return m.conn(id).up() }

// Alive reports whether a peer's link is up and has answered ICE's checks in
// the last few seconds.
func (m *Mesh) Alive(id netplay.PeerID) bool { return m.conn(id).alive() }

// Quiet reports whether a peer's link has been up, and is now down or has left lossy packets
// unanswered for 400 ms. It is the first sign of a change of network.
func (m *Mesh) Quiet(id netplay.PeerID) bool {
	c := m.conn(id)
	return c != nil && c.quiet()
}

// Relayed reports whether a peer's link goes through a TURN server. In a browser
// the answer can be a second or two old.
func (m *Mesh) Relayed(id netplay.PeerID) bool {
	c := m.conn(id)
	return c.up() && c.pc.relayed()
}

// Wake receives a value after a packet arrives or a link goes up or down.
// Browsers slow the timers of a hidden tab but still deliver its messages, so
// a driver that steps on Wake keeps up.
func (m *Mesh) Wake() <-chan struct{} { return m.cfg.Wake }

// Close ends every link, after up to half a second for reliable packets that
// are still on their way.
func (m *Mesh) Close() {
	m.mu.Lock()
	m.closed = true
	for id := range m.links {
		if l := m.links[id].Load(); l != nil {
			l.flush.Store(true)
			l.stop()
		}
	}
	m.mu.Unlock()
	m.tasks.Wait()
}

func (m *Mesh) link(id netplay.PeerID) *link {
	if id >= netplay.MaxPeers {
		return nil
	}
	return m.links[id].Load()
}

func (m *Mesh) conn(id netplay.PeerID) *conn {
	if l := m.link(id); l != nil {
		return l.current.Load()
	}
	return nil
}
