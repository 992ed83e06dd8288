package datagram

import (
	"crypto/rand"
	"encoding/binary"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/inbox"
	"github.com/retick/retick/netplay/internal/wire"
)

// A datagram is a kind, the sender's token, the receiver's, and then what the kind has. Another
// version of the format takes other numbers for its kinds.
const (
	kindHello   = 0xd0 + iota // nothing more; with a receiver's token of 0, it asks for one
	kindLossy                 // a whole packet
	kindPart                  // a part of a longer lossy packet
	kindSegment               // a part of a reliable packet
	kindAck
	kindBye

	headerSize = 1 + 8 + 8
	// maxPayload leaves room for the fields of any kind.
	maxPayload = MaxSize - headerSize - 5
)

const (
	// A link that is down says hello every dialGap. One that is up does if it has sent nothing for idleGap.
	dialGap, idleGap = 100 * time.Millisecond, 250 * time.Millisecond
	silenceLimit     = 5 * time.Second
)

// link is this machine's end of the link to one peer, through all the times that it comes up.
//
// Each end names each such time by a random token, and takes only datagrams that have its own. So
// nothing from an earlier time or process gets in, and nothing from a forged address.
//
// Invariant: offer has never been own. Anyone may be told it, and the first to send it back is the peer.
type link struct {
	out    func(datagram []byte)
	buffer []byte

	offer       uint64
	own, theirs uint64 // 0 while it is down

	heardAt, sentAt time.Time
	inbox           inbox.Inbox
	parts           parts
	sender          sender
	receiver        receiver
}

func newLink(out func([]byte)) *link {
	return &link{out: out, buffer: make([]byte, 0, MaxSize), offer: newToken()}
}

func newToken() uint64 {
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:]) | 1
}

func (l *link) up() bool { return l.own != 0 }

// reset forgets all that was on its way. Packets that have arrived can still be read.
func (l *link) reset(own, theirs uint64) {
	l.own, l.theirs, l.parts, l.sender, l.receiver = own, theirs, parts{}, sender{}, receiver{}
}

func (l *link) header(kind byte, own, theirs uint64) []byte {
	return wire.U64(wire.U64(append(l.buffer[:0], kind), own), theirs)
}

func (l *link) begin(kind byte) []byte { return l.header(kind, l.own, l.theirs) }

func (l *link) write(datagram []byte, now time.Time) {
	l.sentAt = now
	l.out(datagram)
}

// poll sends what is due, and reports whether the link has just gone down.
func (l *link) poll(now time.Time) (broke bool) {
	broke = l.up() && now.Sub(l.heardAt) >= silenceLimit
	if broke {
		l.reset(0, 0)
	}
	switch idle := now.Sub(l.sentAt); {
	case !l.up() && idle >= dialGap:
		l.write(l.header(kindHello, l.offer, 0), now)
	case l.up() && idle >= idleGap:
		l.write(l.begin(kindHello), now)
	}
	l.sender.resend(l, now)
	return broke
}

func (l *link) send(lane netplay.Lane, data []byte, now time.Time) {
	switch {
	case lane == netplay.Reliable:
		// A lane that cannot take a packet must not go on without it.
		if !l.sender.add(data) {
			l.write(l.begin(kindBye), now)
			l.reset(0, 0)
		}
		l.sender.flush(l, now)
	case len(data) <= maxPayload:
		l.write(append(l.begin(kindLossy), data...), now)
	default:
		l.parts.send(l, data, now)
	}
}

// take acts on a datagram, and reports whether there may be a packet to read, or a change of Up.
func (l *link) take(datagram []byte, now time.Time) (news bool) {
	if len(datagram) < headerSize || len(datagram) > MaxSize {
		return false
	}
	r := wire.NewReader(datagram)
	kind, theirs, own := r.U8(), r.U64(), r.U64()
	switch {
	case kind < kindHello || kind > kindBye || theirs == 0:
		return false
	case own == 0:
		// The answer changes nothing here and is no longer than the question, so forging one gains nothing.
		if kind == kindHello && theirs != l.theirs {
			l.out(l.header(kindHello, l.offer, theirs))
		}
		return false
	case own == l.offer:
		l.reset(own, theirs)
		l.offer, news = newToken(), true
		l.write(l.begin(kindHello), now)
	case own != l.own || theirs != l.theirs:
		return false
	}

	l.heardAt = now
	switch kind {
	case kindLossy:
		l.deliverLossy(r.Tail())
	case kindPart:
		l.deliverLossy(l.parts.take(&r))
	case kindSegment:
		l.receiver.take(l, &r, now)
	case kindAck:
		l.sender.takeAck(l, &r, now)
		return news
	case kindBye:
		l.reset(0, 0)
	default:
		return news
	}
	return true
}

func (l *link) deliverLossy(packet []byte) {
	if len(packet) > 0 {
		l.inbox.Push(netplay.Lossy, packet)
	}
}
