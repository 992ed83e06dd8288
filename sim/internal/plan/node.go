package plan

import (
	"errors"
	"fmt"
	"reflect"
)

// Limits on a value and its type.
const (
	MaxSize     = 16 << 20 // bytes, packed
	maxObjects  = 2 << 20
	maxTypeSize = 256 << 20 // bytes of memory
	maxName     = 256       // bytes of the name of a field or a type
	maxNesting  = 64        // of arrays and structs in a type, and of interfaces in a value
)

// exactSlack is how much longer than the limit the exact form may be. A value's spare capacity
// is held to the limit at each copy, but only by an estimate.
const exactSlack = 4 << 20

// MaxExactSize is the most bytes of a value's exact form.
const MaxExactSize = MaxSize + exactSlack

// Two kinds of node that Go's types lack.
const (
	omitted = reflect.UnsafePointer + 1 + iota // not state
	refused                                    // state that cannot be copied or sent
)

// node is a type. Its kind is never Int or Uint, which are packed as 64 bits, nor complex,
// which is packed as an array of two floats.
type node struct {
	kind   reflect.Kind
	name   string // unique in its plan; empty if the schema spells the type out
	fields []field
	key    *node // of a map
	elem   *node // of an array, pointer, slice or map
	count  int   // of an array

	// These are set by measure.
	width    int   // the fewest bytes that it packs to
	fixed    bool  // it always packs to that many
	leaves   int64 // the positions in it, which count the same on every processor
	pointing bool  // it holds a reference by value
	depth    int   // how deep its arrays and structs go, from 1

	*memory // nil in a parsed schema
}

type field struct {
	name   string
	offset uintptr
	*node
}

var numberWidths = map[reflect.Kind]int{
	reflect.Bool: 1, reflect.Int8: 1, reflect.Int16: 2, reflect.Int32: 4, reflect.Int64: 8,
	reflect.Uint8: 1, reflect.Uint16: 2, reflect.Uint32: 4, reflect.Uint64: 8, reflect.Float32: 4, reflect.Float64: 8,
}

var errTooDeep = fmt.Errorf("has arrays and structs over %d deep", maxNesting)

// measure works out a node's sizes from those of the nodes that it holds by value. A
// schema from a file may have a struct that holds itself, which shows as too deep.
func (n *node) measure(level int) error {
	switch {
	case n.depth > 0:
		return nil
	case level > maxNesting:
		return errTooDeep
	}
	width, leaves, depth := int64(0), int64(0), 0
	n.fixed = true
	add := func(part *node, times int) error {
		if err := part.measure(level + 1); err != nil {
			return err
		}
		width, leaves = width+int64(part.width)*int64(times), leaves+part.leaves*int64(times)
		n.fixed, n.pointing, depth = n.fixed && part.fixed, n.pointing || part.pointing, max(depth, part.depth)
		if width > 1<<30 || leaves > 1<<30 {
			return errors.New("is too large")
		}
		return nil
	}
	var err error
	switch n.kind {
	case reflect.Struct:
		for i := 0; i < len(n.fields) && err == nil; i++ {
			err = add(n.fields[i].node, 1)
		}
	case reflect.Array:
		err = add(n.elem, n.count)
	case omitted, refused:
		n.fixed = false
	default:
		width, n.fixed = int64(max(numberWidths[n.kind], 1)), numberWidths[n.kind] > 0
		n.pointing = !n.fixed && n.kind != reflect.String
	}
	if depth > maxNesting {
		return errTooDeep
	}
	if err == nil {
		n.width, n.leaves, n.depth = int(width), max(leaves, 1), depth+1
	}
	return err
}

// unit takes the arrays off a type. Memory is dealt with as a count of units, because a
// slice, an array and a pointer to an element can all show the same memory.
func (n *node) unit() (unit *node, count int) {
	count = 1
	for ; n.kind == reflect.Array && (n.memory == nil || !n.short); n = n.elem {
		count *= n.count
	}
	return n, count
}

// rootUnit is unit for a whole value. Nothing can point into one that holds no references.
func (n *node) rootUnit() (unit *node, count int) {
	unit, count = n.unit()
	if n.fixed || count == 0 {
		return n, 1
	}
	return unit, count
}

// parts calls visit with each node that n leads to, and the step of a path that goes there.
func (n *node) parts(visit func(step string, part *node)) {
	for _, f := range n.fields {
		visit("."+f.name, f.node)
	}
	if n.key != nil {
		visit("[key]", n.key)
	}
	switch {
	case n.kind == reflect.Pointer:
		visit("", n.elem)
	case n.elem != nil:
		visit("[0]", n.elem)
	}
}

// reachable returns the nodes that some roots lead to without an interface, nearest first.
func reachable(roots ...*node) []*node {
	var found []*node
	seen := map[*node]bool{}
	add := func(_ string, n *node) {
		if !seen[n] {
			seen[n], found = true, append(found, n)
		}
	}
	for _, root := range roots {
		add("", root)
	}
	for i := 0; i < len(found); i++ {
		found[i].parts(add)
	}
	return found
}
