package plan

import (
	"bytes"
	"fmt"
	"slices"
)

// Difference is a field that has one value in a state and should have another.
type Difference struct{ Path, Got, Want string }

// maxDifferences bounds a diff: after a long desync nearly all fields differ.
const maxDifferences = 32

// Diff returns the first fields in which two packed values differ, nearest to the root first.
// Two objects are compared if the same path leads to them. It returns nothing if the bytes do
// not fit the schema.
func (s *Schema) Diff(got, want []byte) (found []Difference) {
	gots, wants := s.leaves(got), s.leaves(want)
	if gots == nil || wants == nil {
		return nil
	}
	wanted := make(map[uint64]*leaf, len(wants))
	for i := range wants {
		wanted[wants[i].at.hash()] = &wants[i]
	}
	for i := 0; i < len(gots) && len(found) < maxDifferences; i++ {
		g := &gots[i]
		w := wanted[g.at.hash()]
		delete(wanted, g.at.hash())
		switch {
		case w == nil && g.entry:
			found = append(found, Difference{g.at.String(), "present", "missing"})
		case w == nil || g.numbers != w.numbers: // a length, a nil or a type above it says why
		case g.numbers != nil:
			found = g.diffNumbers(found, w)
		case g.text != w.text || g.to.hash() != w.to.hash():
			found = append(found, Difference{g.at.String(), g.show(), w.show()})
		}
	}
	for i := 0; i < len(wants) && len(found) < maxDifferences; i++ {
		if w := &wants[i]; w.entry && wanted[w.at.hash()] != nil {
			found = append(found, Difference{w.at.String(), "missing", "present"})
		}
	}
	return found
}

// diffNumbers compares two leaves of fixed size, as far as both go.
func (l *leaf) diffNumbers(found []Difference, want *leaf) []Difference {
	if bytes.Equal(l.data, want.data) {
		return found
	}
	for at := 0; at < min(len(l.data), len(want.data)) && len(found) < maxDifferences; at++ {
		if l.data[at] == want.data[at] {
			continue
		}
		unit, path := at/l.numbers.width, l.at.String()
		if l.block != nil {
			path += l.block.subscript(unit)
		}
		start := unit * l.numbers.width
		n := l.numbers.numberAt(at - start)
		found = append(found, Difference{path + n.path, n.format(l.data[start:]), n.format(want.data[start:])})
		at = start + n.end - 1
	}
	return found
}

func (l *leaf) show() string {
	const most = 80
	text := l.text
	if l.to != nil {
		text = "&" + l.to.String() + text
	}
	if runes := []rune(text); len(runes) > 4*most || l.to == nil && len(runes) > most {
		return string(slices.Concat(runes[:most], []rune("...")))
	}
	return text
}

// Format writes a packed value of fixed size for a person: a number as it is, and otherwise
// the fields that are not zero, as in "{X:3 Keys[1]:true}".
func (s *Schema) Format(packed []byte) string {
	if !s.root.fixed || len(packed) != s.root.width {
		return fmt.Sprintf("%x", packed)
	}
	return s.root.format(packed)
}
