package plan

import (
	"cmp"
	"math/bits"
	"reflect"
	"unsafe"
)

// A view is what one reference shows: some units of one type in a row, or a map.
type view struct {
	at    unsafe.Pointer
	node  *node
	count int32
	// fresh is how many of the first units are still to scan. An earlier view shows the rest.
	fresh int32
	// block is the view that stands for all the memory that this one overlaps, mostly itself.
	// For shared data it is the index in the catalogue, and for a map that of its keys.
	block int32
	role  role
	to    unsafe.Pointer // where a copy of it goes
}

type role uint8

const (
	owned   role = iota // memory that pointers and slices can show
	boxed               // a value in an interface, which nothing can point into
	table               // a map
	entries             // a map's keys or its values, read into scratch memory
	shared              // data that never changes, and is not followed
)

// copied reports whether a view of this role needs memory of its own in a copy.
func (r role) copied() bool { return r == owned || r == boxed }

// link is a reference: at an offset in one view there is a pointer into another.
type link struct{ from, offset, to int32 }

// scanner finds all that a value refers to, breadth first.
//
// Invariant: once it has run, every reference in a view that is not shared has a view that
// covers it, which find returns.
type scanner struct {
	plan      *Plan
	catalogue *catalogue
	// spare extends each slice to its capacity. Otherwise it ends at its length.
	spare bool
	// lenient passes over what would be refused, for the catalogue's own scan.
	lenient bool
	// onAsset, unless nil, is shown each place that is left out and may refer to something.
	onAsset func(n *node, at unsafe.Pointer, view int32, offset uintptr)

	views []view
	links []link
	index []int32 // a hash table of views, counted from 1
	shift uint8
	// work is the bytes scanned, and memory those of the blocks, boxes and maps, once they are merged.
	work, memory uintptr
	// mostWork ends a scan early, if the memory is known to be small.
	mostWork uintptr

	tallies []tally // by class
	seen    []*node // one of each class with a view
	order   []extent
	maps    mapReader
	carried carried
	recent  [64]recentDynamic
	// metAssets is set for good by a place that is left out and may refer to something.
	metAssets bool
}

// recentDynamic is an entry of a cache of the types that interfaces hold.
type recentDynamic struct {
	word    unsafe.Pointer
	iface   *node
	dynamic *dynamic
}

// start forgets the last scan.
func (s *scanner) start(spare bool) {
	if s.index == nil {
		s.tallies = make([]tally, s.plan.classes)
		s.carried.byClass = make([]extent, s.plan.classes)
		s.resize(64)
	}
	clear(s.index)
	for _, n := range s.seen {
		s.tallies[n.class] = tally{}
	}
	s.spare, s.views, s.links, s.seen, s.work = spare, s.views[:0], s.links[:0], s.seen[:0], 0
	s.maps.reset()
	s.carried.clear()
}

// scan finds the views of the value at root, whose own is the first. It carries the arenas
// of a pool, unless that is nil.
func (s *scanner) scan(root unsafe.Pointer, spare bool, carry *pool) {
	s.start(spare)
	s.addRoot(s.plan.root, root)
	if carry != nil {
		s.carry(carry)
	}
	s.run()
}

func (s *scanner) addRoot(n *node, at unsafe.Pointer) {
	unit, count := n.rootUnit()
	s.add(s.find(at, unit, count), at, unit, count, owned, true)
}

func (s *scanner) run() {
	for i := int32(0); int(i) < len(s.views); i++ {
		v := &s.views[i]
		switch at, n := v.at, v.node; {
		case v.role == table:
			s.readMap(i)
		case v.role != shared && len(n.slots) > 0:
			size := n.size * uintptr(v.fresh)
			s.work += size
			if s.work > cmp.Or(s.mostWork, workFor(s.plan.maxMemory())) && !s.lenient {
				s.fail(i, overlapProblem)
			}
			for offset := uintptr(0); offset < size; offset += n.size {
				s.scanSlots(i, at, offset, n)
			}
		}
	}
}

// scanSlots looks at one value, which lies at an offset in a view.
func (s *scanner) scanSlots(from int32, base unsafe.Pointer, start uintptr, n *node) {
	for i := range n.slots {
		slot := &n.slots[i]
		offset := start + slot.offset
		at := unsafe.Add(base, offset)
		if slot.pointee >= 0 {
			if target := *(*unsafe.Pointer)(at); target != nil && !s.linkCarried(from, offset, target, slot.pointee) {
				s.follow(from, offset, target, slot.target, slot.units, owned, slot.single)
			}
			continue
		}
		switch slot.kind {
		case reflect.Slice:
			header := (*sliceHeader)(at)
			s.follow(from, offset, header.data, slot.target, s.extent(header)*slot.units, owned, false)
		case reflect.Map:
			if target := *(*unsafe.Pointer)(at); target != nil {
				s.follow(from, offset, target, slot.node, 1, table, false)
			}
		case reflect.Interface:
			if (*interfaceHeader)(at).word != nil {
				s.scanInterface(from, base, offset, slot.node)
			}
		case omitted:
			s.metAssets = true
			if s.onAsset != nil {
				s.onAsset(slot.node, at, from, offset)
			}
		default:
			s.checkForeign(from, offset, at, slot.node)
		}
	}
}

