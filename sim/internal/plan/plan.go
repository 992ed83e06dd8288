package plan

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Options say what to compile. Name, Type and Limit are required.
type Options struct {
	Name   string // starts each path
	Type   reflect.Type
	Limit  int  // bytes, packed
	Floats bool // are admitted
	Fixed  bool // refuses all that has no fixed size

	Omit   []string       // fields and types to leave out
	Types  []reflect.Type // that an interface may hold, beside those that are found
	Shared []reflect.Type // of the values that are shared
}

// Plan is a compiled type. It is immutable.
type Plan struct {
	*Schema
	// Fingerprint is a hash of the schema, less the types that were found in the program:
	// two builds of one game need not link all the same.
	Fingerprint uint64
	// Plain is nil unless the type is all numbers and bools, each as wide in memory as packed.
	Plain *Plain
	// Flat is set if a copy of the type's bytes is a whole copy.
	Flat bool
	// Tracks is set if a value may refer to things that are left out.
	Tracks bool

	options        Options
	shared         []*node
	classes, nodes int // how many
}

var plans sync.Map

// Compile returns the plan for some options. It refuses every field that can never work,
// with its path and the mend.
func Compile(o Options) (*Plan, error) {
	key := fmt.Sprintf("%q %d %t %t %q %d", o.Name, o.Limit, o.Floats, o.Fixed, o.Omit, len(o.Types))
	for _, t := range slices.Concat([]reflect.Type{o.Type}, o.Types, o.Shared) {
		key += fmt.Sprintf(" %p", t)
	}
	if p, ok := plans.Load(key); ok {
		return p.(*Plan), nil
	}
	p, err := compile(o, nil, 0)
	if err == nil {
		plans.Store(key, p)
	}
	return p, err
}

// As returns a plan that packs the same type as an earlier build's schema has it. Since then
// the type may have gained fields, reordered them and lengthened arrays.
func (p *Plan) As(earlier *Schema) (*Plan, error) {
	if earlier.text == p.text {
		return p, nil
	}
	return compile(p.options, earlier, 8*p.nodes+1000)
}

func compile(o Options, earlier *Schema, mostNodes int) (_ *Plan, err error) {
	defer catch(&err)
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return nil, errors.New("this processor is big-endian, which Retick does not support")
	}
	c := &compiler{
		Options: o, omit: newOmissions(o.Omit), most: mostNodes,
		memo: map[pairing]*node{}, names: map[string]reflect.Type{}, alike: map[shape][]*node{},
	}
	p := &Plan{Schema: &Schema{name: o.Name}, options: o}
	if earlier == nil {
		p.root = c.compile(o.Type, nil)
	} else {
		p.root = c.compile(o.Type, earlier.root)
	}
	listed := map[string]*node{}
	for _, t := range o.Types {
		listed[c.nameOf(t)] = c.compile(t, earlier.named(c.nameOf(t)))
	}
	for _, t := range o.Shared {
		p.shared = append(p.shared, c.compile(t, nil))
	}
	found := c.findDynamics(earlier)
	for _, n := range c.nodes {
		if err := n.measure(0); err != nil {
			return nil, fmt.Errorf("%s holds %v, which %w", o.Name, n.typ, err)
		}
	}
	if p.root.width > o.Limit {
		return nil, fmt.Errorf("%s packs to %d bytes: the most is %d", o.Name, p.root.width, o.Limit)
	}
	err = p.refusals(listed)
	if earlier == nil {
		err = cmp.Or(err, c.omit.check(o.Omit))
	}
	if err != nil {
		return nil, err
	}

	c.chooseStandards()
	p.flattenAll(c.nodes, found)
	p.classes, p.nodes = c.classes, len(c.nodes)
	p.Fingerprint = xxhash.Sum64(p.describe(nil, listed))
	p.text = string(p.describe([]byte(o.Name+" "), found))
	p.types = index(p.root, found)
	p.Plain, p.Flat = newPlain(p.Schema), len(p.root.words) == 0
	p.Tracks = slices.ContainsFunc(c.nodes, (*node).tracked)
	return p, nil
}

// flattenAll prepares every node that a worker can meet as a whole.
func (p *Plan) flattenAll(nodes []*node, found map[string]*node) {
	whole := append([]*node{p.root}, p.shared...)
	for _, n := range found {
		whole = append(whole, n)
	}
	for _, n := range nodes {
		switch n.kind {
		case reflect.Map:
			whole = append(whole, n.key, n.elem)
		case reflect.Pointer, reflect.Slice:
			unit, _ := n.elem.unit()
			whole = append(whole, unit, unit.standard)
		}
	}
	for _, n := range whole {
		unit, _ := n.rootUnit()
		n.flatten()
		unit.flatten()
	}
}

// refusals lists the fields that can never work. A type that shared data has too may only
// ever stand there, so it is left for a snapshot to refuse.
func (p *Plan) refusals(listed map[string]*node) error {
	inShared := reachable(p.shared...)
	sharesFunc := func(n *node) bool {
		return slices.ContainsFunc(inShared, func(shared *node) bool { return shared.class == n.class })
	}
	var all []error
	seen := map[*node]bool{}
	var check func(path string, n *node)
	check = func(path string, n *node) {
		switch {
		case n.kind == refused && (n.isFloat() || !sharesFunc(n)):
			all = append(all, fmt.Errorf("%s %s", path, n.problem))
		case n.kind == reflect.Func && !sharesFunc(n):
			all = append(all, fmt.Errorf("%s %s", path, funcProblem))
		case n.kind == reflect.Map && slices.ContainsFunc(n.key.inside(), func(part *node) bool { return part.kind == omitted }):
			all = append(all, fmt.Errorf("%s has keys that are not state: use a number or a name as the key; or, %s", path, leaveOut))
		case !seen[n]:
			seen[n] = true
			n.parts(func(step string, part *node) { check(path+step, part) })
		}
	}
	check(p.name, p.root)
	for _, name := range sortedNames(listed) {
		check("Game.Types: ("+name+")", listed[name])
	}
	return errors.Join(all...)
}

const funcProblem = "is a function that another machine cannot find: list it in Game.Shared, " +
	"or for a closure keep what it captures in the state and switch on a number; or, " + leaveOut

// inside returns a node and those that it holds by value.
func (n *node) inside() []*node {
	all := []*node{n}
	if n.kind == reflect.Array || n.kind == reflect.Struct {
		n.parts(func(_ string, part *node) { all = append(all, part.inside()...) })
	}
	return all
}
