package replay

import "github.com/retick/retick/sim"

// Diff returns the first 32 fields in which two packed states differ. For a codec it names
// the first byte that does.
func (h *Header) Diff(got, want []byte) []sim.Difference { return h.state.Diff(got, want) }

// FormatInput writes a packed input for a person: a number as it is, and otherwise the
// fields that are not zero, as in "{X:3 Keys[1]:true}".
func (h *Header) FormatInput(packed []byte) string { return h.input.Format(packed) }
