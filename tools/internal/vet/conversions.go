package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"
)

var narrowIntegers = []types.BasicKind{types.Int8, types.Uint8, types.Int16, types.Uint16, types.Int32, types.Uint32}

// conversion reports a float that becomes an integer of 32 bits or fewer, unless it
// plainly fits an int32. Beyond that, WebAssembly wraps where others saturate, and no
// compiler flag changes it. Conversions to 64 bits saturate everywhere.
func (s *scanner) conversion(call *ast.CallExpr) {
	to := s.info.Types[call.Fun]
	if basic, ok := core(to.Type).(*types.Basic); !to.IsType() || !ok || !slices.Contains(narrowIntegers, basic.Kind()) {
		return
	}
	when, ok := s.isFloat(s.info.TypeOf(call.Args[0]))
	if values := s.span(call.Args[0]); ok && (values.low < math.MinInt32 || values.high > math.MaxInt32) {
		s.report(call.Pos(), site{Kind: narrowing, What: excerpt(call), When: when})
	}
}

// A span holds every value that an expression can have, other than NaN.
type span struct{ low, high float64 }

var unbounded = span{math.Inf(-1), math.Inf(1)}

func spanOf(values ...float64) span {
	if slices.ContainsFunc(values, math.IsNaN) {
		return unbounded
	}
	return span{slices.Min(values), slices.Max(values)}
}

func (a span) largest() float64 { return max(-a.low, a.high) }

func (s *scanner) span(e ast.Expr) span {
	e = ast.Unparen(e)
	if value := s.info.Types[e].Value; value != nil {
		x, _ := constant.Float64Val(constant.ToFloat(value))
		return span{x, x}
	}
	if basic, ok := core(s.info.TypeOf(e)).(*types.Basic); ok && slices.Contains(narrowIntegers, basic.Kind()) {
		values := math.Exp2(8 * float64(s.TypesSizes.Sizeof(basic)))
		if basic.Info()&types.IsUnsigned != 0 {
			return span{0, values - 1}
		}
		return span{-values / 2, values/2 - 1}
	}
	switch e := e.(type) {
	case *ast.Ident:
		if v, ok := s.object(e).(*types.Var); ok && s.locals[v] != nil && s.locals[v].initial != nil && !s.locals[v].changes {
			return s.span(s.locals[v].initial)
		}
	case *ast.UnaryExpr:
		if x := s.span(e.X); e.Op == token.SUB {
			return span{-x.high, -x.low}
		}
	case *ast.BinaryExpr:
		return combine(s.span(e.X), e.Op, s.span(e.Y))
	case *ast.CallExpr:
		return s.callSpan(e)
	}
	return unbounded
}

func combine(a span, op token.Token, b span) span {
	switch {
	case op == token.ADD:
		return spanOf(a.low+b.low, a.high+b.high)
	case op == token.SUB:
		return spanOf(a.low-b.high, a.high-b.low)
	case op == token.MUL:
		return spanOf(a.low*b.low, a.low*b.high, a.high*b.low, a.high*b.high)
	case op == token.QUO && (b.low > 0 || b.high < 0):
		return spanOf(a.low/b.low, a.low/b.high, a.high/b.low, a.high/b.high)
	case op == token.REM:
		return span{-b.largest(), b.largest()}
	}
	return unbounded
}

var (
	unitResults  = names("math.(Sin|Cos|Tanh)", "math/rand(/v2)?.Rand.Float(32|64)", simPackage+".Axis.Float")
	angleResults = names("math.(Asin|Acos|Atan|Atan2)")
	roundings    = names("math.(Floor|Ceil|Trunc|Round|RoundToEven)")
)

func (s *scanner) callSpan(call *ast.CallExpr) span {
	var args []span
	for _, arg := range call.Args {
		args = append(args, s.span(arg))
	}
	switch name := string(s.calleeName(call)); {
	case s.info.Types[call.Fun].IsType():
		return args[0]
	case unitResults.MatchString(name):
		return span{-1, 1}
	case angleResults.MatchString(name):
		return span{-math.Pi, math.Pi}
	case roundings.MatchString(name):
		return span{math.Floor(args[0].low), math.Ceil(args[0].high)}
	case name == "math.Abs":
		return span{0, args[0].largest()}
	case name == "math.Sqrt":
		return span{0, math.Sqrt(args[0].largest())}
	case name == "math.Mod" || name == "math.Remainder":
		return combine(args[0], token.REM, args[len(args)-1])
	case name == "min" || name == "math.Min":
		return fold(args, math.Min)
	case name == "max" || name == "math.Max":
		return fold(args, math.Max)
	case strings.HasSuffix(strings.ToLower(name), ".clamp") && len(args) == 3:
		// Games write their own, so it is known by its name.
		return span{args[1].low, args[2].high}
	}
	return unbounded
}

func fold(spans []span, pick func(a, b float64) float64) span {
	result := spans[0]
	for _, next := range spans[1:] {
		result = span{pick(result.low, next.low), pick(result.high, next.high)}
	}
	return result
}

// noteChanges finds the locals that keep the value that they are declared with.
func (s *scanner) noteChanges(n ast.Node) {
	note := func(target, value ast.Expr) {
		id, _ := ast.Unparen(target).(*ast.Ident)
		v, ok := s.object(target).(*types.Var)
		switch {
		case !ok || isGlobal(v) || v.IsField():
		case s.info.Defs[id] != nil && value != nil && types.Identical(v.Type(), s.info.TypeOf(value)):
			s.local(v).initial = value
		default:
			s.local(v).changes = true
		}
	}
	switch n := n.(type) {
	case *ast.IncDecStmt:
		note(n.X, nil)
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			note(n.X, nil)
		}
	}
	for to, from := range assignments(n) {
		if is[*types.Basic](s.info.TypeOf(to)) {
			note(to, from)
		}
	}
}