func (s *scanner) extent(slice *sliceHeader) int {
	// What lies past the length of shared data is not in the catalogue.
	if s.spare && slice.cap > slice.len && s.catalogue.find(slice.data) < 0 {
		return slice.cap
	}
	return slice.len
}

func (s *scanner) scanInterface(from int32, base unsafe.Pointer, offset uintptr, iface *node) {
	at := unsafe.Add(base, offset)
	header := (*interfaceHeader)(at)
	switch d := s.dynamicOf(iface, header.word); {
	case d == nil && s.lenient:
	case d == nil:
		s.failAt(from, offset, unknownType(iface.value(at).Elem().Type()))
	case d.kind == reflect.Pointer && len(d.slots) == 1 && s.linkCarried(from, offset+wordSize, header.data, d.slots[0].pointee):
	case d.direct:
		s.scanSlots(from, base, offset+wordSize, d.node)
	case len(d.slots) > 0: // any other box can be shared between copies
		s.follow(from, offset+wordSize, header.data, d.node, 1, boxed, false)
	}
}

// dynamicOf returns the type that an interface holds, by its first word, or nil if that is unknown.
func (s *scanner) dynamicOf(iface *node, word unsafe.Pointer) *dynamic {
	recent := &s.recent[uintptr(word)/32%uintptr(len(s.recent))]
	if recent.word != word || recent.iface != iface {
		*recent = recentDynamic{word, iface, iface.dynamics[word]}
	}
	return recent.dynamic
}

// checkForeign refuses a function that is not shared, and anything in a refused place.
func (s *scanner) checkForeign(from int32, offset uintptr, at unsafe.Pointer, n *node) {
	switch {
	case s.lenient:
	case n.kind == refused && (n.isFloat() || n.size == 0 || !n.value(at).IsZero()):
		s.failAt(from, offset, n.problem)
	case n.kind == reflect.Func && *wordAt(at, 0) != nil && s.catalogue.funcNumber(n, *wordAt(at, 0)) == 0:
		s.failAt(from, offset, funcProblem)
	}
}

func (n *node) isFloat() bool {
	return n.typ.Kind() >= reflect.Float32 && n.typ.Kind() <= reflect.Complex128
}

// follow notes a reference to some units, and makes a view of them unless it has one.
func (s *scanner) follow(from int32, offset uintptr, at unsafe.Pointer, n *node, count int, role role, single bool) {
	if count == 0 || n.size == 0 {
		return
	}
	if arena := search(s.carried.sorted, uintptr(at)); arena >= 0 {
		s.links = append(s.links, link{from, int32(offset), arena})
		return
	}
	place := s.find(at, n, count)
	to := *place - 1
	if to < 0 || int(s.views[to].count) < count {
		if large := uint64(count)*uint64(n.size) > uint64(s.plan.maxMemory()) || len(s.views) >= maxObjects; large && !s.lenient && s.catalogue.find(at) < 0 {
			s.failAt(from, offset, s.tooLarge())
		}
		to = s.add(place, at, n, count, role, single)
	}
	s.links = append(s.links, link{from, int32(offset), to})
}

// find returns the place in the index for a view. Views are told apart by their last unit,
// so that slices which share their tail, as the rows of a grid do, are scanned once.
func (s *scanner) find(at unsafe.Pointer, n *node, count int) *int32 {
	last := uintptr(at) + uintptr(count-1)*n.size
	for i := int(uint64(last) * golden >> (s.shift % 64)); ; i = (i + 1) & (len(s.index) - 1) {
		place := &s.index[i]
		if *place == 0 {
			return place
		}
		if v := &s.views[*place-1]; uintptr(v.at)+uintptr(v.count-1)*n.size == last && (v.node == n || v.node.class == n.class) {
			return place
		}
	}
}

// add makes a view, at the place in the index that find has given.
func (s *scanner) add(place *int32, at unsafe.Pointer, n *node, count int, role role, single bool) int32 {
	i := int32(len(s.views))
	s.views = append(s.views, view{})
	v := &s.views[i]
	v.at, v.node, v.count, v.fresh, v.block, v.role = at, n, int32(count), int32(count), i, role
	if *place != 0 && s.views[*place-1].role != shared {
		v.fresh -= s.views[*place-1].count
	}
	*place = i + 1
	if entry := s.catalogue.find(at); entry >= 0 && role != boxed {
		v.role, v.block = shared, int32(entry)
	} else if role == owned {
		s.count(n, count, single)
	}
	if 4*len(s.views) >= len(s.index) {
		s.resize(2 * len(s.index))
	}
	return i
}

func (s *scanner) resize(size int) {
	s.index, s.shift = make([]int32, size), uint8(64-bits.TrailingZeros(uint(size)))
	for i, v := range s.views {
		if v.role != entries {
			*s.find(v.at, v.node, int(v.count)) = int32(i + 1)
		}
	}
}

// readMap gives a map's keys a view, and its values the next.
func (s *scanner) readMap(i int32) {
	n := s.views[i].node
	keys, values, count := s.maps.read(n, s.views[i].at)
	first := int32(len(s.views))
	s.views[i].block = first
	s.views = append(s.views,
		view{at: keys, node: n.key, count: count, fresh: count, block: i, role: entries},
		view{at: values, node: n.elem, count: count, fresh: count, block: i, role: entries})
}
