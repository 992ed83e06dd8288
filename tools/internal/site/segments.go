package site

import (
	"cmp"
	"encoding/binary"
	"slices"
)

const (
	wasmHeader                    = 8 // bytes
	dataSection, dataCountSection = 11, 12
	i32Const, endOfExpression     = 0x41, 0x0b
	// maxGap is the longest run of zeros that is written out.
	maxGap = 4 << 10
)

// segment is bytes that a module puts in its memory as it starts. The rest of the memory is zero.
type segment struct {
	address int
	data    []byte
}

// joinSegments returns the same module with few data segments. Go's linker leaves out each
// run of zeros, which makes up to 100,000 of them, and their addresses compress far worse than
// zeros do. A module that is not laid out as Go does it is returned as it is.
func joinSegments(wasm []byte) []byte {
	r := wasmReader{rest: wasm}
	r.bytes(wasmHeader)
	for len(r.rest) > 0 && !r.failed {
		before, kind := wasm[:len(wasm)-len(r.rest)], r.number()
		content := r.bytes(r.number())
		if kind == dataCountSection {
			break // the code names segments by their numbers
		}
		if kind != dataSection {
			continue
		}
		if segments, ok := readSegments(content); ok {
			content = encodeSegments(join(segments))
			return slices.Concat(before, binary.AppendUvarint([]byte{dataSection}, uint64(len(content))), content, r.rest)
		}
	}
	return wasm
}

// readSegments returns a data section's segments by address, unless one is unusual or two overlap.
func readSegments(section []byte) (segments []segment, ok bool) {
	r := wasmReader{rest: section}
	for range r.number() {
		active, opcode, address := r.number(), r.number(), r.address()
		if active != 0 || opcode != i32Const || r.number() != endOfExpression || r.failed {
			return nil, false
		}
		segments = append(segments, segment{address, r.bytes(r.number())})
	}
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.address, b.address) })
	for i := 1; i < len(segments); i++ {
		if segments[i].address < segments[i-1].end() {
			return nil, false
		}
	}
	return segments, !r.failed
}

func (s segment) end() int { return s.address + len(s.data) }

func join(segments []segment) (joined []segment) {
	for _, s := range segments {
		if len(joined) == 0 || s.address-joined[len(joined)-1].end() > maxGap {
			joined = append(joined, segment{address: s.address})
		}
		last := &joined[len(joined)-1]
		last.data = append(append(last.data, make([]byte, s.address-last.end())...), s.data...)
	}
	return joined
}

func encodeSegments(segments []segment) []byte {
	b := binary.AppendUvarint(nil, uint64(len(segments)))
	for _, s := range segments {
		b = binary.AppendUvarint(append(b, 0, i32Const), uint64(s.address))
		if last := len(b) - 1; b[last]&signBit != 0 {
			b = append(b[:last], b[last]|0x80, 0)
		}
		b = append(binary.AppendUvarint(append(b, endOfExpression), uint64(len(s.data))), s.data...)
	}
	return b
}

// signBit is set in the last byte of a negative number. An address is written as a signed one.
const signBit = 0x40

// wasmReader reads LEB128 numbers and bytes. Once it has failed, they are 0 and empty.
type wasmReader struct {
	rest   []byte
	failed bool
}

func (r *wasmReader) bytes(n int) []byte {
	r.failed = r.failed || n > len(r.rest)
	if r.failed {
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *wasmReader) number() int {
	n, size := binary.Uvarint(r.rest)
	r.failed = r.failed || size <= 0 || n >= 1<<31
	if r.failed {
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *wasmReader) address() int {
	from := r.rest
	n := r.number()
	r.failed = r.failed || from[len(from)-len(r.rest)-1]&signBit != 0
	return n
}
