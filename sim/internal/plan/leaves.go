package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// leaf is a part of a packed value that is compared whole.
type leaf struct {
	at *path

	// A part of fixed size has its type and its bytes. If it is a whole block, it may have
	// any count of that type.
	numbers *node
	data    []byte
	block   *namedBlock

	// Any other is described in words, after where it leads if it is a reference.
	text  string
	to    *path
	entry bool // it says that a map has a key
}

// path is a step and the path before it. A nil path has the hash 0.
type path struct {
	before *path
	step   string
	field  bool   // a dot comes before the step
	sum    uint64 // 0 until it is asked for
}

func (p *path) then(step string) *path { return &path{before: p, step: step} }

// hash loops, because a path can be as long as a list.
func (p *path) hash() (sum uint64) {
	var pending []*path
	for ; p != nil && p.sum == 0; p = p.before {
		pending = append(pending, p)
	}
	if p != nil {
		sum = p.sum
	}
	for _, p := range slices.Backward(pending) {
		sum = (sum^xxhash.Sum64String(p.step))*golden | 1
		p.sum = sum
	}
	return sum
}

func (p *path) String() string {
	var steps []string
	for ; p != nil; p = p.before {
		if p.field {
			steps = append(steps, "."+p.step)
		} else {
			steps = append(steps, p.step)
		}
	}
	slices.Reverse(steps)
	return shorten(steps)
}

// namedBlock is a block as the first reference to all of it shows it.
type namedBlock struct {
	at      *path
	indexed bool  // it is a slice's
	elem    *node // which may be an array of the block's units
	partial bool  // so far only a part of it has been referred to
}

// subscript writes the indexes that lead to one of the block's units.
func (b *namedBlock) subscript(unit int) (text string) {
	_, units := b.elem.unit()
	if b.indexed {
		text, unit = fmt.Sprintf("[%d]", unit/max(units, 1)), unit%max(units, 1)
	}
	for n := b.elem; n.kind == reflect.Array && units > 0; n = n.elem {
		units /= n.count
		text, unit = fmt.Sprintf("%s[%d]", text, unit/units), unit%units
	}
	return text
}

// maxLeaves bounds the memory and time of a diff, whose bytes may be hostile.
const maxLeaves = 1 << 18

// lister lists the leaves of a packed value.
type lister struct {
	reader
	named  []*namedBlock
	leaves []leaf
	visits int
}

// leaves returns nil for bytes that are not valid, and only the first leaves of a large value.
func (s *Schema) leaves(data []byte) []leaf {
	l := lister{reader: reader{schema: s, rest: data, room: len(data)}}
	var err error
	func() {
		defer catch(&err)
		l.list()
	}()
	if l.visits <= maxLeaves && (err != nil || len(l.rest) > 0) {
		return nil
	}
	return l.leaves
}

func (l *lister) list() {
	unit, count := l.schema.root.unit()
	l.announce(unit, int64(count), false)
	l.named = append(l.named, &namedBlock{at: &path{step: l.schema.name}, elem: l.schema.root})
	for i, ok := l.nextBlock(); ok; i, ok = l.nextBlock() {
		b, named := l.blocks[i], l.named[i]
		named.partial = false
		switch {
		case b.table:
			l.listMap(b, named.at)
		case b.node.width == 0:
		case b.node.fixed:
			l.leaves = append(l.leaves, leaf{at: named.at.then(""), numbers: b.node, data: l.bytes(b.count * b.node.width), block: named})
		default:
			for unit := range b.count {
				l.visit(b.node, named.at.then(named.subscript(unit)), 0)
			}
		}
	}
}

