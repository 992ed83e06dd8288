package vet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A kind is one way to break determinism.
type kind uint8

const (
	clock kind = iota
	random
	mapOrder
	anyFloat // only in a game that does not set AllowFloats
	narrowing
	rawProduct
	rawQuotient
	bareNumber
	shrinking
	concurrent
	globalWrite
	rulesWrite
	inputOutput
	bareAllow
)

var kinds = [...]struct{ name, harm, fix string }{
	clock:       {"clock", "depends on the clock", "count ticks in the state, or use Tick.Frame"},
	random:      {"random", "differs on every run", "keep an rng.Source in the state, seeded from Setup.Seed"},
	mapOrder:    {"map-order", "goes in a random order", "sort first, as in slices.Sorted(maps.Keys(m)), or use an array"},
	anyFloat:    {"float", "is float arithmetic in a game that does not set AllowFloats", "set Game.AllowFloats and build with retick build, or use fixed.Num"},
	narrowing:   {"float", "differs in WebAssembly if the float is out of range", "go by way of 64 bits, as in int32(int64(x)), or clamp it with min and max"},
	rawProduct:  {"fixed", "multiplies two fixed.Nums as integers, which is 65536 times too large", "use a.Mul(b), or convert a plain count in place: a * fixed.Num(n)"},
	rawQuotient: {"fixed", "divides two fixed.Nums as integers, which gives a plain count", "use a.Div(b), or convert the count: int32(a / b)"},
	bareNumber:  {"fixed", "is that many 65536ths as a fixed.Num", "write fixed.Int(n) or n * fixed.One, or fixed.Num(n) if you mean it"},
	shrinking:   {"fixed", "shortens it a little each time", "use Vec.Turn for a heading, or keep a fixed.Angle and rotate the original"},
	concurrent:  {"concurrency", "depends on the scheduler", "do the work in order, with plain calls and slices"},
	globalWrite: {"write", "is not undone by a rollback", "keep the value in the state"},
	rulesWrite:  {"write", "is not undone by a rollback", "keep the value in the state; Rules hold only what never changes"},
	inputOutput: {"io", "reaches outside the simulation", "take input from Tick.Inputs, send output with Tick.Emit, and load data before the match"},
	bareAllow:   {"allow", "has no reason, so it silences nothing", "say why the line is safe: //retick:allow REASON"},
}

type finding struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Column  int      `json:"column"`
	Kind    string   `json:"kind"`
	Problem string   `json:"problem"`
	Path    []string `json:"path"`
	Fix     string   `json:"mend"`
}

func (s site) finding(path []string) finding {
	k := kinds[s.Kind]
	return finding{s.At.Filename, s.At.Line, s.At.Column, k.name, s.What + " " + k.harm, path, k.fix}
}

// id is equal for findings that count as one: a line has one of each kind.
func (f finding) id() string { return fmt.Sprintf("%s:%d:%s", f.File, f.Line, f.Kind) }

func (f finding) message() string {
	if len(f.Path) == 0 {
		return f.Problem + ": " + f.Fix
	}
	return fmt.Sprintf("%s (in %s): %s", f.Problem, strings.Join(f.Path, " → "), f.Fix)
}

func (f finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.message())
}

// distinct keeps the first finding of each id that is not among known, and
// sorts those by place.
func distinct(findings, known []finding) []finding {
	seen := map[string]bool{}
	for _, f := range known {
		seen[f.id()] = true
	}
	kept := []finding{}
	for _, f := range findings {
		if !seen[f.id()] {
			seen[f.id()] = true
			kept = append(kept, f)
		}
	}
	slices.SortStableFunc(kept, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return kept
}
