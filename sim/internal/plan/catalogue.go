package plan

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// catalogue numbers the blocks of the data that never changes. A reference into one is
// copied as it is, and packed as that number. Every machine has the same data, and so
// arrives at the same numbers. It is immutable, and nil if nothing is shared.
type catalogue struct {
	blocks []block // by number
	sorted []extent
	funcs  []sharedFunc
	assets []asset // what the data has in the places that are left out
}

type sharedFunc struct {
	class int
	word  unsafe.Pointer
}

// newCatalogue numbers what some values refer to, by packing them.
func newCatalogue(p *Plan, values []any) *catalogue {
	if len(values) == 0 {
		return nil
	}
	c := new(catalogue)
	s := &scanner{plan: p, lenient: true}
	s.start(false)
	for i, value := range values {
		holder := reflect.New(p.shared[i].typ)
		holder.Elem().Set(reflect.ValueOf(value))
		s.addRoot(p.shared[i], holder.UnsafePointer())
	}
	s.run()
	s.merge()
	k := packer{scanner: s, listing: c, name: func(n *node, at unsafe.Pointer) int {
		c.assets = append(c.assets, newAsset(n, at))
		return 0
	}}
	k.pack(nil, len(values))
	for number, i := range k.queue {
		v := s.views[i]
		c.blocks = append(c.blocks, block{v.at, v.node, int(v.count), v.role == table})
		c.sorted = append(c.sorted, extent{uintptr(v.at), uintptr(v.at) + uintptr(v.count)*v.node.size, int32(number)})
	}
	slices.SortFunc(c.sorted, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	return c
}

// find returns the number of the block that an address is in, or -1.
func (c *catalogue) find(at unsafe.Pointer) int {
	if c == nil {
		return -1
	}
	return int(search(c.sorted, uintptr(at)))
}

// funcNumber returns a shared function's number, from 1, or else 0.
func (c *catalogue) funcNumber(n *node, word unsafe.Pointer) int {
	if c == nil {
		return 0
	}
	return slices.Index(c.funcs, sharedFunc{n.class, word}) + 1
}
