package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// A scanner writes one package's summary.
type scanner struct {
	*analysis.Pass
	info    *types.Info
	out     *summary
	visible map[string]*summary
	allowed allowances
	edges   map[edge]bool

	literals map[*ast.FuncLit]key
	locals   map[*types.Var]*local
	// initialisers holds what the package's own constants and variables are declared as.
	initialisers map[types.Object]ast.Expr
	// stored holds the function values that go into a field or a package
	// variable. They run where that is read, not where they are written.
	stored map[ast.Node]bool

	// Where the scan is.
	at   inspector.Cursor
	in   key // the innermost function
	sig  *types.Signature
	decl *types.Func // the outermost; nil in a package variable's initialiser
}

// scan fills out, and returns the package's allow comments that lack a reason.
func scan(pass *analysis.Pass, out *summary, visible map[string]*summary) []finding {
	s := &scanner{
		Pass: pass, info: pass.TypesInfo, out: out, visible: visible, edges: map[edge]bool{},
		literals: map[*ast.FuncLit]key{}, locals: map[*types.Var]*local{}, stored: map[ast.Node]bool{},
		initialisers: map[types.Object]ast.Expr{},
	}
	var bare []finding
	s.allowed, bare = readAllowances(pass.Fset, pass.Files)
	// A use can come before the assignment that explains it, so there are two passes.
	files := inspector.New(pass.Files).Root()
	count := map[key]int{}
	s.in = key(out.Package + ".init")
	s.descend(files, func(n ast.Node) {
		if lit, ok := n.(*ast.FuncLit); ok {
			count[s.in]++
			s.literals[lit] = key(fmt.Sprintf("%s.func%d", s.in, count[s.in]))
			out.Functions = append(out.Functions, s.literals[lit])
		}
		s.declare(n)
		s.noteChanges(n)
	})
	s.descend(files, s.visit)
	return bare
}

// descend visits parents before their children, and keeps track of where it is.
func (s *scanner) descend(parent inspector.Cursor, visit func(ast.Node)) {
	for c := range parent.Children() {
		in, sig, decl := s.in, s.sig, s.decl
		if d, ok := c.Node().(*ast.FuncDecl); ok {
			s.decl = s.info.Defs[d.Name].(*types.Func)
			s.in, s.sig = funcKey(s.decl), s.decl.Signature()
		}
		s.at = c
		visit(c.Node())
		if lit, ok := c.Node().(*ast.FuncLit); ok {
			s.in, s.sig = s.literals[lit], s.info.TypeOf(lit).(*types.Signature)
		}
		s.descend(c, visit)
		s.in, s.sig, s.decl = in, sig, decl
	}
}

func (s *scanner) visit(n ast.Node) {
	s.floats(n)
	s.fixedPoint(n)
	s.mutations(n)
	for to, from := range assignments(n) {
		s.assign(to, from)
	}
	switch n := n.(type) {
	case *ast.FuncDecl:
		s.out.Functions = append(s.out.Functions, s.in)
		s.methodRoot()
	case *ast.FuncLit:
		s.mention(n)
	case *ast.Ident:
		s.instantiate(n)
		if sel, ok := s.at.Parent().Node().(*ast.SelectorExpr); !ok || sel.Sel != n {
			s.mention(n)
		}
	case *ast.SelectorExpr:
		s.mention(n)
	case *ast.CompositeLit:
		s.compose(n)
	case *ast.CallExpr:
		s.call(n)
	case *ast.ReturnStmt:
		s.ret(n)
	case *ast.TypeAssertExpr:
		s.assert(n.Type)
	case *ast.CaseClause:
		for _, e := range n.List {
			s.assert(e)
		}
	case *ast.RangeStmt:
		s.loop(n)
	case *ast.GoStmt:
		s.report(n.Pos(), site{Kind: concurrent, What: "a goroutine"})
	case *ast.SelectStmt:
		s.report(n.Pos(), site{Kind: concurrent, What: "select"})
	case *ast.SendStmt:
		s.channel(n, "a channel send")
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			s.channel(n, "a channel receive")
		}
	}
}

// channel leaves the cases of a select to the one finding at its top.
func (s *scanner) channel(n ast.Node, what string) {
	for c := range s.at.Enclosing((*ast.CommClause)(nil)) {
		if n.Pos() < c.Node().(*ast.CommClause).Colon {
			return
		}
	}
	s.report(n.Pos(), site{Kind: concurrent, What: what})
}

// report adds a site, in the function being scanned unless it names another.
func (s *scanner) report(pos token.Pos, found site) {
	if found.In == "" {
		found.In = s.in
	}
	found.At = s.Fset.Position(pos)
	if !s.allowed.covers(found.At) {
		s.out.Sites = append(s.out.Sites, found)
	}
}

func (s *scanner) link(from key, to ...key) {
	for _, k := range to {
		if e := (edge{from, k, s.silenced()}); !s.edges[e] {
			s.edges[e] = true
			s.out.Edges = append(s.out.Edges, e)
		}
	}
}

func (s *scanner) silenced() bool { return s.allowed.covers(s.Fset.Position(s.at.Node().Pos())) }

func (s *scanner) claim(claim key, when ...key) {
	s.out.Clauses = append(s.out.Clauses, clause{claim, when})
}

// opaque reports whether an object is of a library that has no summary.
func (s *scanner) opaque(o types.Object) bool {
	return o.Pkg() == nil || s.visible[o.Pkg().Path()] == nil
}

// callee returns the function or method that a call names, if it names one.
func (s *scanner) callee(call *ast.CallExpr) *types.Func {
	f, _ := typeutil.Callee(s.info, call).(*types.Func)
	return f
}

// calleeName returns a name such as "slices.Sort" or "append", or none.
func (s *scanner) calleeName(n ast.Node) key {
	if call, ok := n.(*ast.CallExpr); ok {
		switch o := typeutil.Callee(s.info, call).(type) {
		case *types.Func:
			return funcKey(o)
		case *types.Builtin:
			return key(o.Name())
		}
	}
	return ""
}

// object returns what a name or a selector stands for.
func (s *scanner) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return s.info.ObjectOf(e)
	case *ast.SelectorExpr:
		return s.info.ObjectOf(e.Sel)
	}
	return nil
}

// field returns the selection that e makes, if e selects a field.
func (s *scanner) field(e ast.Expr) *types.Selection {
	if e, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if sel := s.info.Selections[e]; sel != nil && sel.Kind() == types.FieldVal {
			return sel
		}
	}
	return nil
}

// assignments yields each target of a statement, with the expression that
// its value is, or is a part of.
func assignments(n ast.Node) func(func(to, from ast.Expr) bool) {
	var to, from []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		to, from = n.Lhs, n.Rhs
	case *ast.RangeStmt:
		to, from = []ast.Expr{n.Key, n.Value}, []ast.Expr{n.X}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			to = append(to, name)
		}
		from = n.Values
	}
	return func(yield func(to, from ast.Expr) bool) {
		for i, e := range to {
			if e != nil && len(from) > 0 && !yield(e, from[min(i, len(from)-1)]) {
				return
			}
		}
	}
}
