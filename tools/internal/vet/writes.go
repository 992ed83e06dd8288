package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func (s *scanner) mutations(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt, *ast.RangeStmt:
		for to := range assignments(n) {
			s.overwrite(to)
		}
	case *ast.IncDecStmt:
		s.overwrite(n.X)
	case *ast.SelectorExpr:
		// Here and not at the call, so that a method value counts too.
		if f, ok := s.object(n).(*types.Func); ok {
			s.hand(n.Pos(), funcKey(f), s.opaque(f), 0, s.receiver(n))
		}
	case *ast.CallExpr:
		name, f := s.calleeName(n), s.callee(n)
		if name == "" || name == "append" && isCapped(n.Args[0]) {
			return
		}
		for i, origins := range s.arguments(n) {
			s.hand(n.Pos(), name, f == nil || s.opaque(f), i, origins)
		}
	}
}

func (s *scanner) overwrite(e ast.Expr) {
	s.write(e.Pos(), "the write to ", s.place(e))
	// A closure that was made before the match keeps its variables between steps.
	if v, ok := s.object(s.base(e)).(*types.Var); ok && s.locals[v] != nil && s.locals[v].owner != s.in {
		s.report(e.Pos(), site{Kind: globalWrite, What: "the write to the captured variable " + v.Name(), Unless: s.locals[v].owner})
	}
}

// base returns x for x.f[i] and the like.
func (s *scanner) base(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	if s.field(e) != nil {
		return s.base(e.(*ast.SelectorExpr).X)
	} else if x := operand(e); x != nil {
		return s.base(x)
	}
	return e
}

// hand notes that parameter n of a function is given memory of these origins.
func (s *scanner) hand(pos token.Pos, f key, opaque bool, n int, origins []origin) {
	if len(origins) == 0 {
		return
	}
	what := f.short() + "'s write to "
	if opaque {
		if !alwaysReported(f) && n < len(writers) && writers[n].MatchString(string(f)) {
			s.write(pos, what, origins)
		}
		return
	}
	s.write(pos, what, origins, writes(f.param(n)))
	s.share(f.param(n).tagged("param"), origins)
}

// write reports a write where the memory is named, and else leaves it to the caller.
func (s *scanner) write(pos token.Pos, what string, origins []origin, when ...key) {
	for _, o := range origins {
		if all := slices.Concat(o.when, when); o.param == "" {
			s.report(pos, site{Kind: o.kind, What: what + o.name, When: all})
		} else if !s.silenced() {
			s.claim(writes(o.param), all...)
		}
	}
}

// share notes that a slot points outside the state if one of the origins does.
func (s *scanner) share(slot key, origins []origin) {
	for _, o := range origins {
		when := append(slices.Clip(o.when), s.in)
		if o.param != "" {
			when = append(when, shared(o.param.tagged("param")))
		}
		s.claim(shared(slot), when...)
	}
}

// keepPointer looks at a value that is stored in a field. One that came from
// that field, as in l.items = append(l.items, x), says nothing new.
func (s *scanner) keepPointer(field key, value ast.Expr) {
	if origins := s.target(value); !slices.ContainsFunc(origins, func(o origin) bool { return o.via == field }) {
		s.share(field, origins)
	}
}

func (s *scanner) returnPointer(e ast.Expr) {
	for _, o := range s.target(e) {
		if o.param != "" {
			s.claim(returns(o.param), o.when...)
		} else {
			s.claim(shared(s.in.tagged("result")), o.when...)
		}
	}
}
