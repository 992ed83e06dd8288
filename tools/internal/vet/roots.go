package vet

import (
	"go/ast"
	"go/constant"
	"go/types"
)

const (
	simPackage  = engine + "/sim"
	portPackage = engine + "/netplay/ebitenrun"
)

// stateOf returns S if f is a Step(*S, *sim.Tick) or an Init(*S, sim.Setup).
func stateOf(f *types.Func) (state types.Type, ok bool) {
	params := f.Signature().Params()
	if f.Signature().Recv() == nil || params.Len() != 2 || !is[*types.Pointer](params.At(0).Type()) {
		return nil, false
	}
	second := typeKey(params.At(1).Type())
	return pointee(params.At(0).Type()),
		f.Name() == "Step" && second == simPackage+".Tick" || f.Name() == "Init" && second == simPackage+".Setup"
}

// isRules reports whether t has a step function for a state other than itself.
func isRules(t types.Type) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, "Step")
	step, ok := found.(*types.Func)
	if !ok {
		return false
	}
	state, ok := stateOf(step)
	return ok && typeKey(state) != typeKey(t)
}

func (s *scanner) methodRoot() {
	if state, ok := stateOf(s.decl); ok {
		s.out.Roots = append(s.out.Roots, root{Key: s.in, State: stateKey(state), Step: s.decl.Name() == "Step"})
	}
	// The Update of a game for ebitenrun.Port is its step, and Port allows floats.
	if sig := s.decl.Signature(); sig.Recv() != nil && s.decl.Name() == "Update" && sig.Params().Len() == 1 && typeKey(sig.Params().At(0).Type()) == portPackage+".Tick" {
		state := typeKey(sig.Recv().Type())
		s.out.Roots = append(s.out.Roots, root{Key: s.in, State: state, Step: true})
		s.claim(built(state))
		s.claim(lenient(state))
	}
}

// portRoot looks at the function that a call gives ebitenrun.Port, which stands for an Init.
func (s *scanner) portRoot(callee *types.Func, call *ast.CallExpr) {
	if callee == nil || funcKey(callee) != portPackage+".Port" || len(call.Args) < 2 {
		return
	}
	if newGame, ok := core(s.info.TypeOf(call.Args[1])).(*types.Signature); ok {
		state := typeKey(newGame.Results().At(0).Type())
		s.out.Games = append(s.out.Games, state)
		for _, k := range s.sources(call.Args[1], false) {
			s.out.Roots = append(s.out.Roots, root{Key: k, State: state, Field: "Port"})
		}
	}
}

// stateArgument returns the S of a sim.Game or a sim.Codec.
func stateArgument(t types.Type) key { return stateKey(pointee(t).(*types.Named).TypeArgs().At(0)) }

// stateKey ties roots to their sim.Game, so it tells unnamed types apart.
func stateKey(t types.Type) key {
	if _, named := types.Unalias(t).(*types.Named); named {
		return typeKey(t)
	}
	return key(types.Unalias(t).String())
}

func (s *scanner) noteGame(t types.Type) {
	if typeKey(t) == simPackage+".Game" {
		s.out.Games = append(s.out.Games, stateArgument(t))
		s.claim(built(stateArgument(t)))
	}
}

// fieldRoot looks at a value that is given to a field of a sim.Game or a sim.Codec.
func (s *scanner) fieldRoot(owner types.Type, field string, value ast.Expr, sources []key) {
	name := "Codec." + field
	switch typeKey(owner) {
	case simPackage + ".Codec":
	case simPackage + ".Game":
		name = "Game." + field
	default:
		return
	}
	switch name {
	case "Game.Rules":
		s.noteGame(owner)
	case "Game.AllowFloats":
		if known := s.info.Types[value].Value; known == nil || constant.BoolVal(known) {
			s.claim(lenient(stateArgument(owner)))
		}
	case "Game.Predict", "Game.Result", "Codec." + field:
		for _, k := range sources {
			s.out.Roots = append(s.out.Roots, root{Key: k, State: stateArgument(owner), Field: name})
		}
	}
}
