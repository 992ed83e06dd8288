package wire

import (
	"math"

	"github.com/retick/retick/sim"
)

// Hello opens a link. All up to and including Attempt is the same in every
// version of the protocol, so that two versions can tell each other apart.
type Hello struct {
	Version uint16
	Ask     bool // the sender wants a Hello back
	Got     bool // the sender has had the receiver's
	Member  bool // the sender is in the match, not on its way in
	Attempt uint16
	Terms   Terms // empty, in another version's Hello
}

// Terms are what two machines must have in common to play.
type Terms struct {
	Game         string
	Revision     uint32
	Rate         uint16
	Content      uint64
	State, Input uint64 // the layouts' fingerprints
	Setup        uint64 // a hash of the setup and the machines' seats
}

// Append adds the packet to b.
func (p *Hello) Append(b []byte) []byte {
	b = le.AppendUint16(append(b, byte(KindHello)), p.Version)
	b = le.AppendUint16(flags(b, p.Ask, p.Got, p.Member), p.Attempt)
	t := &p.Terms
	b = le.AppendUint16(number(b, t.Revision), t.Rate)
	for _, hash := range [...]uint64{t.Content, t.State, t.Input, t.Setup} {
		b = le.AppendUint64(b, hash)
	}
	return append(b, t.Game...)
}

// Decode reads a packet into p.
func (p *Hello) Decode(packet []byte) error {
	r := reader{rest: packet[1:]}
	*p = Hello{Version: r.u16()}
	r.flags(&p.Ask, &p.Got, &p.Member)
	p.Attempt = r.u16()
	if p.Version != Version {
		r.tail()
		return r.finish()
	}
	p.Terms = Terms{
		Revision: uint32(r.number(math.MaxUint32)), Rate: r.u16(),
		Content: r.u64(), State: r.u64(), Input: r.u64(), Setup: r.u64(),
	}
	r.require(len(r.rest) <= sim.MaxNameSize)
	p.Terms.Game = string(r.tail())
	return r.finish()
}
