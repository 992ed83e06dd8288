package plan

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// unpacker builds a value from hostile bytes. Each block is allocated with its own type,
// and a reference is set only once its target is known to be of the reference's type.
type unpacker struct {
	reader
	plan      *Plan
	catalogue *catalogue
	// resolve sets a place that is left out from its number. It is used for the exact form.
	resolve func(n *node, at unsafe.Pointer, number, length int)
	memory  int64 // allocated so far
}

func (u *unpacker) unpack(root unsafe.Pointer, data []byte) {
	if limit := u.plan.options.Limit; len(data) > limit && (!u.exact || len(data) > limit+exactSlack) {
		u.refuse("it has over %d bytes", limit)
	}
	u.rest, u.room = data, len(data)
	unit, count := u.plan.root.rootUnit()
	u.announce(unit, int64(count), false)
	u.blocks[0].at = root
	for i, ok := u.nextBlock(); ok; i, ok = u.nextBlock() {
		if b := u.blocks[i]; b.table {
			u.readMap(b)
		} else {
			u.readUnits(b)
		}
	}
	if len(u.rest) > 0 {
		u.refuse("it goes on for %d bytes past its end", len(u.rest))
	}
}

// charge counts memory before it is allocated. The sender has held both its blocks, with
// their capacity, and its boxes to the limit, though not together.
func (u *unpacker) charge(size uintptr, count int) {
	u.memory += int64(size) * int64(count)
	if u.memory > 2*int64(u.plan.maxMemory()) {
		u.refuse("it would take over %d bytes of memory", u.plan.maxMemory())
	}
}

func (u *unpacker) readUnits(b block) {
	if first := &b.node.steps[0]; first.node == nil && first.whole(b.node.size) && first.bools == nil {
		copy(bytesAt(b.at, b.node.size*uintptr(b.count)), u.bytes(b.node.width*b.count))
		return
	}
	for i := range b.count {
		u.read(b.node, b.node.element(b.at, i), 0)
	}
}

func (u *unpacker) readMap(b block) {
	m := reflect.NewAt(b.node.typ, unsafe.Pointer(&b.at)).Elem()
	key, value := reflect.New(b.node.key.typ), reflect.New(b.node.elem.typ)
	for range b.count {
		u.read(b.node.key, key.UnsafePointer(), 0)
		u.read(b.node.elem, value.UnsafePointer(), 0)
		if b.node.key.pointing && !key.Elem().Comparable() {
			u.refuse("a key of a %v cannot be one", b.node.typ)
		}
		m.SetMapIndex(key.Elem(), value.Elem())
	}
	if m.Len() != b.count {
		u.refuse("a %v has a key twice", b.node.typ)
	}
}

// read sets one value, which is within so many interfaces.
func (u *unpacker) read(n *node, base unsafe.Pointer, depth int) {
	for i := range n.steps {
		step := &n.steps[i]
		numbers := u.bytes(step.segment.width)
		if step.badBool(numbers) >= 0 {
			u.refuse("a bool in a %v is neither 0 nor 1", n.typ)
		}
		step.unpack(base, numbers)
		if step.node == nil {
			break
		}
		switch at := unsafe.Add(base, step.offset); step.kind {
		case reflect.Pointer, reflect.Slice:
			u.readReference(&step.slot, at)
		case reflect.Map:
			*wordAt(at, 0) = u.readMapReference(step.node)
		case reflect.Interface:
			u.readInterface((*interfaceHeader)(at), step.node, depth)
		case reflect.Func:
			*wordAt(at, 0) = u.readFunc(step.node)
		case reflect.String:
			*(*string)(at) = string(u.bytes(u.number()))
		case omitted:
			if u.exact {
				u.resolve(step.node, at, u.number(), u.number())
			}
		case refused:
		default:
			u.readInt(step.node, at)
		}
	}
}

// readInt sets an int or a uint on a 32-bit processor.
func (u *unpacker) readInt(n *node, at unsafe.Pointer) {
	bits := binary.LittleEndian.Uint64(u.bytes(8))
	if n.kind == reflect.Int64 && int64(int(bits)) != int64(bits) || n.kind == reflect.Uint64 && uint64(uint(bits)) != bits {
		u.refuse("a %v needs more than this processor's 32 bits", n.typ)
	}
	*(*uint)(at) = uint(bits)
}

// blockOf returns the block that a reference leads to, allocated if it is new.
func (u *unpacker) blockOf(ref reference) block {
	if ref.tag == refShared {
		if u.catalogue == nil || ref.number >= len(u.catalogue.blocks) {
			u.refuse("it refers to shared data that this machine does not have")
		}
		return u.catalogue.blocks[ref.number]
	}
	switch b := &u.blocks[ref.number]; {
	case ref.tag == refEarlier:
	case b.table:
		u.charge(mapEntrySize(b.node), max(b.count, minMapEntries))
		b.at = reflect.MakeMapWithSize(b.node.typ, b.count).UnsafePointer()
	case b.node.memory == nil || b.node.steps == nil || b.node.size == 0 || b.count == 0:
		u.refuse("it has an object that is empty, or of a type that stands only in others")
	default:
		u.charge(b.node.size, b.count)
		b.at = b.node.allocate(b.count)
	}
	return u.blocks[ref.number]
}

func (u *unpacker) readReference(s *slot, at unsafe.Pointer) {
	ref := u.reference(s.node)
	var to unsafe.Pointer
	switch count := int64(ref.cap) * int64(s.units); {
	case ref.tag == refNil:
		ref.len, ref.cap = 0, 0
	case (ref.tag == refEmpty) != (count == 0 || s.target.size == 0) || count > 1<<30:
		u.refuse("a %v shows nothing, or too much", s.typ)
	case ref.tag == refEmpty:
		to = unsafe.Pointer(&nowhere)
	default:
		b := u.blockOf(ref)
		offset, fits := b.node.offset(b.count, ref.position, s.target, int(count))
		if b.table || !fits {
			u.refuse("a %v leads to something else", s.typ)
		}
		to = unsafe.Add(b.at, offset)
	}
	if s.kind == reflect.Slice {
		*(*sliceHeader)(at) = sliceHeader{to, ref.len, ref.cap}
	} else {
		*wordAt(at, 0) = to
	}
}

func (u *unpacker) readMapReference(n *node) unsafe.Pointer {
	ref := u.reference(n)
	if ref.tag == refNil {
		return nil
	}
	b := u.blockOf(ref)
	if !b.table || b.node.class != n.class || ref.position != 0 {
		u.refuse("a %v leads to something else", n.typ)
	}
	return b.at
}

func (u *unpacker) readInterface(into *interfaceHeader, iface *node, depth int) {
	name := u.dynamicName(depth)
	if name == "" {
		*into = interfaceHeader{}
		return
	}
	d := iface.byName[name]
	if d == nil {
		u.refuse("a %v holds a %s", iface.typ, name)
	}
	*into = interfaceHeader{word: d.word}
	if !d.direct {
		u.charge(d.size, 1)
		into.data = d.allocate(1)
	}
	u.read(d.node, d.valueIn(into), depth+1)
}

func (u *unpacker) readFunc(n *node) unsafe.Pointer {
	number := u.number()
	if number == 0 {
		return nil
	}
	if u.catalogue == nil || number > len(u.catalogue.funcs) || u.catalogue.funcs[number-1].class != n.class {
		u.refuse("a %v is none of this machine's shared functions", n.typ)
	}
	return u.catalogue.funcs[number-1].word
}
