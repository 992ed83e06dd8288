package plan

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// compiler makes the nodes of one plan.
type compiler struct {
	Options
	omit  omissions
	nodes []*node
	memo  map[pairing]*node
	names map[string]reflect.Type
	// alike holds one type of each class.
	alike map[shape][]*node
	// classes is how many there are.
	classes int
	// most, unless 0, bounds the nodes. An earlier schema comes from a file.
	most int
}

// pairing is a type, and what an earlier build's schema says of it, or nil.
type pairing struct {
	typ     reflect.Type
	earlier *node
}

// shape is equal for the types of a class, and for few others.
type shape struct {
	kind reflect.Kind
	size uintptr
}

func (c *compiler) newNode(kind reflect.Kind, t reflect.Type) *node {
	n := &node{kind: kind, memory: &memory{typ: t, size: t.Size()}}
	c.nodes = append(c.nodes, n)
	if len(c.nodes) == c.most {
		panic(refusal{errors.New("it describes far more types than this build has")})
	}
	shape := shape{t.Kind(), t.Size()}
	pointer := reflect.PointerTo(t)
	i := slices.IndexFunc(c.alike[shape], func(other *node) bool { return reflect.PointerTo(other.typ).ConvertibleTo(pointer) })
	if i >= 0 {
		n.class = c.alike[shape][i].class
		return n
	}
	n.class, c.classes, c.alike[shape] = c.classes, c.classes+1, append(c.alike[shape], n)
	return n
}

// compile returns the node of a type. Given an earlier schema's node, the result packs as
// that did: its fields are in the earlier order, and those added since are passed over.
func (c *compiler) compile(t reflect.Type, earlier *node) *node {
	if n := c.memo[pairing{t, earlier}]; n != nil {
		return n
	}
	if earlier == nil && !c.Fixed && c.omit.hasType(t) || earlier != nil && earlier.kind == omitted {
		return c.omitted(t)
	}
	n := c.newNode(packedKind(t), t)
	c.memo[pairing{t, earlier}] = n
	n.problem = c.objection(t)
	var was node
	if earlier != nil {
		was = *earlier
		if was.kind != n.kind && was.kind != refused {
			n.problem = fmt.Sprintf("was %v and is now %v", was.kind, n.kind)
		}
	}
	if n.problem != "" || was.kind == refused {
		n.kind = refused
		return n
	}
	n.name = was.name
	if n.name == "" && (n.kind == reflect.Struct || t.Name() != "" && numberWidths[n.kind] == 0 && n.kind != reflect.String) {
		n.name = c.nameOf(t)
	}
	switch t.Kind() {
	case reflect.Struct:
		c.compileFields(n, earlier)
	case reflect.Complex64:
		n.elem, n.count = c.compile(reflect.TypeFor[float32](), was.elem), 2
	case reflect.Complex128:
		n.elem, n.count = c.compile(reflect.TypeFor[float64](), was.elem), 2
	case reflect.Array:
		n.elem, n.count = c.compile(t.Elem(), was.elem), t.Len()
	case reflect.Map:
		n.key = c.compile(t.Key(), was.key)
		fallthrough
	case reflect.Pointer, reflect.Slice:
		n.elem = c.compile(t.Elem(), was.elem)
	}
	if earlier != nil && n.count < was.count {
		n.kind, n.problem = refused, fmt.Sprintf("had %d elements and now has %d", was.count, n.count)
	} else if earlier != nil {
		n.count, n.short = was.count, was.count < n.count
	}
	return n
}

