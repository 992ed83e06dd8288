package plan

import (
	"cmp"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// dynamic is a type that an interface may hold.
type dynamic struct {
	*node
	name string
	word unsafe.Pointer // the interface's first, when it holds this type
	// direct is set if the interface's second word is the value, as with a pointer. Otherwise
	// that word points to a box, which nothing changes.
	direct bool
}

// valueIn returns the address of the value that an interface holds.
func (d *dynamic) valueIn(header *interfaceHeader) unsafe.Pointer {
	if d.direct {
		return unsafe.Pointer(&header.data)
	}
	return header.data
}

// typelinks lists the program's pointer, slice and map types, and so, through its pointer,
// each named type. Go's source promises to keep this function: see go.dev/issue/67401.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

// programTypes returns the types that could be behind an interface, in an order that does
// not depend on the linker.
var programTypes = sync.OnceValue(func() (types []reflect.Type) {
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			var zero any
			(*interfaceHeader)(unsafe.Pointer(&zero)).word = unsafe.Add(section, offset)
			switch t := reflect.TypeOf(zero); {
			case t.Kind() == reflect.Pointer && t.Elem().Name() != "" && t.Elem().Kind() != reflect.Interface:
				types = append(types, t, t.Elem())
			case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
				types = append(types, t)
			}
		}
	}
	slices.SortStableFunc(types, func(a, b reflect.Type) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(packageOf(a), packageOf(b)))
	})
	return slices.Compact(types)
})

// pointee takes a pointer off a type, if it has one.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}

func packageOf(t reflect.Type) string { return pointee(t).PkgPath() }

// A finder decides which of the program's types an interface may hold. Another machine can
// name any of them, so the list stays within the game's own code: it must never be made to
// build, say, a file behind an io.Writer.
type finder struct {
	own      []string        // the first folders of packages that are the game's without having a domain
	packages map[string]bool // those whose types any interface may hold
}

func newFinder(root reflect.Type) *finder {
	f := &finder{own: []string{"main"}, packages: map[string]bool{}}
	if info, ok := debug.ReadBuildInfo(); ok {
		f.own = append(f.own, firstFolder(info.Main.Path))
	}
	if pkg := packageOf(root); pkg != "" {
		f.own = append(f.own, firstFolder(pkg))
	}
	return f
}

func firstFolder(pkg string) string {
	first, _, _ := strings.Cut(pkg, "/")
	return first
}

func (f *finder) standard(pkg string) bool {
	return pkg == "" || !strings.Contains(firstFolder(pkg), ".") && !slices.Contains(f.own, firstFolder(pkg))
}

// wrapper is the package whose type may wrap a game's state, but has none that belong in it.
const wrapper = "github.com/retick/retick/netplay/ebitenrun"

// admit adds the packages of some nodes, but for the standard library's.
func (f *finder) admit(nodes []*node) {
	for _, n := range nodes {
		if pkg := n.typ.PkgPath(); !f.standard(pkg) && n.kind != omitted && pkg != wrapper {
			f.packages[pkg] = true
		}
	}
}

// specific reports whether an interface is a game's or a library's own, so that whatever
// implements it was meant to.
func (f *finder) specific(iface reflect.Type) bool {
	return iface.NumMethod() > 0 && !f.standard(iface.PkgPath())
}

// mayHold reports whether an interface may hold a type that the game has not listed.
func (f *finder) mayHold(iface, t reflect.Type) bool {
	pkg := packageOf(t)
	switch {
	case t.Kind() == reflect.Slice && t.Name() == "":
		return iface.NumMethod() == 0 && f.familiar(t.Elem())
	case t.Kind() == reflect.Map && t.Name() == "":
		return iface.NumMethod() == 0 && f.familiar(t.Key()) && f.familiar(t.Elem())
	}
	allowed := f.familiar(t) || pkg != "" && pkg == iface.PkgPath() || f.specific(iface) && !f.standard(pkg) || isAsset(t) && t.Elem().Name() == "Image"
	return allowed && t.Implements(iface)
}

// familiar reports whether a type is predeclared or of an admitted package, or points to one.
func (f *finder) familiar(t reflect.Type) bool {
	t = pointee(t)
	return t == reflect.TypeFor[any]() || t.Name() != "" && (t.PkgPath() == "" || f.packages[t.PkgPath()])
}

// findDynamics compiles what each interface may hold, which may bring more interfaces.
// It returns the types by name.
func (c *compiler) findDynamics(earlier *Schema) map[string]*node {
	f, found := newFinder(c.Type), map[string]*node{}
	listed := slices.Concat(c.Types, c.Shared)
	bind := func(iface *node) {
		iface.dynamics, iface.byName = map[unsafe.Pointer]*dynamic{}, map[string]*dynamic{}
		for i, t := range slices.Concat(listed, programTypes()) {
			if i < len(listed) && t.Implements(iface.typ) || f.mayHold(iface.typ, t) && (f.specific(iface.typ) || !c.machinery(t)) {
				d := c.newDynamic(iface.typ, t, earlier)
				iface.dynamics[d.word], iface.byName[d.name], found[d.name] = d, d, d.node
			}
		}
	}
	// The game's own interfaces go first, since what implements them admits more packages.
	for i := 0; i < len(c.nodes); i++ {
		if n := c.nodes[i]; n.kind == reflect.Interface && f.specific(n.typ) {
			bind(n)
		}
	}
	f.admit(c.nodes)
	for i := 0; i < len(c.nodes); i++ {
		if n := c.nodes[i]; n.kind == reflect.Interface && n.dynamics == nil {
			bind(n)
		}
	}
	return found
}

func (c *compiler) newDynamic(iface, t reflect.Type, earlier *Schema) *dynamic {
	holder := reflect.New(iface)
	holder.Elem().Set(reflect.Zero(t))
	header := (*interfaceHeader)(holder.UnsafePointer())
	d := &dynamic{name: c.nameOf(t), word: header.word, direct: header.data == nil}
	d.node = c.compile(t, earlier.named(d.name))
	return d
}

// machinery reports whether a type leads to a channel or an address, as a connection or a window does.
// It could never be state, and to compile it would be to compile much of the program.
func (c *compiler) machinery(t reflect.Type) bool {
	seen := map[reflect.Type]bool{}
	var leads func(reflect.Type) bool
	leads = func(t reflect.Type) bool {
		if seen[t] || c.memo[pairing{typ: t}] != nil || c.omit.hasType(t) {
			return false
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Struct:
			for f := range t.Fields() {
				if !c.omit.hasField(t, f) && leads(f.Type) {
					return true
				}
			}
		case reflect.Map:
			return leads(t.Key()) || leads(t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			return leads(t.Elem())
		}
		return t.Kind() == reflect.Chan || t.Kind() == reflect.UnsafePointer || t.Kind() == reflect.Uintptr
	}
	return leads(t)
}
