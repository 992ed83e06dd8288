package hosted

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/world"
)

// A visit holds at most so many packets for the line, and so many saves that its guest has yet to store.
const maxQueued, maxUnstored = 64, 32

// address is where a guest is: a peer of one of the host's transports.
type address struct {
	link netplay.Transport
	peer netplay.PeerID
}

// visit is the host's end of a [Guest], and that player's transport in the line.
//
// Invariant: unstored holds the latest saves that were sent, and the last has the number sent.
type visit struct {
	address
	number         uint32
	key            string
	began, heardAt time.Duration // on the host's clock
	over           bool          // the line no longer has its hero, and is not to be heard

	unstored []world.Save
	sent     uint32

	queue      []netplay.Packet // whose buffers are used again
	read, held int
	packet     []byte
}

func (v *visit) push(p netplay.Packet, data []byte) {
	if v.read == v.held {
		v.read, v.held = 0, 0
	}
	if v.held == maxQueued {
		return
	}
	if v.held == len(v.queue) {
		v.queue = append(v.queue, netplay.Packet{})
	}
	p.From, p.Data = world.ClientPeer, append(v.queue[v.held].Data[:0], data...)
	v.queue[v.held] = p
	v.held++
}

func (v *visit) Receive() (netplay.Packet, bool) {
	if v.read == v.held {
		return netplay.Packet{}, false
	}
	v.read++
	return v.queue[v.read-1], true
}

func (v *visit) Send(_ netplay.PeerID, lane netplay.Lane, data []byte) {
	if !v.over {
		v.packet = append(begin(v.packet, kindPlay, v.number), data...)
		v.link.Send(v.peer, lane, v.packet)
	}
}

func (v *visit) Up(netplay.PeerID) bool { return v.link.Up(v.peer) }

func (v *visit) sendSave(s world.Save) {
	v.sent++
	v.unstored = append(slices.Delete(v.unstored, 0, max(len(v.unstored)+1-maxUnstored, 0)), s)
	v.packet = append(binary.BigEndian.AppendUint32(begin(v.packet, kindSave, v.number), v.sent), s.Data...)
	v.link.Send(v.peer, netplay.Reliable, v.packet)
}

// stored returns the save that the body of a kindStored names, if it is still awaited.
func (v *visit) stored(body []byte) (s world.Save, ok bool) {
	if len(body) != 4 {
		return s, false
	}
	later := v.sent - binary.BigEndian.Uint32(body)
	if later >= uint32(len(v.unstored)) {
		return s, false
	}
	at := len(v.unstored) - 1 - int(later)
	s = v.unstored[at]
	v.unstored = slices.Delete(v.unstored, 0, at+1)
	return s, true
}

func (v *visit) sendEnd(why reason, detail string) {
	v.packet = append(append(begin(v.packet, kindEnd, v.number), byte(why)), text.Clean(detail, text.MaxChat)...)
	v.link.Send(v.peer, netplay.Reliable, v.packet)
}
