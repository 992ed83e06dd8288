package plan

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"
)

// keySorter puts a map's entries in an order that every machine agrees on: that of their
// signatures, which are bytes that stand for the keys.
type keySorter struct {
	signatures []byte
	entries    []signed
}

type signed struct{ entry, start, end int }

// signatureDepth is how many pointers a signature follows to things that have no number yet.
const signatureDepth = 2

func (k *packer) writeMap(table int32) {
	keys, values := k.views[k.views[table].block], k.views[k.views[table].block+1]
	s := &k.sorter
	k.current, s.signatures, s.entries = table, s.signatures[:0], s.entries[:0]
	for i := range int(keys.count) {
		start := len(s.signatures)
		k.sign(keys.node, keys.node.element(keys.at, i), signatureDepth, 0)
		if keys.node.pointing {
			k.sign(values.node, values.node.element(values.at, i), 0, 0)
		}
		s.entries = append(s.entries, signed{i, start, len(s.signatures)})
	}
	compare := func(a, b signed) int { return bytes.Compare(s.signatures[a.start:a.end], s.signatures[b.start:b.end]) }
	slices.SortFunc(s.entries, compare)
	for i, e := range s.entries {
		if i > 0 && compare(s.entries[i-1], e) == 0 && k.listing == nil {
			k.fail(table, "has two keys that cannot be put in order, since what they point to has the same numbers and strings: give each an ID, or keep them in a slice too")
		}
		k.write(keys.node, keys.node.element(keys.at, e.entry), 0)
		k.write(values.node, values.node.element(values.at, e.entry), 0)
	}
}

// sign appends a value's signature. A pointer is signed by its target's number or, failing
// that, by what the target holds. Slices and maps count only by their lengths.
func (k *packer) sign(n *node, base unsafe.Pointer, pointers, interfaces int) {
	out := &k.sorter.signatures
	numbers := func(all ...int64) {
		for _, n := range all {
			*out = binary.AppendVarint(*out, n)
		}
	}
	for i := range n.steps {
		step := &n.steps[i]
		*out = step.append(*out, base)
		if step.node == nil {
			break
		}
		switch at := unsafe.Add(base, step.offset); step.kind {
		case reflect.Pointer:
			to := *wordAt(at, 0)
			if to == nil || step.elem.size == 0 {
				*out = append(*out, refNil+byte(min(uintptr(to), 1)))
				continue
			}
			t := k.locate(to, step.target, step.units)
			numbers(int64(t.tag), int64(t.number), t.position)
			if t.tag == refPart && pointers > 0 {
				k.sign(step.target, to, pointers-1, interfaces)
			}
		case reflect.Slice:
			numbers(int64((*sliceHeader)(at).len))
		case reflect.Map:
			numbers(int64(step.value(at).Len()))
		case reflect.Interface:
			d := step.dynamics[(*interfaceHeader)(at).word]
			if d != nil && interfaces < maxNesting {
				*out = append(append(*out, d.name...), 0)
				k.sign(d.node, d.valueIn((*interfaceHeader)(at)), pointers, interfaces+1)
			}
			*out = append(*out, 0)
		default:
			*out = appendScalar(*out, step.node, at)
		}
		if len(*out) > int(k.plan.maxMemory()) && k.listing == nil {
			k.fail(k.current, k.tooLarge())
		}
	}
}
