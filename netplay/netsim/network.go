package netsim

import (
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
)

// Network joins the machines of one match on virtual time. The same seed and
// calls give the same deliveries. It is not safe for concurrent use.
type Network struct {
	now     time.Duration
	link    Link
	random  rng.Source
	inboxes [netplay.Referee + 1]*queue
	ports   [netplay.Referee + 1]*port
}

// NewNetwork returns a network in which every pair of machines has the link.
func NewNetwork(link Link, seed uint64) *Network {
	return &Network{link: link, random: rng.New(seed)}
}

// Advance moves the network's time forward.
func (n *Network) Advance(elapsed time.Duration) { n.now += elapsed }

// Connect plugs a machine in and returns its transport. It replaces a machine
// that had the ID before.
func (n *Network) Connect(id netplay.PeerID) netplay.Transport {
	n.Disconnect(id)
	for peer, inbox := range n.inboxes {
		if inbox != nil {
			inbox.forget(id)
			n.inbox(id).forget(netplay.PeerID(peer))
		}
	}
	n.ports[id] = &port{n, id, n.inbox(id)}
	return n.ports[id]
}

// Disconnect unplugs a machine. What it has sent still arrives.
func (n *Network) Disconnect(id netplay.PeerID) { n.ports[id] = nil }

// SetLink changes the quality of one direction between two machines.
func (n *Network) SetLink(from, to netplay.PeerID, link Link) { n.inbox(to).routes[from].link = link }

// SetCut makes one direction carry nothing, or carry again. The machines are
// not told: lossy packets vanish and reliable ones wait.
func (n *Network) SetCut(from, to netplay.PeerID, cut bool) { n.inbox(to).routes[from].cut = cut }

func (n *Network) inbox(id netplay.PeerID) *queue {
	if n.inboxes[id] == nil {
		n.inboxes[id] = newQueue(n.link, n.random.Stream(uint64(id)))
	}
	return n.inboxes[id]
}

func newQueue(link Link, random rng.Source) *queue {
	q := new(queue)
	for i := range q.routes {
		q.routes[i].Path = Path{link: link, random: random.Stream(uint64(i))}
	}
	return q
}

// port is one machine's transport.
type port struct {
	net   *Network
	id    netplay.PeerID
	inbox *queue
}

func (p *port) plugged() bool { return p.net.ports[p.id] == p }

func (p *port) Up(peer netplay.PeerID) bool { return p.plugged() && p.net.ports[peer] != nil }

func (p *port) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if p.Up(to) {
		p.net.inboxes[to].push(p.net.now, p.id, lane, data)
	}
}

func (p *port) Receive() (netplay.Packet, bool) {
	if !p.plugged() {
		return netplay.Packet{}, false
	}
	f, ok := p.inbox.pop(p.net.now)
	return netplay.Packet{From: f.peer, Lane: f.lane, Data: f.data, Waited: p.net.now - f.due}, ok
}
