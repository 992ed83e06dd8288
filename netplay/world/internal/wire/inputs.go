package wire

import (
	"time"

	"github.com/retick/retick/sim"
)

// MaxHeld bounds Ack.Held.
const MaxHeld = time.Second

// Ack tells a line which packets of updates have arrived.
type Ack struct {
	Newest uint16
	// Bit i of Had is set if Newest-i has arrived. It is 0 before the first.
	Had uint32
	// Held is the time since Newest arrived.
	Held time.Duration
}

// Note adds a packet, and reports whether it is the newest.
func (a *Ack) Note(sequence uint16) bool {
	ahead := int(int16(sequence - a.Newest))
	switch {
	case a.Had == 0:
		a.Newest, a.Had = sequence, 1
	case ahead > 0:
		a.Newest, a.Had = sequence, a.Had<<ahead|1
	default:
		a.Had |= 1 << -ahead
		return false
	}
	return true
}

// Input is what a player gave for one tick.
type Input struct {
	Packed [sim.MaxInputSize]byte
	// Saw is the low bits of the tick that its screen showed.
	Saw uint16
}

// Inputs is a client's lossy packet: every input that the line is not known to have.
type Inputs struct {
	Ack
	Compensate bool
	First      uint16 // the low bits of the count of inputs before List
	List       []Input
}

// Encode writes as much of the List as fits a packet, for inputs of size bytes.
// Ticks with one input and a steadily advancing screen form a run.
func (p *Inputs) Encode(buf []byte, size int) []byte {
	w := begin(buf, KindInputs)
	w.bits(uint64(p.Newest), 16)
	w.bits(uint64(p.Had), 32)
	w.number(min(p.Held, MaxHeld).Milliseconds(), 4)
	w.flag(p.Compensate)
	w.bits(uint64(p.First), 16)
	const longestRun = 2*sim.MaxInputSize + 8
	var last Input
	for list := p.List[:min(len(p.List), MaxWaiting)]; len(list) > 0 && w.size()+longestRun <= MaxPacket; {
		run := 1
		for run < len(list) && list[run] == (Input{list[0].Packed, list[0].Saw + uint16(run)}) {
			run++
		}
		w.flag(true)
		w.number(int64(run-1), 2)
		w.signed(int64(int16(list[0].Saw-last.Saw-1)), 0)
		w.changes(last.Packed[:size], list[0].Packed[:size])
		last, list = list[run-1], list[run:]
	}
	w.flag(false)
	return w.finish()
}

// Decode reads a packet, reusing p.List.
func (p *Inputs) Decode(packet []byte, size int) error {
	r := open(packet, KindInputs)
	r.require(len(packet) <= MaxPacket)
	p.Newest, p.Had = uint16(r.bits(16)), uint32(r.bits(32))
	p.Held = time.Duration(r.number(4, MaxHeld.Milliseconds())) * time.Millisecond
	p.Compensate, p.First = r.flag(), uint16(r.bits(16))
	p.List = p.List[:0]
	var last Input
	for r.flag() {
		run := r.number(2, int64(MaxWaiting-len(p.List)-1)) + 1
		last.Saw += uint16(r.signed(0))
		r.changes(last.Packed[:size])
		for range run {
			last.Saw++
			p.List = append(p.List, last)
		}
	}
	return r.finish()
}
