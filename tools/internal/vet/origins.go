package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// maxOrigins bounds the origins of one expression, which nested calls multiply.
const maxOrigins = 16

// An origin is memory that an expression may point into and its function does not own.
type origin struct {
	param key    // if the caller decides what the memory is; else it is outside the state,
	kind  kind   // in this way,
	name  string // and called this
	via   key    // the field that it was read from, if that is all that is known
	when  []key
}

// merge adds the origins that are new. Each b = append(b, x) would double them otherwise.
func merge(origins []origin, more ...origin) []origin {
	for _, o := range more {
		if len(origins) < maxOrigins && !slices.ContainsFunc(origins, o.equal) {
			origins = append(origins, o)
		}
	}
	return slices.Clip(origins)
}

func (o origin) equal(p origin) bool {
	return o.param == p.param && o.name == p.name && slices.Equal(o.when, p.when)
}

// A local is a variable of a function.
type local struct {
	owner   key
	param   key // if it is a parameter of a declared function
	values  []ast.Expr
	origins []origin
	traced  bool
	initial ast.Expr // what a number is declared as
	changes bool     // that number may change afterwards
}

// declare notes each local, and all that is ever assigned to it.
func (s *scanner) declare(n ast.Node) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		for i, v := range slices.Insert(slices.Collect(s.sig.Params().Variables()), 0, s.sig.Recv()) {
			if v != nil {
				s.local(v).param = s.in.param(i)
			}
		}
	case *ast.Ident:
		if v, ok := s.info.Defs[n].(*types.Var); ok && !isGlobal(v) && !v.IsField() {
			s.local(v)
		}
	case *ast.TypeSwitchStmt:
		for _, subject := range assignments(n.Assign) {
			for _, clause := range n.Body.List {
				s.local(s.info.Implicits[clause].(*types.Var)).values = []ast.Expr{operand(subject)}
			}
		}
	}
	for to, from := range assignments(n) {
		if _, spec := n.(*ast.ValueSpec); spec && s.decl == nil {
			s.initialisers[s.object(to)] = from
		}
		if v, ok := s.object(to).(*types.Var); ok && !isGlobal(v) && !v.IsField() {
			s.local(v).values = append(s.local(v).values, from)
		}
	}
}

func (s *scanner) local(v *types.Var) *local {
	if s.locals[v] == nil {
		s.locals[v] = &local{owner: s.in}
	}
	return s.locals[v]
}

// place returns the origins of the memory that e is.
func (s *scanner) place(e ast.Expr) []origin {
	e = ast.Unparen(e)
	if v, ok := s.object(e).(*types.Var); ok && isGlobal(v) {
		if alwaysReported(objectKey(v)) {
			return nil
		}
		return []origin{{kind: globalWrite, name: "the package variable " + v.Name()}}
	}
	switch e := e.(type) {
	case *ast.SelectorExpr:
		if sel := s.field(e); sel != nil && sel.Indirect() {
			return s.target(e.X)
		}
		return s.place(e.X)
	case *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr:
		if is[*types.Array](s.info.TypeOf(operand(e))) {
			return s.place(operand(e))
		}
		return s.target(operand(e))
	}
	return nil
}

// target returns the origins of the memory that e's value points into.
func (s *scanner) target(e ast.Expr) []origin {
	e = ast.Unparen(e)
	if !holdsPointers(s.info.TypeOf(e)) {
		return nil
	}
	if sel := s.field(e); sel != nil {
		slot := s.slot(e)
		return append(s.target(e.(*ast.SelectorExpr).X),
			origin{kind: globalWrite, name: "the shared data that " + excerpt(e) + " points at", via: slot, when: []key{shared(slot)}})
	}
	if v, ok := s.object(e).(*types.Var); ok && !isGlobal(v) {
		return s.trace(v)
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return s.place(e.X)
	case *ast.IndexExpr, *ast.StarExpr, *ast.TypeAssertExpr:
		return s.target(operand(e))
	case *ast.CallExpr:
		return s.result(e)
	}
	return s.place(e)
}

func (s *scanner) trace(v *types.Var) []origin {
	l := s.local(v)
	if !l.traced {
		l.traced = true
		if l.param != "" && isRules(v.Type()) {
			l.origins = []origin{{kind: rulesWrite, name: "the Rules' own data"}}
		} else if l.param != "" {
			l.origins = []origin{{param: l.param}}
		}
		for _, value := range l.values {
			l.origins = merge(l.origins, s.target(value)...)
		}
	}
	return l.origins
}

func (s *scanner) result(call *ast.CallExpr) []origin {
	f := s.callee(call)
	if f == nil || s.opaque(f) {
		if s.info.Types[call.Fun].IsType() || aliases.MatchString(string(s.calleeName(call))) && !isCapped(call.Args[0]) {
			return s.target(call.Args[0])
		}
		return nil
	}
	found := []origin{{kind: globalWrite, name: "the shared data that " + f.Name() + " returns", when: []key{shared(funcKey(f).tagged("result"))}}}
	for n, origins := range s.arguments(call) {
		for _, o := range origins {
			o.when = append(slices.Clip(o.when), returns(funcKey(f).param(n)))
			found = merge(found, o)
		}
	}
	return found
}

// isCapped recognises list[:n:n], which append copies before it writes.
func isCapped(e ast.Expr) bool {
	slice, ok := e.(*ast.SliceExpr)
	return ok && slice.Slice3
}

// receiver returns the origins that a method is given, if e selects one.
func (s *scanner) receiver(e *ast.SelectorExpr) []origin {
	sel := s.info.Selections[e]
	if sel == nil || sel.Kind() != types.MethodVal {
		return nil
	}
	recv := sel.Obj().(*types.Func).Signature().Recv().Type()
	if !holdsPointers(recv) {
		return nil
	}
	if is[*types.Pointer](recv) && !is[*types.Pointer](sel.Recv()) && !sel.Indirect() {
		return s.place(e.X)
	}
	return s.target(e.X)
}

// arguments returns the origins that a call gives to each parameter.
func (s *scanner) arguments(call *ast.CallExpr) [][]origin {
	sig, ok := core(s.info.TypeOf(call.Fun)).(*types.Signature)
	if !ok || sig.Params().Len() == 0 && len(call.Args) > 0 {
		return nil
	}
	given := make([][]origin, sig.Params().Len()+1)
	first := 0
	if e, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		given[0] = s.receiver(e)
		if sel := s.info.Selections[e]; sel != nil && sel.Kind() == types.MethodExpr {
			first = 1
		}
	}
	for i, arg := range call.Args {
		n, _ := paramOf(sig, i, false)
		given[n-first] = append(given[n-first], s.target(arg)...)
	}
	return given
}
