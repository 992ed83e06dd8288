package statesync

import (
	"time"

	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// maxHeld is the longest wait that a [Pull] can report.
const maxHeld = time.Second

// Pull asks a member for its state, and acknowledges what has come so far.
type Pull struct {
	ID     uint16 // a new number for each state asked for
	Offset int    // in the stream
	// Probe, unless 0, is that of the [Chunk] that this answers, which had come Held before.
	Probe uint16
	Held  time.Duration
	// Repair asks for the checkpoint at Frame, if the member still has it.
	// Otherwise it sends its newest. Hash is the asker's checksum of Frame.
	Repair bool
	Frame  sim.Frame
	Hash   uint64
}

func (p *Pull) Append(b []byte) []byte {
	b = wire.Number(wire.U16(append(b, byte(wire.KindPull)), p.ID), p.Offset)
	b = wire.Number(wire.U16(b, p.Probe), int(min(p.Held, maxHeld)/time.Microsecond))
	b = wire.Flags(b, p.Repair)
	if p.Repair {
		b = wire.U64(wire.Number(b, p.Frame), p.Hash)
	}
	return b
}

func (p *Pull) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	p.ID, p.Offset = r.U16(), int(r.Number(uint64(maxStream(sim.MaxExportSize))))
	p.Probe, p.Held = r.U16(), time.Duration(r.Number(uint64(maxHeld/time.Microsecond)))*time.Microsecond
	r.Flags(&p.Repair)
	p.Frame, p.Hash = 0, 0
	if p.Repair {
		p.Frame, p.Hash = r.Frame(), r.U64()
	}
	return r.Finish()
}

// Chunk is part of the stream of a packed state. It travels on the reliable lane, unless it is
// a probe. A probe has data only when that lane is held up.
type Chunk struct {
	ID     uint16
	Probe  uint16 // unless 0, a number to be sent back at once
	Frame  sim.Frame
	Hash   uint64 // of the whole state
	Size   int    // of the whole state
	Offset int    // in the stream
	Data   []byte
}

func (p *Chunk) Append(b []byte) []byte {
	b = wire.Number(wire.U16(wire.U16(append(b, byte(wire.KindChunk)), p.ID), p.Probe), p.Frame)
	return append(wire.Number(wire.Number(wire.U64(b, p.Hash), p.Size), p.Offset), p.Data...)
}

func (p *Chunk) Decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	p.ID, p.Probe, p.Frame, p.Hash = r.U16(), r.U16(), r.Frame(), r.U64()
	p.Size, p.Offset = int(r.Number(sim.MaxExportSize)), int(r.Number(uint64(maxStream(sim.MaxExportSize))))
	p.Data = r.Tail()
	r.Require(p.Offset+len(p.Data) <= maxStream(p.Size))
	return r.Finish()
}
