package membership

import (
	"math"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/wire"
)

// Evicted tells a machine that the match has left its view behind.
type Evicted struct {
	View agree.ViewID
}

func (p *Evicted) Append(b []byte) []byte {
	return wire.U32(append(b, byte(wire.KindEvicted)), p.View)
}

func (p *Evicted) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	p.View = agree.ViewID(r.U32())
	return r.Finish()
}

// ancestors is how many earlier views a member remembers.
const ancestors = 64

// Admit gives a machine the view that has admitted it.
type Admit struct {
	View agree.View
	Past [ancestors]agree.ViewID // by epoch, modulo the length
}

// Admits reports whether the view has just admitted this incarnation of a machine.
func (p *Admit) Admits(m agree.Machine, incarnation agree.Incarnation) bool {
	return p.View.Last.Join.Set.Has(m) && p.View.Incarnation[m] == incarnation
}

// Fits reports whether a match of these machines can have the view.
func (p *Admit) Fits(machines agree.Set) bool {
	v := &p.View
	return v.Members&^machines == 0 && v.Last.Join.Set&^v.Members == 0 && v.Members.Has(v.Host) && v.Last.Drop == 0
}

func (p *Admit) Append(b []byte) []byte {
	v := &p.View
	b = wire.U32(wire.U32(append(b, byte(wire.KindAdmit)), v.ID), v.Parent)
	b = append(wire.Number(b, v.Epoch), byte(v.Members), byte(v.Host))
	b = appendChange(wire.Number(wire.Number(b, v.Effective), v.Floor), &v.Last)
	for m, incarnation := range v.Incarnation {
		b = wire.Number(wire.Number(wire.Number(b, incarnation), v.Since[m]), v.CutOff[m])
	}
	for _, id := range p.Past {
		b = wire.U32(b, id)
	}
	return b
}

func (p *Admit) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	p.View = agree.View{
		ID: agree.ViewID(r.U32()), Parent: agree.ViewID(r.U32()), Epoch: uint32(r.Number(math.MaxUint32)),
		Members: r.Set(), Host: agree.Machine(r.U8()),
		Effective: r.Frame(), Floor: r.Frame(), Last: readChange(&r),
	}
	for m := range p.View.Incarnation {
		p.View.Incarnation[m], p.View.Since[m], p.View.CutOff[m] = r.Incarnation(), r.Frame(), r.Frame()
	}
	for i := range p.Past {
		p.Past[i] = agree.ViewID(r.U32())
	}
	return r.Finish()
}

func appendArrivals(b []byte, a *agree.Arrivals) []byte {
	b = append(b, byte(a.Set))
	for m := range a.Set.All() {
		b = wire.Number(b, a.Incarnation[m])
	}
	return b
}

func readArrivals(r *wire.Reader) agree.Arrivals {
	a := agree.Arrivals{Set: r.Set()}
	for m := range a.Set.All() {
		a.Incarnation[m] = r.Incarnation()
	}
	return a
}

func appendChange(b []byte, c *agree.Change) []byte {
	b = appendArrivals(append(b, byte(c.Drop)), &c.Join)
	for m := range c.Moved().All() {
		b = wire.Number(b, c.From[m])
	}
	return b
}

func readChange(r *wire.Reader) agree.Change {
	c := agree.Change{Drop: r.Set(), Join: readArrivals(r)}
	for m := range c.Moved().All() {
		c.From[m] = r.Frame()
	}
	return c
}
