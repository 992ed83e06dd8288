package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// A function runs whatever it mentions, called or not. That covers closures,
// method values, callbacks and iterators, and a helper that both the step and
// the drawing use does not mix their callbacks up. What is kept for later goes
// through slots: one for each variable, field, parameter and result.

func (s *scanner) mention(e ast.Expr) {
	if s.stored[e] {
		return
	}
	if id, ok := e.(*ast.Ident); ok && s.info.Uses[id] == nil {
		return
	}
	if v, ok := s.object(e).(*types.Var); ok {
		if isGlobal(v) && s.opaque(v) {
			s.libraryVariable(e, v)
		}
		// The function that declares a local has mentioned all that it can hold,
		// and so has the caller for a parameter. Only a closure outlives them.
		if l := s.locals[v]; !isGlobal(v) && s.field(e) == nil && (l == nil || l.owner == s.in || l.param != "") {
			return
		}
	}
	s.link(s.in, s.sources(e, false)...)
}

// slot returns the slot that e is, or is an element of.
func (s *scanner) slot(e ast.Expr) key {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return s.slot(e.X)
	case *ast.StarExpr:
		return s.slot(e.X)
	}
	if sel := s.field(e); sel != nil {
		return fieldSlot(fieldOwner(sel), sel.Obj().Name())
	}
	v, ok := s.object(e).(*types.Var)
	switch {
	case !ok:
		return ""
	case isGlobal(v):
		return objectKey(v).tagged("var")
	case s.locals[v] != nil && s.locals[v].param != "":
		return s.locals[v].param.tagged("param")
	}
	return s.slotAt(v.Pos())
}

func (s *scanner) slotAt(pos token.Pos) key {
	at := s.Fset.PositionFor(pos, false)
	return key(fmt.Sprintf("at %s:%d", at.Filename, at.Offset))
}

// sources returns the functions and slots that e's function values come from.
func (s *scanner) sources(e ast.Expr, store bool) (keys []key) {
	e = ast.Unparen(e)
	if !holdsFuncs(s.info.TypeOf(e)) {
		return nil
	}
	if store {
		s.stored[e] = true
	}
	var parts []ast.Expr
	switch e := e.(type) {
	case *ast.FuncLit:
		return []key{s.literals[e]}
	case *ast.Ident, *ast.SelectorExpr:
		if f, ok := s.object(e).(*types.Func); ok && s.opaque(f) {
			return s.libraryFunction(e, f)
		} else if ok {
			return []key{funcKey(f)}
		} else if slot := s.slot(e); slot != "" {
			return []key{slot}
		}
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			parts = append(parts, valueOf(element))
		}
	case *ast.CallExpr:
		if f := s.callee(e); f != nil {
			keys = []key{funcKey(f).tagged("result")}
			store = false // it may call its arguments, as well as return them
		}
		parts = e.Args
	default:
		if x := operand(e); x != nil {
			parts = []ast.Expr{x}
		}
	}
	for _, part := range parts {
		keys = append(keys, s.sources(part, store)...)
	}
	return keys
}

// operand returns x for x[i], x[i:j], *x, &x and x.(T).
func operand(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return e.X
	case *ast.IndexListExpr:
		return e.X
	case *ast.SliceExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	case *ast.UnaryExpr:
		return e.X
	case *ast.TypeAssertExpr:
		return e.X
	}
	return nil
}

func valueOf(element ast.Expr) ast.Expr {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		return pair.Value
	}
	return element
}

func (s *scanner) assign(to, from ast.Expr) {
	if sel := s.field(to); sel != nil {
		s.stored[to] = true
		s.setField(fieldOwner(sel), sel.Obj().(*types.Var), from)
		return
	}
	s.convert(s.info.TypeOf(from), s.info.TypeOf(to))
	if slot := s.slot(to); slot != "" {
		s.link(slot, s.sources(from, false)...)
	}
}

func (s *scanner) setField(owner types.Type, field *types.Var, value ast.Expr) {
	slot := fieldSlot(owner, field.Name())
	s.convert(s.info.TypeOf(value), field.Type())
	// A library reads its fields out of sight, so their functions run from here.
	sources := s.sources(value, !s.opaque(field))
	s.link(slot, sources...)
	s.fieldRoot(owner, field.Name(), value, sources)
	s.keepPointer(slot, value)
}

func (s *scanner) compose(lit *ast.CompositeLit) {
	t := pointee(s.info.TypeOf(lit))
	s.noteGame(t)
	for i, element := range lit.Elts {
		switch u := core(t).(type) {
		case *types.Struct:
			field := u.Field(i)
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				field = s.object(pair.Key).(*types.Var)
			}
			s.setField(t, field, valueOf(element))
		case container:
			s.convert(s.info.TypeOf(valueOf(element)), u.Elem())
		}
	}
}

func (s *scanner) call(call *ast.CallExpr) {
	fun := s.info.Types[call.Fun]
	if fun.IsType() {
		s.convert(s.info.TypeOf(call.Args[0]), fun.Type)
		return
	}
	s.libraryCall(call)
	sig, ok := core(fun.Type).(*types.Signature)
	if !ok || sig.Params().Len() == 0 {
		return
	}
	f := s.callee(call)
	s.portRoot(f, call)
	for i, arg := range call.Args {
		n, t := paramOf(sig, i, call.Ellipsis.IsValid())
		s.convert(s.info.TypeOf(arg), t)
		if f != nil && !s.opaque(f) {
			s.link(funcKey(f).param(n).tagged("param"), s.sources(arg, false)...)
		}
	}
}

func (s *scanner) ret(n *ast.ReturnStmt) {
	slot := s.in.tagged("result")
	for i, e := range n.Results {
		s.convert(s.info.TypeOf(e), s.sig.Results().At(i).Type())
		s.link(slot, s.sources(e, false)...)
		s.returnPointer(e)
	}
	for v := range s.sig.Results().Variables() {
		if len(n.Results) == 0 && holdsFuncs(v.Type()) {
			s.link(slot, s.slotAt(v.Pos()))
		}
	}
}
