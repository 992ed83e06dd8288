package vet

import (
	"go/types"
	"slices"
)

func is[T types.Type](t types.Type) bool {
	_, ok := core(t).(T)
	return ok
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// core returns t's underlying type, or for a type parameter that of the first
// type that its constraint lists.
func core(t types.Type) types.Type {
	if t == nil {
		return types.Typ[types.Invalid]
	}
	if !isTypeParam(t) {
		return t.Underlying()
	}
	for {
		switch u := t.Underlying().(type) {
		case *types.Union:
			t = u.Term(0).Type()
		case *types.Interface:
			if u.IsMethodSet() || u.NumEmbeddeds() == 0 {
				return u
			}
			t = u.EmbeddedType(0)
		default:
			return u
		}
	}
}

// pointee returns what t points at, or t if it is no pointer.
func pointee(t types.Type) types.Type {
	if p, ok := core(t).(*types.Pointer); ok && !isTypeParam(t) {
		t = p.Elem()
	}
	return types.Unalias(t)
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := core(t).(*types.Basic)
	return ok && basic.Info()&info != 0
}

// container is a pointer, array, slice, map or channel.
type container interface{ Elem() types.Type }

// contains reports whether match accepts t or an element of it, at any depth.
// With fields set it looks inside structs too.
func contains(t types.Type, fields bool, match func(types.Type) bool, outer ...types.Type) bool {
	if t == nil || slices.Contains(outer, t) {
		return false
	}
	if match(t) {
		return true
	}
	inside := func(v *types.Var) bool { return contains(v.Type(), fields, match, append(outer, t)...) }
	switch u := core(t).(type) {
	case container:
		return contains(u.Elem(), fields, match, append(outer, t)...)
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(u.Variables()), inside)
	case *types.Struct:
		return fields && slices.ContainsFunc(slices.Collect(u.Fields()), inside)
	}
	return false
}

// holdsFuncs leaves structs out, because each of their fields is a slot.
func holdsFuncs(t types.Type) bool {
	return contains(t, false, func(t types.Type) bool {
		return isTypeParam(t) || is[*types.Signature](t)
	})
}

// holdsPointers reports whether a copy of a t shares memory with the original.
func holdsPointers(t types.Type) bool {
	return contains(t, true, func(t types.Type) bool {
		return is[*types.Pointer](t) || is[*types.Slice](t) || is[*types.Map](t) || is[*types.Interface](t) || is[*types.Signature](t)
	})
}

func isGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }

// fieldOwner returns the struct that declares a selected field, which may be
// embedded in the one that the selector names.
func fieldOwner(sel *types.Selection) types.Type {
	owner, index := sel.Recv(), sel.Index()
	for _, i := range index[:len(index)-1] {
		owner = core(pointee(owner)).(*types.Struct).Field(i).Type()
	}
	return owner
}

func fieldSlot(owner types.Type, name string) key {
	return (typeKey(owner) + "." + key(name)).tagged("field")
}

// paramOf returns the number and type of the parameter that takes argument i.
func paramOf(sig *types.Signature, i int, spread bool) (int, types.Type) {
	last := sig.Params().Len() - 1
	t := sig.Params().At(min(i, last)).Type()
	if list, ok := core(t).(*types.Slice); ok && sig.Variadic() && i >= last && !spread {
		t = list.Elem()
	}
	return min(i, last) + 1, t
}
