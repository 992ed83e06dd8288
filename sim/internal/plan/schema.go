package plan

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Schema is the names, kinds and order of a type's fields. With it, packed values can be read
// without the type. As text, a type of fixed size is spelt out on one line:
//
//	State {X [2]int32;Over bool;}
//
// Any other refers to its structs by name, and has a line for each:
//
//	State "main.World"
//	"main.World" {Tanks []*"main.Tank";Sprite -;}
//	"main.Tank" {X float64;}
type Schema struct {
	name  string
	text  string
	root  *node
	types map[string]*node
}

func (s *Schema) String() string { return s.text }

// Fixed reports whether every value packs to the same length.
func (s *Schema) Fixed() bool { return s.root.fixed }

// Size returns the length of a packed value, or 0 if that varies.
func (s *Schema) Size() int {
	if !s.root.fixed {
		return 0
	}
	return s.root.width
}

func (s *Schema) named(name string) *node {
	if s == nil {
		return nil
	}
	return s.types[name]
}

func sortedNames(types map[string]*node) []string { return slices.Sorted(maps.Keys(types)) }

// index returns the dynamic types, and each named one that they or the root lead to.
func index(root *node, dynamics map[string]*node) map[string]*node {
	types, roots := maps.Clone(dynamics), []*node{root}
	for _, name := range sortedNames(dynamics) {
		roots = append(roots, dynamics[name])
	}
	for _, n := range reachable(roots...) {
		if n.name != "" && types[n.name] == nil {
			types[n.name] = n
		}
	}
	return types
}

// describe appends the text of the root, and of some dynamic types.
func (s *Schema) describe(text []byte, dynamics map[string]*node) []byte {
	if s.root.fixed {
		return s.root.spell(text, false)
	}
	text = s.root.refer(text, true)
	types := index(s.root, dynamics)
	for _, name := range sortedNames(types) {
		text = types[name].spell(fmt.Appendf(text, "\n%q ", name), true)
	}
	return text
}

func (n *node) refer(text []byte, byName bool) []byte {
	if byName && n.name != "" {
		return strconv.AppendQuote(text, n.name)
	}
	return n.spell(text, byName)
}

func (n *node) spell(text []byte, byName bool) []byte {
	switch n.kind {
	case reflect.Struct:
		text = append(text, '{')
		for _, f := range n.fields {
			text = append(f.refer(fmt.Appendf(text, "%s ", f.name), byName), ';')
		}
		return append(text, '}')
	case reflect.Array:
		return n.elem.refer(fmt.Appendf(text, "[%d]", n.count), byName)
	case reflect.Slice:
		return n.elem.refer(append(text, "[]"...), byName)
	case reflect.Pointer:
		return n.elem.refer(append(text, '*'), byName)
	case reflect.Map:
		return n.elem.refer(append(n.key.refer(append(text, "map["...), byName), ']'), byName)
	case omitted:
		return append(text, '-')
	case refused:
		return append(text, '!')
	}
	return append(text, n.kind.String()...)
}

// Parse reads a schema's text, which may come from a file.
func Parse(text string) (*Schema, error) {
	p := parser{rest: text, types: map[string]*node{}}
	s := &Schema{name: p.word(), text: text, types: p.types}
	p.need(" ")
	s.root = p.node(0)
	for !p.bad && p.take("\n") {
		named := p.named()
		p.need(" ")
		p.bad = p.bad || named.kind != reflect.Invalid || strings.HasPrefix(p.rest, `"`)
		p.spelling(named, 0)
	}
	for _, n := range p.nodes {
		p.bad = p.bad || n.kind == reflect.Invalid || n.measure(0) != nil
	}
	if p.bad || p.rest != "" || s.root.width > MaxSize {
		return nil, errors.New("the description of a type's fields is not valid")
	}
	return s, nil
}

type parser struct {
	rest  string
	bad   bool
	nodes []*node
	types map[string]*node
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) need(prefix string) { p.bad = p.bad || !p.take(prefix) }

func (p *parser) word() (word string) {
	rest := strings.TrimLeftFunc(p.rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	word, p.rest = p.rest[:len(p.rest)-len(rest)], rest
	p.bad = p.bad || word == "" || len(word) > maxName
	return word
}

func (p *parser) newNode() *node {
	p.nodes = append(p.nodes, new(node))
	return p.nodes[len(p.nodes)-1]
}

// named returns the node of a quoted name, which its own line fills in.
func (p *parser) named() *node {
	quoted, _ := strconv.QuotedPrefix(p.rest)
	name, err := strconv.Unquote(quoted)
	// A name reaches terminals and logs as part of a path.
	p.bad = p.bad || err != nil || name == "" || len(name) > maxName || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) })
	p.rest = p.rest[len(quoted):]
	if p.types[name] == nil {
		p.types[name] = p.newNode()
		p.types[name].name = name
	}
	return p.types[name]
}

func (p *parser) node(depth int) *node {
	if strings.HasPrefix(p.rest, `"`) {
		return p.named()
	}
	n := p.newNode()
	p.spelling(n, depth)
	return n
}

func (p *parser) spelling(n *node, depth int) {
	switch {
	case p.bad || depth > maxNesting:
		p.bad = true
	case p.take("{"):
		taken := map[string]bool{}
		for n.kind = reflect.Struct; !p.bad && !p.take("}"); p.need(";") {
			name := p.word()
			p.bad, taken[name] = p.bad || taken[name], true
			p.need(" ")
			n.fields = append(n.fields, field{name: name, node: p.node(depth + 1)})
		}
	case p.take("[]"):
		n.kind, n.elem = reflect.Slice, p.node(depth+1)
	case p.take("["):
		count, err := strconv.Atoi(p.word())
		p.bad = p.bad || err != nil || count > 1<<30
		p.need("]")
		n.kind, n.count, n.elem = reflect.Array, count, p.node(depth+1)
	case p.take("*"):
		n.kind, n.elem = reflect.Pointer, p.node(depth+1)
	case p.take("map["):
		n.kind, n.key = reflect.Map, p.node(depth+1)
		p.need("]")
		n.elem = p.node(depth + 1)
	case p.take("-"):
		n.kind = omitted
	case p.take("!"):
		n.kind = refused
	default:
		name := p.word()
		for _, kind := range append(slices.Collect(maps.Keys(numberWidths)), reflect.String, reflect.Interface, reflect.Func) {
			if kind.String() == name {
				n.kind = kind
			}
		}
	}
}

// SignedBytes returns the places in a packed value of fixed size that belong to signed integers.
func (s *Schema) SignedBytes() []int { return s.root.signedBytes(nil, 0) }

func (n *node) signedBytes(places []int, at int) []int {
	for _, f := range n.fields {
		places, at = f.signedBytes(places, at), at+f.width
	}
	for i := range n.count {
		places = n.elem.signedBytes(places, at+i*n.elem.width)
	}
	for i := 0; i < n.width && n.kind >= reflect.Int8 && n.kind <= reflect.Int64; i++ {
		places = append(places, at+i)
	}
	return places
}
