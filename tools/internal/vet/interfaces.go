package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// convert notes that a call of an interface's method can run that of a type
// whose value is put in it.
func (s *scanner) convert(from, to types.Type) {
	if from == nil || to == nil || from == to {
		return
	}
	methods, ok := to.Underlying().(*types.Interface)
	if !ok {
		return
	}
	for abstract := range methods.Methods() {
		found, _, _ := types.LookupFieldOrMethod(from, true, abstract.Pkg(), abstract.Name())
		concrete, ok := found.(*types.Func)
		if !ok || s.opaque(concrete) {
			continue
		}
		if s.opaque(abstract) {
			// Such as sort.Interface: its callers are out of sight.
			s.link(s.in, funcKey(concrete))
		} else if a, c := funcKey(abstract), funcKey(concrete); a != c && !s.edges[edge{From: a, To: c}] {
			s.link(a, c)
			for n := range abstract.Signature().Params().Len() + 1 {
				s.claim(writes(a.param(n)), writes(c.param(n)))
			}
		}
	}
}

// assert lets an asserted interface hold any type in sight that has its methods.
func (s *scanner) assert(e ast.Expr) {
	to := s.info.Types[e]
	if !to.IsType() {
		return
	}
	methods, ok := to.Type.Underlying().(*types.Interface)
	if !ok || methods.NumMethods() == 0 || s.opaque(methods.Method(0)) {
		return
	}
	for _, pkg := range slices.Concat([]*types.Package{s.Pkg}, s.Pkg.Imports()) {
		for _, name := range pkg.Scope().Names() {
			t, ok := pkg.Scope().Lookup(name).(*types.TypeName)
			if ok && !s.opaque(t) && (pkg == s.Pkg || t.Exported()) && types.Implements(types.NewPointer(t.Type()), methods) {
				s.convert(t.Type(), to.Type)
			}
		}
	}
}

// instantiate treats a type argument as a value that is put in its constraint.
func (s *scanner) instantiate(id *ast.Ident) {
	instance, ok := s.info.Instances[id]
	if !ok {
		return
	}
	object := s.info.ObjectOf(id)
	generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList })
	if !ok {
		return
	}
	for i := range generic.TypeParams().Len() {
		arg := instance.TypeArgs.At(i)
		s.convert(arg, generic.TypeParams().At(i).Constraint())
		if when, ok := s.isFloat(arg); ok && !s.opaque(object) {
			s.claim(floating(objectKey(object).param(i)), append(when, s.userOf(object)...)...)
		}
	}
}

// userOf returns the function that a root must reach for an instance to count.
// An instance of a type can be declared anywhere.
func (s *scanner) userOf(generic types.Object) []key {
	if _, ok := generic.(*types.Func); ok && s.decl != nil {
		return []key{s.in}
	}
	return nil
}