func (l *lister) listMap(b block, at *path) {
	for i := range b.count {
		first, entry := len(l.leaves), at.then(fmt.Sprintf("[key %d]", i))
		l.visit(b.node.key, entry, 0)
		if key := l.leaves[first:]; b.node.key.pointing {
			entry = at.then(fmt.Sprintf("[value %d]", i))
		} else {
			// Named by its key, an entry is compared with the right one though others come and go.
			var text []byte
			for _, part := range key {
				if part.numbers != nil {
					part.text = part.numbers.formatKey(part.data)
				}
				text = append(append(text, part.show()...), ' ')
			}
			entry = at.then("[" + string(text[:max(len(text)-1, 0)]) + "]")
			l.leaves = append(l.leaves[:first], leaf{at: entry.then("").then(""), entry: true})
		}
		l.visit(b.node.elem, entry, 0)
	}
}

func (l *lister) visit(n *node, at *path, depth int) {
	l.visits++
	if l.visits > maxLeaves {
		l.refuse("it is too large to compare")
	}
	say := func(text string) { l.leaves = append(l.leaves, leaf{at: at, text: text}) }
	switch {
	case n.width == 0:
	case n.fixed:
		l.leaves = append(l.leaves, leaf{at: at, numbers: n, data: l.bytes(n.width)})
	case n.kind == reflect.Struct:
		for _, f := range n.fields {
			l.visit(f.node, &path{before: at, step: f.name, field: true}, depth)
		}
	case n.kind == reflect.Array:
		for i := range n.count {
			l.visit(n.elem, at.then(fmt.Sprintf("[%d]", i)), depth)
		}
	case n.kind == reflect.String:
		say(strconv.Quote(string(l.bytes(l.number()))))
	case n.kind == reflect.Func:
		say(fmt.Sprintf("shared function %d", l.number()))
	case n.kind == reflect.Interface:
		name := l.dynamicName(depth)
		if name == "" {
			say("nil")
			return
		}
		say("a " + name)
		l.visit(l.schema.types[name], at.then(assertion(name)), depth+1)
	case n.pointing:
		l.visitReference(n, at)
	}
}

func (l *lister) visitReference(n *node, at *path) {
	ref := l.reference(n)
	result := leaf{at: at}
	switch ref.tag {
	case refNil:
		l.leaves = append(l.leaves, leaf{at: at, text: "nil"})
		return
	case refEmpty:
		result.text = "empty"
	case refShared:
		result.text = fmt.Sprintf("shared data %d+%d", ref.number, ref.position)
	default:
		result.to, result.text = l.nameBlock(n, at, ref)
	}
	if n.kind == reflect.Slice {
		l.leaves = append(l.leaves, leaf{at: at.then("(length)"), text: strconv.Itoa(ref.len)})
	}
	l.leaves = append(l.leaves, result)
}

// nameBlock returns the path of a reference's block and that of its place there, or else
// words for a block that this reference names.
func (l *lister) nameBlock(n *node, at *path, ref reference) (*path, string) {
	b := l.blocks[ref.number]
	unit, units := n.elem.unit()
	if ref.tag != refEarlier {
		l.named = append(l.named, &namedBlock{at: at.then("(around)"), indexed: b.count > 1, elem: b.node, partial: true})
	}
	named := l.named[ref.number]
	whole := b.table || b.node.name == unit.name && ref.position == 0 && int64(b.count) == int64(ref.len)*int64(units)
	if named.partial && whole {
		// The path changes in place, since references to its parts hold it.
		*named.at, named.indexed, named.elem, named.partial = *at.then(""), n.kind == reflect.Slice, n.elem, false
		return nil, "not nil"
	}
	if whole {
		return named.at, ""
	}
	return named.at, named.subscript(int(ref.position/b.node.leaves%(1<<30))) + b.node.pathOf(ref.position%b.node.leaves, unit)
}

// pathOf returns the path within a node to what lies at a position and is of a wanted type.
func (n *node) pathOf(position int64, want *node) (path string) {
	for position > 0 || n.kind != want.kind || n.name != want.name {
		if n.kind == reflect.Array && n.count > 0 {
			n, path, position = n.elem, fmt.Sprintf("%s[%d]", path, position/n.elem.leaves), position%n.elem.leaves
			continue
		}
		f := n.fieldAt(&position)
		if f == nil {
			break
		}
		n, path = f.node, path+"."+f.name
	}
	return path
}
