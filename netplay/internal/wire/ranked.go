package wire

import (
	"crypto/ed25519"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/sim"
)

// MaxLog is the most bytes in a ranked match's log.
const MaxLog = 1 << 20

// Signature is a machine's word for the log up to a frame.
type Signature struct {
	Machine agree.Machine
	Frame   sim.Frame
	Bytes   [ed25519.SignatureSize]byte
}

// Signatures is a list with room for two of each machine.
type Signatures struct {
	list  [2 * agree.MaxMachines]Signature
	count uint8
}

// Add appends to a list that is not full.
func (s *Signatures) Add(signature Signature) {
	s.list[s.count] = signature
	s.count++
}

// All returns the list.
func (s *Signatures) All() []Signature { return s.list[:s.count] }

func (s *Signatures) append(b []byte) []byte {
	b = append(b, s.count)
	for _, signature := range s.All() {
		b = append(number(append(b, byte(signature.Machine)), signature.Frame), signature.Bytes[:]...)
	}
	return b
}

func (s *Signatures) read(r *reader) {
	*s = Signatures{}
	for range r.number(uint64(len(s.list))) {
		signature := Signature{Machine: agree.Machine(r.u8()), Frame: r.frame()}
		r.require(signature.Machine < agree.MaxMachines && len(r.rest) >= len(signature.Bytes))
		r.rest = r.rest[copy(signature.Bytes[:], r.rest):]
		s.Add(signature)
	}
}

// Signed gives a player of a ranked match the sender's newest signature, and
// those of other machines that it lacks.
type Signed struct {
	Held       agree.Frames // of the newest signature that the sender has of each machine
	Signatures Signatures
}

// Append adds the packet to b.
func (p *Signed) Append(b []byte) []byte {
	b = append(b, byte(KindSigned))
	for _, frame := range p.Held {
		b = number(b, frame)
	}
	return p.Signatures.append(b)
}

// Decode reads a packet into p.
func (p *Signed) Decode(packet []byte) error {
	r := reader{rest: packet[1:]}
	for m := range p.Held {
		p.Held[m] = r.frame()
	}
	p.Signatures.read(&r)
	return r.finish()
}

// Recall asks a member for part of the log behind the state at Frame.
type Recall struct {
	ID     uint16 // of the state's transfer
	Frame  sim.Frame
	Offset int
}

// Append adds the packet to b.
func (p *Recall) Append(b []byte) []byte {
	return number(number(le.AppendUint16(append(b, byte(KindRecall)), p.ID), p.Frame), p.Offset)
}

// Decode reads a packet into p.
func (p *Recall) Decode(packet []byte) error {
	r := reader{rest: packet[1:]}
	p.ID, p.Frame, p.Offset = r.u16(), r.frame(), int(r.number(MaxLog))
	return r.finish()
}

// History answers a Recall.
type History struct {
	Recall     Recall
	Life       agree.Life // in a later one the member may have another log
	Size       int        // of the whole log, or 0 if it ends before the frame
	Signatures Signatures // only at offset 0
	Data       []byte
}

// Append adds the packet to b.
func (p *History) Append(b []byte) []byte {
	b = number(number(le.AppendUint16(append(b, byte(KindHistory)), p.Recall.ID), p.Recall.Frame), p.Recall.Offset)
	return append(p.Signatures.append(number(number(b, p.Life), p.Size)), p.Data...)
}

// Decode reads a packet into p.
func (p *History) Decode(packet []byte) error {
	r := reader{rest: packet[1:]}
	p.Recall = Recall{ID: r.u16(), Frame: r.frame(), Offset: int(r.number(MaxLog))}
	p.Life, p.Size = r.life(), int(r.number(MaxLog))
	p.Signatures.read(&r)
	p.Data = r.tail()
	r.require(p.Recall.Offset+len(p.Data) <= p.Size)
	return r.finish()
}
