package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

func (s *scanner) loop(n *ast.RangeStmt) {
	t := s.info.TypeOf(n.X)
	if is[*types.Chan](t) {
		s.channel(n, "a range over a channel")
	}
	if is[*types.Map](t) && n.Key != nil && !s.sortedNext(s.at, s.collected(n.Body)) {
		s.report(n.Pos(), site{Kind: mapOrder, What: "the range over the map " + excerpt(n.X)})
	}
}

// collected returns the list that a block appends to, if it does nothing else.
func (s *scanner) collected(block *ast.BlockStmt) ast.Expr {
	if len(block.List) != 1 {
		return nil
	}
	switch only := block.List[0].(type) {
	case *ast.IfStmt:
		if only.Else == nil {
			return s.collected(only.Body)
		}
	case *ast.AssignStmt:
		if s.calleeName(only.Rhs[0]) == "append" {
			return only.Lhs[0]
		}
	}
	return nil
}

// sortedNext reports whether the statement that follows c sorts list.
func (s *scanner) sortedNext(c inspector.Cursor, list ast.Expr) bool {
	next, ok := c.NextSibling()
	if !ok || list == nil {
		return false
	}
	statement, ok := next.Node().(*ast.ExprStmt)
	if !ok || !sorts(s.calleeName(statement.X)) {
		return false
	}
	for n := range ast.Preorder(statement.X.(*ast.CallExpr).Args[0]) {
		if e, ok := n.(ast.Expr); ok && types.ExprString(e) == types.ExprString(list) {
			return true
		}
	}
	return false
}

func sorts(f key) bool {
	return strings.HasPrefix(string(f), "slices.Sort") ||
		slices.Contains([]key{"sort.Sort", "sort.Stable", "sort.Slice", "sort.SliceStable", "sort.Ints", "sort.Strings", "sort.Float64s"}, f)
}

// orderIsLost reports whether what the call at c takes from a map is sorted at
// once, or goes into another map.
func (s *scanner) orderIsLost(c inspector.Cursor) bool {
	switch user := c.Parent().Node().(type) {
	case *ast.CallExpr:
		f := s.calleeName(user)
		if f == "slices.Collect" || f == "slices.AppendSeq" {
			return s.orderIsLost(c.Parent())
		}
		return sorts(f) || f == "maps.Collect" || f == "maps.Insert"
	case *ast.AssignStmt:
		return len(user.Lhs) == 1 && s.sortedNext(c.Parent(), user.Lhs[0])
	case *ast.RangeStmt:
		return s.sortedNext(c.Parent(), s.collected(user.Body))
	}
	return false
}
