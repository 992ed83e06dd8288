package plan

import (
	"encoding/binary"
	"fmt"
	"reflect"
)

// reader takes a packed value apart, for unpacking and for comparing. The bytes may be
// hostile. It panics with a refusal at the first that is wrong.
//
// Invariant: the blocks announced so far can all fit in the data, so what is allocated for
// them is in proportion to it.
type reader struct {
	schema *Schema
	exact  bool
	rest   []byte
	room   int // the bytes that announced blocks have not claimed

	blocks []block
	next   int   // the first block that is not yet read or put off
	later  []int // maps whose keys hold references
	names  []string
}

// reference is a pointer, a slice or a map as it is packed.
type reference struct {
	tag      int // refEarlier without the number
	number   int // of its block, in the catalogue if it is shared
	position int64
	len, cap int // 1 for a pointer
}

func (r *reader) refuse(format string, args ...any) {
	panic(refusal{fmt.Errorf("a packed %s is not valid: %s", r.schema.name, fmt.Sprintf(format, args...))})
}

func (r *reader) bytes(n int) (b []byte) {
	if n > len(r.rest) {
		r.refuse("it is cut short")
	}
	b, r.rest = r.rest[:n], r.rest[n:]
	return b
}

func (r *reader) wide() int64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > 1<<60 {
		r.refuse("it is cut short, or a number is too long")
	}
	r.rest = r.rest[size:]
	return int64(n)
}

func (r *reader) number() int {
	n := r.wide()
	if n > 1<<30 {
		r.refuse("it has a count of %d", n)
	}
	return int(n)
}

// name reads the name of a type, or "" for none.
func (r *reader) name() string {
	switch i := r.number(); {
	case i == 0:
		return ""
	case i <= len(r.names):
		return r.names[i-1]
	case i > len(r.names)+1:
		r.refuse("it skips a type's name")
	}
	name := string(r.bytes(r.number()))
	if r.schema.types[name] == nil {
		r.refuse("it holds a %.80q, a type that this build does not know", name)
	}
	r.names = append(r.names, name)
	return name
}

// announce adds a block that is still to be read.
func (r *reader) announce(n *node, count int64, table bool) {
	width := n.width
	if table {
		width = n.key.width + n.elem.width
	}
	// Keys that take no bytes are all the same key.
	if count > 1<<30 || count*int64(width) > int64(r.room) || len(r.blocks) == maxObjects || table && n.key.width == 0 && count > 1 {
		r.refuse("it has more objects than bytes to fill them")
	}
	r.room -= int(count) * width
	r.blocks = append(r.blocks, block{node: n, count: int(count), table: table})
}

// nextBlock returns the number of the block whose bytes come next, if any is left.
func (r *reader) nextBlock() (number int, ok bool) {
	for ; r.next < len(r.blocks); r.next++ {
		if b := r.blocks[r.next]; !b.table || !b.node.key.pointing {
			r.next++
			return r.next - 1, true
		}
		r.later = append(r.later, r.next)
	}
	if len(r.later) == 0 {
		return 0, false
	}
	number, r.later = r.later[0], r.later[1:]
	return number, true
}

// reference reads a pointer, slice or map, and announces its block if that is new.
func (r *reader) reference(n *node) reference {
	ref := reference{tag: r.number(), number: len(r.blocks), len: 1, cap: 1}
	if ref.tag == refNil {
		return ref
	}
	if n.kind == reflect.Slice {
		ref.len = r.number()
		ref.cap = ref.len
		if r.exact {
			ref.cap += min(r.number(), 1<<30-ref.len)
		}
	}
	unit, units := n.elem.unit()
	switch {
	case n.kind == reflect.Map && ref.tag == refWhole:
		r.announce(n, int64(r.number()), true)
	case n.kind == reflect.Map && ref.tag < refShared:
		r.refuse("a map has tag %d", ref.tag)
	case ref.tag == refWhole:
		r.announce(unit, int64(ref.cap)*int64(units), false)
	case ref.tag == refPart:
		if name := r.name(); name != "" {
			unit = r.schema.types[name]
		}
		r.announce(unit, int64(r.number()), false)
	case ref.tag == refShared:
		ref.number = r.number()
	case ref.tag >= refEarlier+len(r.blocks):
		r.refuse("it refers to an object that it does not have")
	case ref.tag >= refEarlier:
		ref.tag, ref.number = refEarlier, ref.tag-refEarlier
	}
	if ref.tag >= refPart {
		ref.position = r.wide()
	}
	return ref
}

// dynamicName reads what an interface holds, given how many it is within.
func (r *reader) dynamicName(depth int) string {
	name := r.name()
	if name != "" && depth == maxNesting {
		r.refuse("it has interfaces within interfaces over %d deep", maxNesting)
	}
	return name
}
