package follower

import (
	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// Follow asks a member for confirmed inputs, on behalf of a spectator or of a
// machine that is joining.
type Follow struct {
	HasState    bool // without one, it wants only to know that the member is there
	Ready       bool // it has caught up in View, and asks to be admitted
	Objects     bool // its player wants a pause to end
	Incarnation agree.Incarnation
	View        agree.ViewID
	From        sim.Frame // it has the inputs up to here
	Head        sim.Frame // and has stepped to here
}

func (p *Follow) Append(b []byte) []byte {
	b = wire.Number(wire.Flags(append(b, byte(wire.KindFollow)), p.HasState, p.Ready, p.Objects), p.Incarnation)
	return wire.Number(wire.Number(wire.U32(b, p.View), p.From), p.Head)
}

func (p *Follow) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	r.Flags(&p.HasState, &p.Ready, &p.Objects)
	p.Incarnation, p.View, p.From, p.Head = r.Incarnation(), agree.ViewID(r.U32()), r.Frame(), r.Frame()
	return r.Finish()
}

// Feed answers a Follow.
type Feed struct {
	Leaving     bool // the member is on its way out
	Dropped     bool // it is no member, so ask another; nothing else in the packet counts
	Lost        bool // it cannot go on from the frame asked for: pull a state
	Benched     bool // the follower has yet to show that it keeps up
	Paused      bool // the match stands at Confirmed, by agreement
	Incarnation agree.Incarnation
	View        agree.ViewID
	Host        agree.Machine
	Confirmed   sim.Frame // how far there are inputs to be had
	Checked     sim.Frame // a checkpoint, and its hash
	Hash        uint64
	Start       sim.Frame
	// A run is a count of 1 to 255 frames, the set of absent seats, then the
	// packed input of every seat.
	Runs []byte
}

func (p *Feed) Append(b []byte) []byte {
	b = wire.Number(wire.Flags(append(b, byte(wire.KindFeed)), p.Leaving, p.Lost, p.Benched, p.Dropped, p.Paused), p.Incarnation)
	b = append(wire.U32(b, p.View), byte(p.Host))
	b = wire.Number(wire.Number(b, p.Confirmed), p.Checked)
	return append(wire.Number(wire.U64(b, p.Hash), p.Start), p.Runs...)
}

func (p *Feed) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	r.Flags(&p.Leaving, &p.Lost, &p.Benched, &p.Dropped, &p.Paused)
	p.Incarnation, p.View, p.Host = r.Incarnation(), agree.ViewID(r.U32()), agree.Machine(r.U8())
	p.Confirmed, p.Checked, p.Hash = r.Frame(), r.Frame(), r.U64()
	p.Start, p.Runs = r.Frame(), r.Tail()
	return r.Finish()
}
