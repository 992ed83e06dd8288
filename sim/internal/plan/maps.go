package plan

import (
	"reflect"
	"unsafe"
)

// mapReader reads maps into arrays, where their entries can be dealt with as any other memory.
// Only reflection can reach into a map of a type that is not known at compile time.
type mapReader struct {
	scratch map[*node]*mapScratch
	iter    reflect.MapIter
	word    unsafe.Pointer // a map to hand to reflection, without allocating a variable
}

type mapScratch struct{ keys, values arena }

func (r *mapReader) reset() {
	for _, s := range r.scratch {
		s.keys.used, s.values.used = 0, 0
	}
}

// open returns a map by its one word. The result is valid until the next call.
func (r *mapReader) open(n *node, word unsafe.Pointer) reflect.Value {
	r.word = word
	return n.value(unsafe.Pointer(&r.word))
}

// read returns a map's keys and values, in no set order. They are valid until reset.
func (r *mapReader) read(n *node, word unsafe.Pointer) (keys, values unsafe.Pointer, count int32) {
	if r.scratch[n] == nil {
		if r.scratch == nil {
			r.scratch = map[*node]*mapScratch{}
		}
		r.scratch[n] = new(mapScratch)
	}
	m, scratch := r.open(n, word), r.scratch[n]
	keys, values = scratch.keys.take(n.key, m.Len()), scratch.values.take(n.elem, m.Len())
	r.iter.Reset(m)
	for ; r.iter.Next(); count++ {
		n.key.value(n.key.element(keys, int(count))).SetIterKey(&r.iter)
		n.elem.value(n.elem.element(values, int(count))).SetIterValue(&r.iter)
	}
	return keys, values, count
}

// element returns the address of one of some values in a row.
func (n *node) element(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*n.size)
}

// arena hands out memory of one class, and the same again after used is set to 0.
type arena struct {
	at         unsafe.Pointer
	used, size int // units
}

// take returns memory for so many values, with whatever it held before. What was taken
// earlier stays where it is if the arena must grow.
func (a *arena) take(n *node, count int) unsafe.Pointer {
	if count == 0 {
		return unsafe.Pointer(&nowhere)
	}
	if a.used+count > a.size {
		a.reserve(n, a.used+count)
	}
	a.used += count
	return n.element(a.at, a.used-count)
}

// reserve leaves room to grow, so that a state that gains an object a tick seldom allocates.
func (a *arena) reserve(n *node, count int) {
	a.size = count + count/2
	a.at = n.allocate(a.size)
}
