package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unsafe"
)

// refusal is the panic that takes an error out of a walk.
type refusal struct{ error }

// catch stores a refusal of the function that defers it in *err.
func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case refusal:
		*err = thrown.error
	default:
		panic(thrown)
	}
}

// maxMemory returns the most bytes that a value's objects may take.
func (p *Plan) maxMemory() uintptr { return min(uintptr(p.options.Limit)*64, 64<<20) }

// A map counts as so many entries at least, each with a word beside its key and its value.
const minMapEntries = 8

func mapEntrySize(n *node) uintptr { return n.key.size + n.elem.size + wordSize }

// workFor returns the most bytes that a scan of so much memory may go over. Slices that overlap
// can make it go over the same again and again.
func workFor(memory uintptr) uintptr { return 4*memory + 1<<20 }

const overlapProblem = "has slices that overlap too much, or is too large: give each slice memory of its own"

// checkSize refuses a value that could not be sent, or that another machine would refuse.
func (s *scanner) checkSize() {
	var boxes uintptr
	packed := len(s.links) * 2 // beyond the byte that each reference takes at least
	s.memory = 0
	for i := range s.views {
		switch v := &s.views[i]; {
		case v.role == table:
			s.memory += mapEntrySize(v.node) * uintptr(max(s.views[v.block].count, minMapEntries))
		case v.role == boxed:
			boxes += v.node.size
		case v.role == owned && int(v.block) == i:
			s.memory += v.node.size * uintptr(v.count)
			packed += v.node.width * int(v.count)
		}
		if s.memory+boxes > s.plan.maxMemory() {
			s.fail(int32(i), s.tooLarge())
		}
		if s.spare && packed > s.plan.options.Limit+exactSlack/2 {
			s.fail(int32(i), s.tooLong())
		}
	}
	s.memory += boxes
	if s.work > workFor(s.memory) {
		s.fail(0, overlapProblem)
	}
}

func (s *scanner) tooLong() string {
	return fmt.Sprintf("makes it pack to over %d bytes%s", s.plan.options.Limit, s.plan.shareMend())
}

func unknownType(t reflect.Type) string {
	mend := fmt.Sprintf("add reflect.TypeFor[%v]() to Game.Types", t)
	if named := pointee(t); strings.IndexFunc(named.Name(), unicode.IsLower) == 0 {
		mend = "add reflect.TypeOf of such a value to Game.Types, or list the value in Game.Shared if it never changes"
	}
	return fmt.Sprintf("holds a %v, a type that Retick was not told of: %s; or, %s", t, mend, leaveOut)
}

func (s *scanner) tooLarge() string {
	return fmt.Sprintf("makes it over %d objects or %d bytes of memory%s", maxObjects, s.plan.maxMemory(), s.plan.shareMend())
}

// shareMend is the mend for a state that is too large. Smaller values have no shared data.
func (p *Plan) shareMend() string {
	if p.options.Limit < MaxSize {
		return ""
	}
	return ": list data that never changes in Game.Shared"
}

// failAt refuses the reference at an offset in a view.
func (s *scanner) failAt(view int32, offset uintptr, problem string) {
	panic(refusal{fmt.Errorf("%s %s", s.path(view, offset, true), problem)})
}

// fail refuses a whole view.
func (s *scanner) fail(view int32, problem string) {
	panic(refusal{fmt.Errorf("%s %s", s.path(view, 0, false), problem)})
}

// path names a view, or a part of it, by the first references that led there.
func (s *scanner) path(i int32, offset uintptr, part bool) string {
	if len(s.carried.sorted) > 0 {
		return "" // it may be dead, so a scan from the root alone decides
	}
	first := make([]int32, len(s.views)) // the links, from 1
	for l := len(s.links) - 1; l >= 0; l-- {
		first[s.links[l].to] = int32(l + 1)
	}
	if i > 0 && first[i] == 0 && s.views[i].role == owned { // a block, which only its parts lead to
		i, part = int32(slices.IndexFunc(s.views, func(v view) bool { return v.block == i && v.role == owned })), false
	}
	var steps []string
	for {
		v := &s.views[i]
		// What holds the reference decides whether its target's units are shown with an index.
		var holder *node
		if i > 0 && v.role != entries && first[i] > 0 {
			l := s.links[first[i]-1]
			from := &s.views[l.from]
			_, holder = from.node.pathTo(from.at, uintptr(l.offset))
		}
		if part && v.node.size > 0 {
			within, _ := v.node.pathTo(v.at, offset)
			steps = append(steps, within, s.subscript(i, int(offset/v.node.size), holder))
		}
		switch {
		case v.role == entries:
			i, part = v.block, false
		case holder != nil:
			i, offset, part = s.links[first[i]-1].from, uintptr(s.links[first[i]-1].offset), true
		default:
			slices.Reverse(steps)
			return shorten(append([]string{s.plan.name}, steps...))
		}
	}
}

// subscript writes which unit or entry of a view is meant.
func (s *scanner) subscript(i int32, unit int, holder *node) string {
	switch v := &s.views[i]; {
	case v.role == entries && s.views[v.block].block == i:
		return "[key]"
	case v.role == entries && !s.views[i-1].node.pointing:
		keys := &s.views[i-1]
		return fmt.Sprintf("[%#v]", keys.node.value(keys.node.element(keys.at, unit)))
	case v.count > 1 || v.role == entries || holder != nil && holder.kind == reflect.Slice:
		return fmt.Sprintf("[%d]", unit)
	}
	return ""
}

// pathTo returns the path within one of some n's to an offset from the first, and what is there.
func (n *node) pathTo(first unsafe.Pointer, offset uintptr) (path string, found *node) {
	at := unsafe.Add(first, offset-offset%n.size)
	for offset %= n.size; ; {
		switch n.kind {
		case reflect.Array:
			i := offset / n.elem.size
			path, n, at, offset = fmt.Sprintf("%s[%d]", path, i), n.elem, n.elem.element(at, int(i)), offset%n.elem.size
			continue
		case reflect.Struct:
			if i := slices.IndexFunc(n.fields, func(f field) bool { return offset-f.offset < f.size }); i >= 0 {
				f := n.fields[i]
				path, n, at, offset = path+"."+f.name, f.node, unsafe.Add(at, f.offset), offset-f.offset
				continue
			}
		case reflect.Interface:
			if d := n.dynamics[(*interfaceHeader)(at).word]; d != nil && offset == wordSize {
				path += assertion(d.name)
				if d.direct {
					n, at, offset = d.node, unsafe.Add(at, wordSize), 0
					continue
				}
			}
		}
		return path, n
	}
}

// assertion writes a type as a step of a path, without its package: ".(*Bat)".
func assertion(name string) string {
	bare := strings.TrimLeft(name, "*[]")
	if pkg, rest, ok := strings.Cut(bare, "."); ok && !strings.ContainsAny(pkg, "[ ") {
		name = name[:len(name)-len(bare)] + rest
	}
	return ".(" + name + ")"
}

// shorten joins the steps of a path, and leaves out the middle of a long one, as down a list.
func shorten(steps []string) string {
	const kept = 8
	steps = slices.DeleteFunc(steps, func(step string) bool { return step == "" })
	if skipped := len(steps) - 2*kept; skipped > kept {
		steps = slices.Replace(steps, kept, kept+skipped, fmt.Sprintf(".(%d more)", skipped))
	}
	return strings.Join(steps, "")
}
