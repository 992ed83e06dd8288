package plan

import (
	"encoding/binary"
	"math"
	"reflect"
	"unsafe"
)

// segment is numbers and bools that are packed in a row, little-endian and without padding.
type segment struct {
	width              int
	runs               []span // the memory to pack, in order
	bools              []span // where the packed form holds bools
	floats32, floats64 []span // and floats
}

type span struct{ start, end int }

// extend adds [start, end) to spans, merged with the last if they touch.
func extend(spans []span, start, end int) []span {
	if last := len(spans) - 1; last >= 0 && spans[last].end == start {
		spans[last].end = end
		return spans
	}
	return append(spans, span{start, end})
}

// add appends some numbers that lie in a row, from an offset in memory.
func (s *segment) add(number *node, offset, count int) {
	if count == 0 {
		return
	}
	start, end := s.width, s.width+count*number.width
	switch number.kind {
	case reflect.Bool:
		s.bools = extend(s.bools, start, end)
	case reflect.Float32:
		s.floats32 = extend(s.floats32, start, end)
	case reflect.Float64:
		s.floats64 = extend(s.floats64, start, end)
	}
	s.runs, s.width = extend(s.runs, offset, offset+end-start), end
}

func (s *segment) hasFloats() bool { return s.floats32 != nil || s.floats64 != nil }

// whole reports whether the packed form is just the memory of a value of that size.
func (s *segment) whole(size uintptr) bool { return len(s.runs) == 1 && s.width == int(size) }

func (s *segment) appendBits(dst []byte, at unsafe.Pointer) []byte {
	for _, run := range s.runs {
		dst = append(dst, bytesAt(unsafe.Add(at, run.start), uintptr(run.end-run.start))...)
	}
	return dst
}

func (s *segment) append(dst []byte, at unsafe.Pointer) []byte {
	dst = s.appendBits(dst, at)
	if s.hasFloats() {
		s.unifyNaNs(dst[len(dst)-s.width:])
	}
	return dst
}

// Processors differ in the sign and payload of the NaN that 0/0 gives, so all pack as these.
const (
	nan32 = 0x7fc00000
	nan64 = 0x7ff8000000000000
)

func (s *segment) unifyNaNs(packed []byte) {
	le := binary.LittleEndian
	for _, run := range s.floats32 {
		for at := run.start; at < run.end; at += 4 {
			if math.IsNaN(float64(math.Float32frombits(le.Uint32(packed[at:])))) {
				le.PutUint32(packed[at:], nan32)
			}
		}
	}
	for _, run := range s.floats64 {
		for at := run.start; at < run.end; at += 8 {
			if math.IsNaN(math.Float64frombits(le.Uint64(packed[at:]))) {
				le.PutUint64(packed[at:], nan64)
			}
		}
	}
}

// badBool returns the offset of a packed bool that is neither 0 nor 1, or -1.
func (s *segment) badBool(packed []byte) int {
	for _, run := range s.bools {
		for at := run.start; at < run.end; at++ {
			if packed[at] > 1 {
				return at
			}
		}
	}
	return -1
}

func (s *segment) unpack(at unsafe.Pointer, packed []byte) {
	for _, run := range s.runs {
		packed = packed[copy(bytesAt(unsafe.Add(at, run.start), uintptr(run.end-run.start)), packed):]
	}
}
