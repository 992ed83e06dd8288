package vet

import (
	"fmt"
	"go/token"
	"go/types"
	"path"
	"strings"
)

// A key names something in the same way in every package's analysis. A
// function's key is its full name, such as "example.com/pong.Rules.Step". Any
// other starts with a word and a space, and is either a slot, which holds
// function values, or a claim, which clauses prove.
type key string

func (k key) tagged(tag string) key { return key(tag) + " " + k }

// param names a function's parameter. A receiver is number 0, and the others
// count from 1.
func (k key) param(n int) key { return key(fmt.Sprintf("%s#%d", k, n)) }

func (k key) isFunction() bool { return !strings.Contains(string(k), " ") }
func (k key) short() string    { return path.Base(string(k)) }

// The claims.
func writes(param key) key  { return param.tagged("writes") }  // its function writes through it
func returns(param key) key { return param.tagged("returns") } // its function's result points into it
func shared(slot key) key   { return slot.tagged("shared") }   // it points outside the state
func floating(T key) key    { return T.tagged("floating") }    // the type parameter is given a float
func built(S key) key       { return S.tagged("built") }       // a sim.Game has this state
func lenient(S key) key     { return S.tagged("lenient") }     // and sets AllowFloats

func funcKey(f *types.Func) key {
	f = f.Origin()
	if recv := f.Signature().Recv(); recv != nil {
		return typeKey(recv.Type()) + "." + key(f.Name())
	}
	return objectKey(f)
}

func objectKey(o types.Object) key {
	if o.Pkg() == nil {
		return key(o.Name())
	}
	return key(o.Pkg().Path() + "." + o.Name())
}

// typeKey ignores a pointer and type arguments. Types with no name share a key.
func typeKey(t types.Type) key {
	if named, ok := pointee(t).(*types.Named); ok {
		return objectKey(named.Obj())
	}
	return "_"
}

// A summary is all that a package's importers need to know of it. Nothing in
// it is judged yet: what a root reaches is known only further downstream.
type summary struct {
	Package, Module string
	Roots           []root
	Games           []key // the states of the sim.Games that it builds
	Functions       []key // those that it declares, closures too
	Edges           []edge
	Sites           []site
	Clauses         []clause
	// Findings holds what it reported, so that its importers do not.
	Findings []finding
}

// A root is a function that the engine needs to be deterministic.
type root struct {
	Key, State key
	Field      string // such as "Game.Predict", if Key was given as one
	Step       bool
}

// An edge says that To can run if From can.
type edge struct {
	From, To key
	Allowed  bool // a comment covers it
}

// A site is a finding if a root reaches In, all of When hold and Unless does not.
type site struct {
	In     key
	At     token.Position
	Kind   kind
	What   string
	When   []key
	Unless key
}

// A clause proves Claim if all of When hold. A function's key holds if a root
// reaches it.
type clause struct {
	Claim key
	When  []key
}

// summaries is a package's fact. It holds those of all its dependencies too,
// because go vet hands on the package facts of direct imports only.
type summaries struct{ All []*summary }

func (*summaries) AFact() {}
