package link

import (
	"fmt"
	"math"

	"github.com/retick/retick/netplay/internal/wire"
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
	// These two are empty in another version's Hello.
	Terms Terms
	Build wire.Build
}

// Terms are what two machines must have in common to play.
type Terms struct {
	Game         string
	Revision     uint32
	Rate         uint16
	Content      uint64
	State, Input uint64 // the layouts' fingerprints; Input covers the kinds of command too
	Arithmetic   uint64 // how the build computes with floats, or 0 for a game with none
	Setup        uint64 // a hash of the setup, the machines' seats and any save
}

func (p *Hello) Append(b []byte) []byte {
	b = wire.U16(append(b, byte(wire.KindHello)), p.Version)
	b = wire.U16(wire.Flags(b, p.Ask, p.Got, p.Member), p.Attempt)
	t := &p.Terms
	b = wire.U16(wire.Number(b, t.Revision), t.Rate)
	for _, hash := range [...]uint64{t.Content, t.State, t.Input, t.Arithmetic, t.Setup} {
		b = wire.U64(b, hash)
	}
	return append(p.Build.Append(b), t.Game...)
}

func (p *Hello) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	*p = Hello{Version: r.U16()}
	r.Flags(&p.Ask, &p.Got, &p.Member)
	p.Attempt = r.U16()
	if p.Version != wire.Version {
		r.Tail()
		return r.Finish()
	}
	p.Terms = Terms{
		Revision: uint32(r.Number(math.MaxUint32)), Rate: r.U16(),
		Content: r.U64(), State: r.U64(), Input: r.U64(), Arithmetic: r.U64(), Setup: r.U64(),
	}
	p.Build = r.Build()
	name := r.Tail()
	r.Require(len(name) <= sim.MaxNameSize)
	p.Terms.Game = string(name)
	return r.Finish()
}

// difference says, in words for a player, the first way in which another machine's Hello
// differs from this one's terms. It returns "" if they can play together.
func (ours *Terms) difference(hello *Hello) string {
	const upgrade = "; both need the same version"
	theirs := &hello.Terms
	switch {
	case hello.Version != wire.Version:
		return fmt.Sprintf("its network protocol is version %d and ours is %d"+upgrade, hello.Version, wire.Version)
	case theirs.Game != ours.Game:
		return fmt.Sprintf("it plays %q and we play %q", theirs.Game, ours.Game)
	case theirs.Revision != ours.Revision:
		return fmt.Sprintf("its rules are revision %d and ours are %d"+upgrade, theirs.Revision, ours.Revision)
	case theirs.State != ours.State:
		return "its state layout differs from ours" + upgrade
	case theirs.Input != ours.Input:
		return "its input layout differs from ours, or its commands do" + upgrade
	case theirs.Content != ours.Content:
		return "its content differs from ours" + upgrade
	case theirs.Arithmetic != ours.Arithmetic && ours.Arithmetic == sim.PortableArithmetic:
		return "its build computes floats differently from ours; it must be made with retick build"
	case theirs.Arithmetic != ours.Arithmetic:
		return "our build computes floats differently from its; both must be made with retick build"
	case theirs.Rate != ours.Rate:
		return fmt.Sprintf("it runs %d ticks a second and we run %d"+upgrade, theirs.Rate, ours.Rate)
	case theirs.Setup != ours.Setup:
		return "its seed, seats or options differ from ours, or it starts from another save"
	}
	return ""
}
