package plan

import (
	"cmp"
	"slices"
	"unsafe"
)

// Most of a state lies where the last copy put it: in a few arenas, one for each class. So a copy can
// carry each of those over whole, as one view. A pointer into an arena then needs no lookup, and only
// what a step has made since is found object by object. The price is that dead objects come along.
// Nothing can see them, and a copy that starts from the root alone leaves them behind.

const (
	// A copy starts from the root alone once the state has been carried maxCarries times, or has
	// grown by a quarter and carrySlack bytes.
	maxCarries = 64
	carrySlack = 4 << 10
)

// lineage is how a pool's objects have come down from the last copy that left the dead ones behind.
type lineage struct {
	carries     int
	live, bytes uintptr // the memory that was copied then, and that into this pool
	// mixed is set if an arena holds types whose pointers are not all followed alike.
	mixed bool
}

func (l lineage) mayCarry() bool {
	return l.bytes > 0 && !l.mixed && l.carries < maxCarries && l.bytes <= l.live+l.live/4+carrySlack
}

// carried is the arenas that a scan takes whole.
type carried struct {
	byClass []extent
	sorted  []extent
}

func (c *carried) clear() {
	if len(c.sorted) > 0 {
		clear(c.byClass)
		c.sorted = c.sorted[:0]
	}
}

// carry makes a view of each of a pool's arenas.
func (s *scanner) carry(p *pool) {
	c := &s.carried
	for class, a := range p.arenas {
		if n := p.nodes[class]; a.used > 0 {
			view := int32(len(s.views))
			c.byClass[class] = extent{uintptr(a.at), uintptr(a.at) + uintptr(a.used)*n.size, view}
			c.sorted = append(c.sorted, c.byClass[class])
			s.views = append(s.views, wholeView(a.at, n, a.used, view))
		}
	}
	slices.SortFunc(c.sorted, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
}

// linkCarried notes a pointer to a class if it leads into that class's arena, and reports whether it does.
func (s *scanner) linkCarried(from int32, offset uintptr, target unsafe.Pointer, class int) bool {
	arena := &s.carried.byClass[class]
	if !arena.has(uintptr(target)) {
		return false
	}
	s.links = append(s.links, link{from, int32(offset), arena.view})
	return true
}

func wholeView(at unsafe.Pointer, n *node, count int, number int32) view {
	return view{at: at, node: n, count: int32(count), fresh: int32(count), block: number}
}

// has reports whether an address is in an extent.
func (e *extent) has(at uintptr) bool { return at-e.start < e.end-e.start }

// search returns the view of the extent that an address is in, among some in order, or -1.
func search(sorted []extent, at uintptr) int32 {
	i, exact := slices.BinarySearchFunc(sorted, at, func(e extent, at uintptr) int { return cmp.Compare(e.start, at) })
	if !exact {
		i--
	}
	if i < 0 || !sorted[i].has(at) {
		return -1
	}
	return sorted[i].view
}
