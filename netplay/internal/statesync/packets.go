package statesync

import (
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// Pull asks a member for its state, and acknowledges what has come so far.
type Pull struct {
	ID     uint16 // a new number for each state asked for
	Offset int
	// Repair asks for the checkpoint at Frame, if the member still has it.
	// Otherwise it sends its newest.
	Repair bool
	Frame  sim.Frame
}

func (p *Pull) Append(b []byte) []byte {
	b = wire.Number(wire.U16(append(b, byte(wire.KindPull)), p.ID), p.Offset)
	return wire.Number(wire.Flags(b, p.Repair), p.Frame)
}

func (p *Pull) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	p.ID, p.Offset = r.U16(), int(r.Number(sim.MaxExportSize))
	r.Flags(&p.Repair)
	p.Frame = r.Frame()
	return r.Finish()
}

// Chunk is part of a packed state. It travels on the reliable lane, and on both when
// that is held up.
type Chunk struct {
	ID     uint16
	Frame  sim.Frame
	Hash   uint64 // of the whole state
	Size   int    // of the whole state
	Offset int
	Data   []byte
}

func (p *Chunk) Append(b []byte) []byte {
	b = wire.Number(wire.U16(append(b, byte(wire.KindChunk)), p.ID), p.Frame)
	return append(wire.Number(wire.Number(wire.U64(b, p.Hash), p.Size), p.Offset), p.Data...)
}

func (p *Chunk) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	p.ID, p.Frame, p.Hash = r.U16(), r.Frame(), r.U64()
	p.Size, p.Offset = int(r.Number(sim.MaxExportSize)), int(r.Number(sim.MaxExportSize))
	p.Data = r.Tail()
	r.Require(p.Offset+len(p.Data) <= p.Size)
	return r.Finish()
}
