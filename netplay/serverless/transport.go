package serverless

import (
	"bytes"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/wire"
)

const (
	tagSize = 1 + 4
	// A packet that is too long for a tag goes bare.
	maxTagged = netplay.MaxPacketSize - tagSize
)

// matchTransport is one match's share of a place's links. A room makes new links for each match. These
// outlast it, so each packet is tagged with its match's seed, or a late one would be taken for the next match's.
type matchTransport struct {
	place  *place
	tagged []byte // begins with the tag
}

func newMatchTransport(p *place, seed uint64) *matchTransport {
	return &matchTransport{p, wire.U32([]byte{byte(wire.KindTagged)}, uint32(seed))}
}

// reaches needs the place's lock.
func (t *matchTransport) reaches(id netplay.PeerID) bool {
	return t.place.reader == t && t.place.meeting.shares(id)
}

func (t *matchTransport) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	t.place.mu.Lock()
	defer t.place.mu.Unlock()
	if !t.reaches(to) {
		return
	}
	if len(data) <= maxTagged {
		t.tagged = append(t.tagged[:tagSize], data...)
		data = t.tagged
	}
	t.place.links.Transport.Send(to, lane, data)
}

// untag reports whether a packet is this match's.
func (t *matchTransport) untag(packet *netplay.Packet) (ours bool) {
	if wire.KindOf(packet.Data) != wire.KindTagged {
		return len(packet.Data) > maxTagged
	}
	packet.Data, ours = bytes.CutPrefix(packet.Data, t.tagged[:tagSize])
	return ours
}

func (t *matchTransport) Receive() (netplay.Packet, bool) {
	t.place.mu.Lock()
	defer t.place.mu.Unlock()
	if t.place.reader != t {
		return netplay.Packet{}, false
	}
	return t.place.receive(t)
}

func (t *matchTransport) Up(id netplay.PeerID) bool {
	t.place.mu.Lock()
	defer t.place.mu.Unlock()
	return t.reaches(id) && t.place.links.Transport.Up(id)
}

func (t *matchTransport) Relayed(id netplay.PeerID) bool {
	t.place.mu.Lock()
	defer t.place.mu.Unlock()
	relay, knows := t.place.links.Transport.(interface{ Relayed(netplay.PeerID) bool })
	return knows && t.reaches(id) && relay.Relayed(id)
}
