package plan

import (
	"encoding/binary"
	"unsafe"
)

// A packed value is its blocks, in the order in which they are first referred to, starting
// with the root. A pointer, slice or map in them begins with one of these tags. After it a
// slice has its length and, in the exact form, its spare capacity.
const (
	refNil     = iota
	refEmpty   // not nil, but it shows no memory
	refWhole   // a new block, which is just what the reference shows; a map's has its length
	refPart    // a new block: the name of its type or 0 for the reference's, its units, a position
	refShared  // a block of the catalogue: its number, and a position
	refEarlier // plus the number of an earlier block: a position
)

// block is some units in a row that nothing else overlaps, or a map.
type block struct {
	at    unsafe.Pointer
	node  *node
	count int
	table bool
}

// target is where a reference leads.
type target struct {
	tag      int   // refPart for any new block, and refEarlier without the number
	number   int   // of a block that is not new
	view     int32 // of a block that is not shared
	position int64
}

// locate finds where a reference to some units, or to a map, leads.
func (k *packer) locate(at unsafe.Pointer, unit *node, count int) (t target) {
	i := *k.find(at, unit, count) - 1
	if i < 0 {
		k.fail(k.current, "is also reached as another type, which leaves out other fields: use one type")
	}
	var b block
	switch v := &k.views[i]; v.role {
	case shared:
		t.tag, t.number, b = refShared, int(v.block), k.catalogue.blocks[v.block]
	case table:
		t.view, b = i, block{at: at, node: unit, count: 1}
	default:
		whole := &k.views[v.block]
		t.view, b = v.block, block{at: whole.at, node: whole.node, count: int(whole.count)}
	}
	if t.tag != refShared {
		t.tag, t.number = refEarlier, int(k.numbers[t.view]-1)
	}
	if t.number < 0 {
		t.tag = refPart
	}
	offset, fits := uintptr(at)-uintptr(b.at), true
	if offset > 0 || b.node != unit {
		t.position, fits = b.node.position(offset, unit, count)
	}
	if !fits || offset+uintptr(count)*unit.size > uintptr(b.count)*b.node.size {
		k.fail(i, "reaches beyond the shared data that it starts in: shared data must not change, so give the state a copy")
	}
	return t
}

// writeReference writes a pointer or, given its header, a slice.
func (k *packer) writeReference(at unsafe.Pointer, unit *node, units int, slice *sliceHeader) {
	if at == nil {
		k.number(refNil)
		return
	}
	t, extent := target{tag: refEmpty}, 1
	if slice != nil {
		extent = k.extent(slice)
	}
	if extent*units > 0 && unit.size > 0 {
		t = k.locate(at, unit, extent*units)
	}
	b := &k.views[t.view]
	if t.tag == refPart && b.node.class == unit.class && int(b.count) == extent*units {
		t.tag = refWhole
	}
	k.writeTag(t)
	if slice != nil {
		k.number(slice.len)
	}
	if slice != nil && k.exact {
		k.number(extent - slice.len)
	}
	if t.tag == refPart {
		if b.node.class == unit.class {
			k.number(0)
		} else {
			k.writeName(b.node.name)
		}
		k.number(int(b.count))
	}
	k.writePlace(t)
}

func (k *packer) writeMapReference(word unsafe.Pointer, n *node) {
	if word == nil {
		k.number(refNil)
		return
	}
	t := k.locate(word, n, 1)
	if t.tag != refPart {
		k.writeTag(t)
		k.writePlace(t)
		return
	}
	t.tag = refWhole
	k.writeTag(t)
	k.number(int(k.views[k.views[t.view].block].count))
}

func (k *packer) writeTag(t target) {
	switch t.tag {
	case refEarlier:
		t.tag += t.number
	case refWhole, refPart:
		k.enqueue(t.view)
	}
	k.number(t.tag)
}

func (k *packer) writePlace(t target) {
	if t.tag == refShared {
		k.number(t.number)
	}
	if t.tag >= refPart {
		k.out = binary.AppendUvarint(k.out, uint64(t.position))
	}
}
