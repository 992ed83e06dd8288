package plan

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"
)

// packer writes what a scanner has found. The bytes depend on the shape of the data alone,
// never on addresses or on the order of a map.
type packer struct {
	*scanner
	// exact adds what another machine needs to go on from the value, but two equal values may
	// differ in: each slice's capacity, and a number for each place that is left out.
	exact bool
	// name, unless nil, is shown each place that is left out, and returns its number.
	name func(*node, unsafe.Pointer) int
	// listing, unless nil, is a catalogue that is being made. Only the order counts then.
	listing *catalogue

	out     []byte
	limit   int     // of len(out)
	numbers []int32 // by view, from 1
	queue   []int32 // the views of the blocks, by number
	later   []int32 // maps whose keys hold references
	names   map[string]int
	current int32 // the view being written, for errors
	sorter  keySorter
}

// pack appends the blocks that the first views lead to.
func (k *packer) pack(dst []byte, roots int) []byte {
	k.out, k.limit, k.queue = dst, len(dst)+k.plan.options.Limit, k.queue[:0]
	if k.exact {
		k.limit += exactSlack
	}
	k.numbers = append(k.numbers[:0], make([]int32, len(k.views))...)
	clear(k.names)
	// One root after the other, so that more shared data leaves the numbers of the rest alone.
	for _, root := range k.views[:roots] {
		if k.numbers[root.block] == 0 {
			k.enqueue(root.block)
			k.drain(len(k.queue) - 1)
		}
	}
	dst, k.out = k.out, nil
	return dst
}

// drain writes the blocks from one number on, and all that they lead to.
func (k *packer) drain(next int) {
	k.later = k.later[:0]
	for nextLater := 0; next < len(k.queue) || nextLater < len(k.later); {
		if next == len(k.queue) {
			// By now the things that such keys point to mostly have numbers to sort by.
			k.writeMap(k.later[nextLater])
			nextLater++
			continue
		}
		switch i := k.queue[next]; {
		case k.views[i].role != table:
			k.current = i
			k.writeUnits(k.views[i].node, k.views[i].at, int(k.views[i].count))
		case k.views[i].node.key.pointing:
			k.later = append(k.later, i)
		default:
			k.writeMap(i)
		}
		next++
	}
}

func (k *packer) enqueue(view int32) {
	k.queue = append(k.queue, view)
	k.numbers[view] = int32(len(k.queue))
}

func (k *packer) number(n int) { k.out = binary.AppendUvarint(k.out, uint64(n)) }

func (k *packer) writeUnits(n *node, at unsafe.Pointer, count int) {
	first := &n.steps[0]
	switch {
	case k.listing != nil && n.fixed:
	case first.node == nil && first.whole(n.size) && !first.hasFloats():
		k.out = append(k.out, bytesAt(at, n.size*uintptr(count))...)
		k.checkSize()
	default:
		for i := range count {
			k.write(n, n.element(at, i), 0)
		}
	}
}

func (k *packer) checkSize() {
	if k.listing != nil {
		k.out = k.out[:0]
	} else if len(k.out) > k.limit {
		k.fail(k.current, k.tooLong())
	}
}

// write appends one value, which is within so many interfaces.
func (k *packer) write(n *node, base unsafe.Pointer, depth int) {
	for i := range n.steps {
		step := &n.steps[i]
		k.out = step.append(k.out, base)
		if step.node == nil {
			break
		}
		switch at := unsafe.Add(base, step.offset); step.kind {
		case reflect.Pointer:
			k.writeReference(*wordAt(at, 0), step.target, step.units, nil)
		case reflect.Slice:
			k.writeReference(*wordAt(at, 0), step.target, step.units, (*sliceHeader)(at))
		case reflect.Map:
			k.writeMapReference(*wordAt(at, 0), step.node)
		case reflect.Interface:
			k.writeInterface((*interfaceHeader)(at), step.node, depth)
		case reflect.Func:
			k.writeFunc(*wordAt(at, 0), step.node)
		case omitted:
			k.writeOmitted(at, step.node)
		default:
			k.out = appendScalar(k.out, step.node, at)
			k.checkSize()
		}
	}
	k.checkSize()
}

// appendScalar appends a string, or an int that is narrower here than its packed form.
func appendScalar(out []byte, n *node, at unsafe.Pointer) []byte {
	switch n.kind {
	case reflect.String:
		return append(binary.AppendUvarint(out, uint64(len(*(*string)(at)))), *(*string)(at)...)
	case reflect.Int64:
		return binary.LittleEndian.AppendUint64(out, uint64(*(*int)(at)))
	case reflect.Uint64:
		return binary.LittleEndian.AppendUint64(out, uint64(*(*uint)(at)))
	}
	return out
}

func (k *packer) writeInterface(header *interfaceHeader, iface *node, depth int) {
	d := k.dynamicOf(iface, header.word)
	if d == nil {
		k.number(0)
		return
	}
	if depth == maxNesting {
		k.fail(k.current, fmt.Sprintf("has interfaces within interfaces over %d deep: put a pointer in the interface", maxNesting))
	}
	if !d.direct && k.listing == nil {
		// Another machine makes a box for each interface, even where this one has shared them.
		k.memory += d.size
		if k.memory > k.plan.maxMemory() {
			k.fail(k.current, k.tooLarge())
		}
	}
	k.writeName(d.name)
	k.write(d.node, d.valueIn(header), depth+1)
}

// writeName spells a type's name the first time, and numbers it from 1.
func (k *packer) writeName(name string) {
	if number, known := k.names[name]; known {
		k.number(number)
		return
	}
	if k.names == nil {
		k.names = map[string]int{}
	}
	k.names[name] = len(k.names) + 1
	k.number(len(k.names))
	k.number(len(name))
	k.out = append(k.out, name...)
}

func (k *packer) writeFunc(word unsafe.Pointer, n *node) {
	if c := k.listing; c != nil && word != nil && c.funcNumber(n, word) == 0 {
		c.funcs = append(c.funcs, sharedFunc{n.class, word})
	}
	k.number(k.catalogue.funcNumber(n, word))
}

func (k *packer) writeOmitted(at unsafe.Pointer, n *node) {
	var number int
	if k.name != nil {
		number = k.name(n, at)
	}
	if !k.exact {
		return
	}
	k.number(number)
	if n.typ.Kind() == reflect.Slice && number != assetZero {
		k.number((*sliceHeader)(at).len)
	} else {
		k.number(0)
	}
}
