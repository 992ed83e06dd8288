package inputs

import (
	"encoding/binary"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/membership"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/netplay/internal/wire"
)

// The first byte has the epoch in its low bits, and then says which parts follow.
const (
	hasReport     = 0x10
	hasHeartbeats = 0x20
	hasRelays     = 0x40
)

// headerSize is that byte, the acknowledgement and the start of the sender's inputs.
const headerSize = 5

// Calm reports whether some bytes are a [Packet] with no heartbeats and no relays.
func Calm(packet []byte) bool {
	return packet[0]&(byte(wire.KindInputs)|hasHeartbeats|hasRelays) == byte(wire.KindInputs)
}

// Packet is what members send each other about 45 times a second. In a calm match it has
// only the sender's own inputs and, ten times a second, a report.
//
// A new field goes here, into Append and Decode, and into [Exchange.Write] and
// [Exchange.Take], which fill and read the packet. One that is sent to a machine outside
// the match carries only a heartbeat, and leaves the rest zero.
type Packet struct {
	Epoch uint8      // of the sender's view, modulo [membership.Epochs]
	Ack   wire.Short // the sender holds every member's inputs up to here
	Own   Batch

	// HasReport covers the three fields after it.
	HasReport  bool
	Report     timesync.Report
	Checkpoint wire.Short // the sender's newest
	Checksum   uint64

	Heartbeats membership.Heartbeats

	// Relays has the inputs of the third machines in Relayed.
	Relayed agree.Set
	Relays  [agree.MaxMachines]Batch
}

// Batch is one machine's inputs from a frame on. A run is a count of 1 to 255 frames,
// then the packed input of each of the machine's seats. In a packet's own batch, Runs may be
// moves instead, and Start is then where they end.
type Batch struct {
	Start wire.Short
	Runs  []byte
}

func (p *Packet) Append(b []byte) []byte {
	at := len(b)
	b = append(b, byte(wire.KindInputs)|p.Epoch%membership.Epochs)
	b = wire.U16(wire.U16(b, p.Ack), p.Own.Start)
	if p.HasReport {
		b[at] |= hasReport
		b = wire.U64(wire.U16(p.Report.Append(b), p.Checkpoint), p.Checksum)
	}
	if p.Heartbeats.Set != 0 {
		b[at] |= hasHeartbeats
		b = p.Heartbeats.Append(b)
	}
	if p.Relayed != 0 {
		b[at] |= hasRelays
		b = append(b, byte(p.Relayed))
		for m := range p.Relayed.All() {
			b = wire.Blob(wire.U16(b, p.Relays[m].Start), p.Relays[m].Runs)
		}
	}
	return append(b, p.Own.Runs...)
}

func (p *Packet) Decode(packet []byte) error {
	if len(packet) < headerSize {
		return wire.ErrMalformed
	}
	head, le := packet[0], binary.LittleEndian
	p.Epoch, p.Ack, p.Own = head%membership.Epochs, wire.Short(le.Uint16(packet[1:])), Batch{wire.Short(le.Uint16(packet[3:])), packet[headerSize:]}
	p.HasReport, p.Heartbeats.Set, p.Relayed = head&hasReport != 0, 0, 0
	if head&(hasReport|hasHeartbeats|hasRelays) == 0 {
		return nil
	}
	r := wire.NewReader(packet[headerSize:])
	if p.HasReport {
		p.Report.Read(&r)
		p.Checkpoint, p.Checksum = wire.Short(r.U16()), r.U64()
	}
	if head&hasHeartbeats != 0 {
		p.Heartbeats.Read(&r)
	}
	if head&hasRelays != 0 {
		p.Relayed = r.Set()
		for m := range p.Relayed.All() {
			p.Relays[m] = Batch{wire.Short(r.U16()), r.Blob()}
		}
	}
	p.Own.Runs = r.Tail()
	return r.Finish()
}
