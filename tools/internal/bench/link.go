package bench

import (
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
)

// network delays every packet by some ticks, and loses some. It does no more, so that
// little of what is measured is its own.
type network struct {
	tick   int
	delay  int
	ports  []port
	random rng.Source
	loss   uint64 // out of 2^32
}

// port is a peer's transport. Its inbox is a ring, and a packet that finds it full is lost.
type port struct {
	net         *network
	id          netplay.PeerID
	inbox       [256]flight
	read, write uint8
}

type flight struct {
	due  int
	from netplay.PeerID
	data []byte
}

func newNetwork(peers, delay int, lossPercent float64) *network {
	n := &network{delay: delay, ports: make([]port, peers), random: rng.New(2), loss: uint64(lossPercent / 100 * (1 << 32))}
	for id := range n.ports {
		p := &n.ports[id]
		p.net, p.id = n, netplay.PeerID(id)
		for i := range p.inbox {
			p.inbox[i].data = make([]byte, 0, 1200)
		}
	}
	return n
}

func (p *port) Up(netplay.PeerID) bool { return true }

func (p *port) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	n, far := p.net, &p.net.ports[to]
	if n.loss > 0 && lane == netplay.Lossy && n.random.Uint64()>>32 < n.loss || far.write+1 == far.read {
		return
	}
	f := &far.inbox[far.write]
	f.due, f.from, f.data = n.tick+n.delay, p.id, append(f.data[:0], data...)
	far.write++
}

func (p *port) Receive() (netplay.Packet, bool) {
	f := &p.inbox[p.read]
	if p.read == p.write || f.due > p.net.tick {
		return netplay.Packet{}, false
	}
	p.read++
	return netplay.Packet{From: f.from, Data: f.data}, true
}
