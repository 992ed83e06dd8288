package plan

import (
	"cmp"
	"reflect"
	"slices"
)

// tally counts the views of one class that pointers and slices can show.
type tally struct {
	views   int
	single  bool // one is a pointer's, which can lead to a field
	various bool // one has several units, so two may overlap
	risky   bool // one may overlap another view
}

func (s *scanner) count(n *node, units int, single bool) {
	t := &s.tallies[n.class]
	if t.views == 0 {
		s.seen = append(s.seen, n)
	}
	t.views++
	t.single, t.various = t.single || single, t.various || units > 1
}

// extent is a view's memory.
type extent struct {
	start, end uintptr
	view       int32
}

// merge gives each set of overlapping views one block. It sorts only the views whose types
// allow an overlap, which in most states is few or none.
func (s *scanner) merge() {
	s.order = s.order[:0]
	if !s.markRisks() {
		return
	}
	for i := range s.views {
		if v := &s.views[i]; v.role == owned && s.tallies[v.node.class].risky {
			s.order = append(s.order, extent{uintptr(v.at), uintptr(v.at) + uintptr(v.count)*v.node.size, int32(i)})
		}
	}
	slices.SortFunc(s.order, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	for rest := s.order; len(rest) > 0; {
		end, n := rest[0].end, 1
		for ; n < len(rest) && rest[n].start < end; n++ {
			end = max(end, rest[n].end)
		}
		if n > 1 {
			s.join(rest[:n], end)
		}
		rest = rest[n:]
	}
}

func (s *scanner) markRisks() (risk bool) {
	mark := func(a, b *tally) { a.risky, b.risky, risk = true, true, true }
	for _, n := range s.seen {
		outer := &s.tallies[n.class]
		if outer.various && outer.views > 1 {
			mark(outer, outer)
		}
		for _, class := range n.inner {
			if s.tallies[class].single {
				mark(outer, &s.tallies[class])
			}
		}
		for _, class := range n.arrays {
			if s.tallies[class].views > 0 {
				mark(outer, &s.tallies[class])
			}
		}
	}
	return risk
}

// join makes the block of some overlapping views. In Go they are all parts of some values of
// one type, the outermost. The choice of it must not depend on addresses.
func (s *scanner) join(members []extent, end uintptr) {
	first := s.views[members[0].view]
	outer := first.node
	for _, m := range members[1:] {
		n := s.views[m.view].node
		if cmp.Or(cmp.Compare(n.depth, outer.depth), cmp.Compare(outer.name, n.name)) > 0 {
			outer = n
		}
	}
	size, block := end-members[0].start, int32(len(s.views))
	for _, m := range members {
		v := &s.views[m.view]
		_, fits := outer.position(m.start-members[0].start, v.node, int(v.count))
		if !fits || size%outer.size != 0 {
			s.fail(m.view, "points into a field that is left out, or overlaps memory of another type: keep a value of its own")
		}
		v.block = block
	}
	s.views = append(s.views, view{at: first.at, node: outer, count: int32(size / outer.size), block: block})
}

// position turns an offset in a block of n's into a number that is the same on every
// processor. It reports whether so many of want lie there.
func (n *node) position(offset uintptr, want *node, count int) (position int64, fits bool) {
	room := count // the block itself covers its views
	for position, offset = int64(offset/n.size)*n.leaves, offset%n.size; offset > 0 || n.class != want.class || n.kind == omitted && want.kind != omitted; {
		switch {
		case n.kind == reflect.Array && !n.short:
			unit, units := n.unit()
			i := int(offset / unit.size)
			n, room, position, offset = unit, units-i, position+int64(i)*unit.leaves, offset%unit.size
		case n.kind == reflect.Struct:
			i := slices.IndexFunc(n.fields, func(f field) bool { return offset-f.offset < f.size })
			if i < 0 {
				return 0, false
			}
			for _, f := range n.fields[:i] {
				position += f.leaves
			}
			n, room, offset = n.fields[i].node, 1, offset-n.fields[i].offset
		default:
			return 0, false
		}
	}
	return position, count <= room
}

// offset is the reverse of position, for a block of so many n's and a position from
// another machine.
func (n *node) offset(units int, position int64, want *node, count int) (offset uintptr, fits bool) {
	for {
		// Here n is a unit, of which there are so many in a row.
		i := position / n.leaves
		if i >= int64(units) || n.size == 0 {
			return 0, false
		}
		offset, position = offset+uintptr(i)*n.size, position%n.leaves
		if n.class == want.class {
			return offset, position == 0 && count <= units-int(i) && (n.kind == omitted) == (want.kind == omitted)
		}
		part := n.fieldAt(&position)
		if part == nil {
			return 0, false
		}
		n, units = part.unit()
		offset += part.offset
	}
}

// fieldAt returns the field that has a position, and makes the position relative to it.
func (n *node) fieldAt(position *int64) *field {
	for i := range n.fields {
		if *position < n.fields[i].leaves {
			return &n.fields[i]
		}
		*position -= n.fields[i].leaves
	}
	return nil
}
