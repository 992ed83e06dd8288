// Package vet is the determinism analyser: `retick vet`, and the same under
// `go vet -vettool`.
//
// Each package is boiled down to a summary of what its functions may call and
// what they do that a step must not. A package that holds or imports a game
// joins the summaries that it can see, walks them from the game's roots, and
// reports what none of its imports has reported.
package vet

import (
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
)

var analyzer = &analysis.Analyzer{
	Name:       "determinism",
	Doc:        "report what can make a Retick game's step differ between runs or machines",
	Run:        analyze,
	FactTypes:  []analysis.Fact{new(summaries)},
	ResultType: reflect.TypeFor[verdict](),
}

// A verdict covers a package and what it imports from its own module.
type verdict struct {
	findings []finding
	// steps says, for each step function, whether a sim.Game is built for it.
	steps map[key]bool
}

func analyze(pass *analysis.Pass) (any, error) {
	own := &summary{Package: pass.Pkg.Path()}
	if pass.Module != nil {
		own.Module = pass.Module.Path
	}
	if isLibrary(own.Package, own.Module) {
		return verdict{}, nil
	}
	visible := map[string]*summary{}
	for _, imported := range pass.Pkg.Imports() {
		var fact summaries
		pass.ImportPackageFact(imported, &fact)
		for _, s := range fact.All {
			visible[s.Package] = s
		}
	}
	visible[own.Package] = own
	bare := scan(pass, own, visible)

	var all []*summary
	var known []finding
	for _, path := range slices.Sorted(maps.Keys(visible)) {
		all = append(all, visible[path])
		if visible[path].Module == own.Module {
			known = append(known, visible[path].Findings...)
		}
	}
	found := judge(all, own.Module)
	own.Findings = distinct(append(found.findings, bare...), known)
	for _, f := range own.Findings {
		// The line may be in another package, whose files go vet has not parsed.
		file := pass.Fset.AddFile(f.File, -1, 1)
		file.AddLineColumnInfo(0, f.File, f.Line, f.Column)
		pass.Report(analysis.Diagnostic{Pos: file.Pos(0), Category: f.Kind, Message: f.message()})
	}
	pass.ExportPackageFact(&summaries{all})
	return verdict{append(known, own.Findings...), found.steps}, nil
}
