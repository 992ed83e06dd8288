package vet

import "slices"

// A walk is what one root reaches, breadth first.
//
// It stops at a call that a comment allows, unless the call goes to another module.
// That module is then crossed unchecked, since it may call the game back, as a physics
// library calls a contact listener.
type walk struct {
	*program
	root    root
	module  string
	checked []key
	caller  map[stop]stop
}

type stop struct {
	key
	unchecked bool
}

func (p *program) walk(r root, module string) walk {
	queue := []stop{{key: r.Key}}
	w := walk{program: p, root: r, module: module, caller: map[stop]stop{queue[0]: {}}}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		if !from.unchecked {
			p.reached[from.key] = true
			w.checked = append(w.checked, from.key)
		}
		for _, e := range p.edges[from.key] {
			if e.Allowed && !from.unchecked && !w.isForeign(e.To) {
				continue
			}
			to := stop{e.To, (from.unchecked || e.Allowed) && !w.isOwn(e.To)}
			if _, seen := w.caller[to]; !seen {
				w.caller[to] = from
				queue = append(queue, to)
			}
		}
	}
	return w
}

// isOwn reports whether k is a function of the game's module. Slots are neither own nor foreign.
func (w walk) isOwn(k key) bool {
	module, declared := w.modules[k]
	return declared && (module == w.module || module == w.modules[w.root.Key])
}

func (w walk) isForeign(k key) bool {
	_, declared := w.modules[k]
	return declared && !w.isOwn(k)
}

// functions returns the calls that lead to a checked key, from the root on.
func (w walk) functions(to key) (calls []key) {
	for at := (stop{key: to}); at.key != ""; at = w.caller[at] {
		if at.isFunction() {
			calls = append(calls, at.key)
		}
	}
	slices.Reverse(calls)
	return calls
}

func (w walk) path(to key) (names []string) {
	if w.root.Field != "" {
		names = append(names, w.root.Field)
	}
	for _, f := range w.functions(to) {
		names = append(names, f.short())
	}
	return names
}

// exit returns the last call on the way to a key that leaves the game's module for good.
func (w walk) exit(to key) edge {
	calls := w.functions(to)
	for i, f := range slices.Backward(calls) {
		if w.isOwn(f) {
			if slices.ContainsFunc(calls[i:], w.isForeign) {
				return edge{From: f, To: calls[i+1]}
			}
			break
		}
	}
	return edge{}
}
