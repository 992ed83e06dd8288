package plan

import (
	"reflect"
	"slices"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// golden is 2⁶⁴ over the golden ratio. Multiplying by it spreads a number's bits into the high ones.
const golden = 0x9e3779b97f4a7c15

// memory is how a node lies in this process.
type memory struct {
	typ  reflect.Type
	size uintptr
	// class is shared by the types whose pointers convert to each other, and so may show
	// the same memory.
	class int
	// short is set on an array of which an earlier build's schema has only a part.
	short bool

	problem string    // why a node is refused, to follow its path
	asset   bool      // an omitted node is so by its type, as an image is
	lengths []uintptr // the offsets of those of the slices and strings within an omitted node
	// standard is the first node of its class that packs alike. Memory that is seen as two
	// such types must have one name, whichever is met first.
	standard *node

	// These are set by flatten, on the nodes that are dealt with whole.
	steps  []step
	slots  []slot    // what a scan must look at
	words  []uintptr // the offsets of all its pointers
	inner  []int     // the classes that it holds by value
	arrays []int     // those of them that are the elements of an array
	slice  reflect.Type

	dynamics map[unsafe.Pointer]*dynamic // of an interface, by its first word
	byName   map[string]*dynamic
}

// step is some numbers, and then one part that needs more than copying, unless it is the last.
type step struct {
	segment
	slot
}

// slot is a part of a type that is not a number of the same size everywhere.
type slot struct {
	*node
	offset uintptr
	// A pointer or a slice refers to so many units for each of its elements.
	target *node
	units  int
	single bool // it is a pointer to just one, so it can lead to a field
	// pointee is the target's class if the slot is a pointer, and otherwise -1. It spares a scan three loads.
	pointee int
}

// flatten lists the parts of a node in the order that they are packed.
func (n *node) flatten() {
	if n.steps != nil {
		return
	}
	n.steps = []step{{}}
	n.place(n, 0)
	if last := len(n.steps) - 1; last > 0 && n.steps[last].segment.width == 0 {
		n.steps = n.steps[:last]
	}
	n.words, n.slice = pointerWords(n.typ), reflect.SliceOf(n.typ)
	n.noteInner(n)
}

func (n *node) place(part *node, offset uintptr) {
	last := &n.steps[len(n.steps)-1]
	switch {
	case part.kind == reflect.Struct:
		for _, f := range part.fields {
			n.place(f.node, offset+f.offset)
		}
	case part.kind == reflect.Array && part.elem.isNumber():
		last.add(part.elem, int(offset), part.count)
	case part.kind == reflect.Array:
		for i := 0; i < part.count && part.elem.size > 0; i++ {
			n.place(part.elem, offset+uintptr(i)*part.elem.size)
		}
	case part.isNumber():
		last.add(part, int(offset), 1)
	default:
		last.slot = slot{node: part, offset: offset, pointee: -1}
		if part.kind == reflect.Pointer || part.kind == reflect.Slice {
			last.target, last.units = part.elem.unit()
			last.target, last.single = last.target.standard, part.kind == reflect.Pointer && part.elem == last.target
		}
		if part.kind == reflect.Pointer {
			last.pointee = last.target.class
		}
		if part.pointing || part.kind == refused || part.tracked() {
			n.slots = append(n.slots, last.slot)
		}
		n.steps = append(n.steps, step{})
	}
}

// isNumber reports whether a node is a number or a bool that lies in memory as it is packed.
func (n *node) isNumber() bool { return numberWidths[n.kind] > 0 && int(n.size) == n.width }

// tracked reports whether a node is left out, but refers to something that it needs again
// in another process.
func (n *node) tracked() bool { return n.kind == omitted && len(n.words) > 0 }

func (n *node) noteInner(outer *node) {
	note := func(list *[]int, part *node) {
		if !slices.Contains(*list, part.class) {
			*list = append(*list, part.class)
		}
	}
	if outer.kind == reflect.Array && !outer.short {
		unit, _ := outer.unit()
		note(&n.arrays, unit)
		note(&n.inner, unit)
		n.noteInner(unit)
	}
	for _, f := range outer.fields {
		note(&n.inner, f.node)
		n.noteInner(f.node)
	}
}

// offsets appends, for each part of a type that is no struct or array, the offsets that of gives.
func offsets(all []uintptr, t reflect.Type, at uintptr, of func(reflect.Kind) []uintptr) []uintptr {
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			all = offsets(all, f.Type, at+f.Offset, of)
		}
	case reflect.Array:
		for _, offset := range offsets(nil, t.Elem(), 0, of) {
			for i := range uintptr(t.Len()) {
				all = append(all, at+i*t.Elem().Size()+offset)
			}
		}
	default:
		for _, offset := range of(t.Kind()) {
			all = append(all, at+offset)
		}
	}
	return all
}

// pointerWords returns the offsets of the words in a type that the collector follows.
func pointerWords(t reflect.Type) []uintptr {
	return offsets(nil, t, 0, func(kind reflect.Kind) []uintptr {
		switch kind {
		case reflect.Interface:
			return []uintptr{0, wordSize}
		case reflect.Pointer, reflect.Slice, reflect.Map, reflect.String, reflect.Func, reflect.Chan, reflect.UnsafePointer:
			return []uintptr{0}
		}
		return nil
	})
}

// lengthWords returns the offsets of the lengths of a type's slices and strings.
func lengthWords(t reflect.Type) []uintptr {
	return offsets(nil, t, 0, func(kind reflect.Kind) []uintptr {
		if kind == reflect.Slice || kind == reflect.String {
			return []uintptr{wordSize}
		}
		return nil
	})
}

// The runtime's forms of a slice and an interface.
type (
	sliceHeader struct {
		data     unsafe.Pointer
		len, cap int
	}
	interfaceHeader struct{ word, data unsafe.Pointer }
)

// nowhere is what an empty slice, or a pointer to a value of no size, points at.
var nowhere struct{}

func bytesAt(at unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(at), size) }

func wordAt(at unsafe.Pointer, offset uintptr) *unsafe.Pointer {
	return (*unsafe.Pointer)(unsafe.Add(at, offset))
}

// value returns the value at an address. It can be set, even if it is an unexported field.
func (n *node) value(at unsafe.Pointer) reflect.Value { return reflect.NewAt(n.typ, at).Elem() }

// allocate returns zeroed memory for so many values.
func (n *node) allocate(count int) unsafe.Pointer {
	if count == 1 {
		return reflect.New(n.typ).UnsafePointer()
	}
	return reflect.MakeSlice(n.slice, count, count).UnsafePointer()
}

// assign copies values as Go's assignment does. The pointers go first, one by one, so that
// the collector's write barrier sees them. The bytes then leave those words as they are.
func (n *node) assign(dst, src unsafe.Pointer, count int) {
	size := n.size * uintptr(count)
	for at := uintptr(0); at < size && len(n.words) > 0; at += n.size {
		for _, word := range n.words {
			*wordAt(dst, at+word) = *wordAt(src, at+word)
		}
	}
	copy(bytesAt(dst, size), bytesAt(src, size))
}
