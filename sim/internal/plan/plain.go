package plan

import (
	"fmt"
	"unsafe"
)

// Plain packs a value that is all numbers and bools, with no walk. It is immutable.
type Plain struct {
	segment
	schema *Schema
	// Verbatim is set if any bytes are a value as it lies in memory, as with most inputs.
	Verbatim bool
	// Start and End bound the memory that is the packed form as it stands, if End is not 0.
	Start, End int
}

func newPlain(s *Schema) *Plain {
	first := s.root.steps[0]
	if first.node != nil {
		return nil
	}
	p := &Plain{segment: first.segment, schema: s, Verbatim: first.whole(s.root.size) && first.bools == nil}
	if len(p.runs) == 1 && !p.hasFloats() {
		p.Start, p.End = p.runs[0].start, p.runs[0].end
	}
	return p
}

// Append adds the packed form of the value at an address to dst.
func (p *Plain) Append(dst []byte, at unsafe.Pointer) []byte { return p.append(dst, at) }

// AppendBits is Append, but leaves each NaN as it is.
func (p *Plain) AppendBits(dst []byte, at unsafe.Pointer) []byte { return p.appendBits(dst, at) }

// Unpack sets the value at an address, or leaves it as it was.
func (p *Plain) Unpack(at unsafe.Pointer, data []byte) error {
	if len(data) != p.width {
		return fmt.Errorf("a packed %s has %d bytes, not %d", p.schema.name, p.width, len(data))
	}
	if bad := p.badBool(data); bad >= 0 {
		return fmt.Errorf("%s is a bool, but its byte is %d", p.schema.name+p.schema.root.numberAt(bad).path, data[bad])
	}
	p.unpack(at, data)
	return nil
}
