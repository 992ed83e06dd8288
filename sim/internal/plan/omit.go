package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// assetPackages hold the types that a state refers to but never owns: images, sounds,
// fonts and loggers.
var assetPackages = []string{"github.com/hajimehoshi/ebiten", "github.com/ebitengine", "golang.org/x/image/font", "log"}

// isAsset reports whether a type is left out unasked. Values such as an ebiten.GeoM or an
// ebiten.Key are state, and so is a pointer to one.
func isAsset(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct && pointerWords(t.Elem()) != nil {
		t = t.Elem()
	} else if t.Kind() != reflect.Interface {
		return false
	}
	within := func(root string) bool { return t.PkgPath() == root || strings.HasPrefix(t.PkgPath(), root+"/") }
	return slices.ContainsFunc(assetPackages, within) || is(t, "os", "File") || is(t, "time", "Location")
}

func is(t reflect.Type, pkg string, names ...string) bool {
	return t.PkgPath() == pkg && slices.Contains(names, t.Name())
}

// omissions are the names of the fields and types to leave out, and whether each has matched.
type omissions map[string]bool

func newOmissions(names []string) omissions {
	o := omissions{}
	for _, name := range names {
		o[strings.TrimPrefix(strings.TrimSpace(name), "*")] = false
	}
	return o
}

// match looks for a type's name with and without its package's, and without type arguments.
func (o omissions) match(t reflect.Type, suffix string) (found bool) {
	full, _, _ := strings.Cut(t.String(), "[")
	_, short, _ := strings.Cut(full, ".")
	for _, name := range [...]string{full + suffix, short + suffix} {
		if _, listed := o[name]; listed && t.Name() != "" {
			o[name], found = true, true
		}
	}
	return found
}

func (o omissions) hasType(t reflect.Type) bool {
	// A lock that came locked from another machine would never open.
	return o.match(t, "") || t.Kind() == reflect.Pointer && o.match(t.Elem(), "") || isAsset(t) || is(t, "sync", "Mutex", "RWMutex")
}

func (o omissions) hasField(owner reflect.Type, f reflect.StructField) bool {
	return o.match(owner, "."+f.Name) || f.Tag.Get("retick") == "-"
}

// check refuses a name that matched nothing, which is likely misspelt.
func (o omissions) check(names []string) error {
	for _, name := range names {
		if !o[strings.TrimPrefix(strings.TrimSpace(name), "*")] {
			return fmt.Errorf(`Game.Omit has %q, which the state does not hold: name a type, as in "box2d.B2Profile", or a field, as in "box2d.B2World.M_profile"`, name)
		}
	}
	return nil
}
