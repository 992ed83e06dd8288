package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// isFloat reports whether t can be a float, and for a type parameter when.
func (s *scanner) isFloat(t types.Type) (when []key, ok bool) {
	param, ok := types.Unalias(t).(*types.TypeParam)
	if !ok || s.decl == nil {
		return nil, !ok && isBasic(t, types.IsFloat|types.IsComplex)
	}
	generic := objectKey(s.decl)
	if recv := s.decl.Signature().Recv(); recv != nil {
		generic = typeKey(recv.Type())
	}
	return []key{floating(generic.param(param.Index()))}, true
}

func (s *scanner) floats(n ast.Node) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if s.info.Types[n].Value == nil {
			s.arithmetic(n, n.Op, n.OpPos)
		}
	case *ast.AssignStmt:
		s.arithmetic(n.Lhs[0], n.Tok, n.TokPos)
	case *ast.IncDecStmt:
		s.arithmetic(n.X, n.Tok, n.TokPos)
	case *ast.CallExpr:
		s.conversion(n)
	}
}

var operators = []token.Token{
	token.ADD, token.SUB, token.MUL, token.QUO, token.INC, token.DEC,
	token.ADD_ASSIGN, token.SUB_ASSIGN, token.MUL_ASSIGN, token.QUO_ASSIGN,
}

func (s *scanner) arithmetic(result ast.Expr, op token.Token, pos token.Pos) {
	when, ok := s.isFloat(s.info.TypeOf(result))
	if !ok || !slices.Contains(operators, op) {
		return
	}
	what := excerpt(result)
	if _, binary := result.(*ast.BinaryExpr); !binary {
		what = op.String() + " on " + what
	}
	s.report(pos, site{Kind: anyFloat, What: what, When: when})
}

// excerpt returns an expression's text, cut to fit in a message.
func excerpt(e ast.Expr) string {
	const most = 48
	text := []rune(types.ExprString(e))
	if len(text) > most {
		return string(text[:most]) + "…"
	}
	return string(text)
}
