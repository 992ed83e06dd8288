package sim

import (
	"fmt"

	"github.com/retick/retick/sim/internal/plan"
)

// Difference is a field that has one value in a state and should have another.
type Difference struct {
	Path string // such as State.Enemies[3].(*Bat).HP
	// A reference that leads to what another path names is written as & and that path.
	Got, Want string
}

// Schema is the names, kinds and order of a type's fields. A replay stores it as text beside
// packed values, so that those can be read without the game, and by later builds of it. The
// zero value is a codec's, whose bytes have no names.
type Schema struct{ parsed *plan.Schema }

// String describes the fields, as in "State {X [2]int32;Over bool;}".
func (s Schema) String() string {
	if s.parsed == nil {
		return ""
	}
	return s.parsed.String()
}

// MarshalText implements [encoding.TextMarshaler].
func (s Schema) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Schema) UnmarshalText(text []byte) (err error) {
	s.parsed = nil
	if len(text) > 0 {
		s.parsed, err = plan.Parse(string(text))
	}
	return err
}

// Size returns the length of a packed value, or 0 if that varies.
func (s Schema) Size() int {
	if s.parsed == nil {
		return 0
	}
	return s.parsed.Size()
}

// Diff returns the first 32 fields in which two packed states differ, nearest to the root
// first. Where it can name none, as for a codec, it names the first byte that differs.
func (s Schema) Diff(got, want []byte) (found []Difference) {
	if s.parsed != nil {
		for _, d := range s.parsed.Diff(got, want) {
			found = append(found, Difference(d))
		}
	}
	for at := 0; at < min(len(got), len(want)) && found == nil; at++ {
		if got[at] != want[at] {
			found = []Difference{{fmt.Sprintf("State(byte %d)", at), fmt.Sprint(got[at]), fmt.Sprint(want[at])}}
		}
	}
	if found == nil && len(got) != len(want) {
		found = []Difference{{"State(length)", fmt.Sprint(len(got)), fmt.Sprint(len(want))}}
	}
	return found
}

// Format writes a packed input for a person: a number as it is, and otherwise the fields that
// are not zero, as in "{X:3 Keys[1]:true}". A value whose size varies is written in hex.
func (s Schema) Format(packed []byte) string {
	if s.parsed == nil {
		return fmt.Sprintf("%x", packed)
	}
	return s.parsed.Format(packed)
}

// SignedBytes returns the places in a packed value that belong to signed integers, or none if its
// size varies. In an input those are taken for sticks.
func (s Schema) SignedBytes() []int {
	if s.Size() == 0 {
		return nil
	}
	return s.parsed.SignedBytes()
}