func (c *compiler) compileFields(n, earlier *node) {
	if earlier == nil {
		for f := range n.typ.Fields() {
			switch {
			case f.Name == "_":
			case !c.Fixed && c.omit.hasField(n.typ, f):
				n.fields = append(n.fields, field{f.Name, f.Offset, c.omitted(f.Type)})
			default:
				n.fields = append(n.fields, field{f.Name, f.Offset, c.compile(f.Type, nil)})
			}
		}
		return
	}
	now := slices.Collect(n.typ.Fields())
	for _, old := range earlier.fields {
		i := slices.IndexFunc(now, func(f reflect.StructField) bool { return f.Name == old.name })
		switch {
		case i >= 0:
			n.fields = append(n.fields, field{old.name, now[i].Offset, c.compile(now[i].Type, old.node)})
		case old.kind == omitted:
			n.fields = append(n.fields, field{old.name, 0, c.omitted(reflect.TypeFor[struct{}]())})
		default:
			gone := c.newNode(refused, reflect.TypeFor[struct{}]())
			gone.problem = "is gone"
			n.fields = append(n.fields, field{old.name, 0, gone})
		}
	}
}

// omitted returns a node of its own for each place that is left out, since what a place held
// before says most of what it should hold.
func (c *compiler) omitted(t reflect.Type) *node {
	n := c.newNode(omitted, t)
	n.asset, n.words = isAsset(t), pointerWords(t)
	if t.Kind() != reflect.Slice {
		n.lengths = lengthWords(t)
	}
	return n
}

func packedKind(t reflect.Type) reflect.Kind {
	switch t.Kind() {
	case reflect.Int:
		return reflect.Int64
	case reflect.Uint:
		return reflect.Uint64
	case reflect.Complex64, reflect.Complex128:
		return reflect.Array
	}
	return t.Kind()
}

// leaveOut is the mend for most of what is refused.
const leaveOut = "if Step does not need it, tag it `retick:\"-\"` or name it in Game.Omit"

// objection says why a type cannot be part of the value and what to do, or nothing.
func (c *compiler) objection(t reflect.Type) string {
	var why string
	switch t.Kind() {
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		if !c.Floats && c.Fixed {
			why = "differs between processors: use a sized integer"
		} else if !c.Floats {
			why = "differs between processors: set Game.AllowFloats and build with retick build, or use fixed.Num"
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.String, reflect.Interface, reflect.Func:
		if c.Fixed {
			why = "has no fixed size: use numbers, bools and arrays"
		}
	case reflect.Chan:
		why = "cannot be copied or sent: use a slice; or, " + leaveOut
	case reflect.Uintptr, reflect.UnsafePointer:
		why = "is an address of no known type: use a pointer or an index; or, " + leaveOut
	}
	if is(t, "strings", "Builder") {
		why = "shares its memory with the strings that it gives: use a string or a []byte"
	}
	// Such a type may be met only as one that an interface could hold, which must do no harm.
	if t.Size() > maxTypeSize || t.Kind() == reflect.Array && t.Len() > maxTypeSize {
		why = "is too large: use a slice"
	}
	if why == "" {
		return ""
	}
	return fmt.Sprintf("is %v, which %s", t, why)
}

// importPath matches the folders in the arguments of a generic type's name.
var importPath = regexp.MustCompile(`[\w.~/-]*/`)

// nameOf returns a type's name as Go prints it, and numbers any others of that name.
func (c *compiler) nameOf(t reflect.Type) string {
	base := importPath.ReplaceAllString(t.String(), "")
	base = strings.ToValidUTF8(base[:min(len(base), maxName-16)], "") // with room for a number
	for name, i := base, 2; ; name, i = fmt.Sprintf("%s#%d", base, i), i+1 {
		if other, taken := c.names[name]; !taken || other == t {
			c.names[name] = t
			return name
		}
	}
}

// chooseStandards sets each node's standard.
func (c *compiler) chooseStandards() {
	firsts := map[int][]*node{}
	for _, n := range c.nodes {
		n.standard = n
		alike := func(other *node) bool {
			return slices.EqualFunc(n.fields, other.fields, func(a, b field) bool {
				return a.name == b.name && (a.node == b.node || a.kind == omitted && b.kind == omitted)
			})
		}
		switch i := slices.IndexFunc(firsts[n.class], alike); {
		case n.kind != reflect.Struct:
		case i >= 0:
			n.standard = firsts[n.class][i]
		default:
			firsts[n.class] = append(firsts[n.class], n)
		}
	}
}
