package rng

import (
	"encoding/binary"
	"fmt"
)

// Size is the length in bytes of a saved Source.
const Size = 32

// AppendBinary adds Size bytes to dst, for a game that saves its own state. It
// never fails.
func (r Source) AppendBinary(dst []byte) ([]byte, error) {
	for _, word := range r.s {
		dst = binary.LittleEndian.AppendUint64(dst, word)
	}
	return dst, nil
}

// MarshalBinary returns the bytes that [Source.AppendBinary] adds.
func (r Source) MarshalBinary() ([]byte, error) { return r.AppendBinary(nil) }

// UnmarshalBinary reads what AppendBinary added.
func (r *Source) UnmarshalBinary(data []byte) error {
	if len(data) != Size {
		return fmt.Errorf("a saved rng.Source has %d bytes, not %d", Size, len(data))
	}
	for i := range r.s {
		r.s[i] = binary.LittleEndian.Uint64(data[8*i:])
	}
	return nil
}
