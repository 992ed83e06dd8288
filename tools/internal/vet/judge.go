package vet

import (
	"cmp"
	"slices"
)

// A program is the summaries that one package can see, joined.
type program struct {
	edges   map[key][]key
	sites   map[key][]site
	clauses map[key][][]key
	reached map[key]bool
}

// judge walks from the roots that a module declares or builds a game with.
func judge(all []*summary, module string) verdict {
	roots := rootsOf(all, module)
	if len(roots) == 0 {
		return verdict{}
	}
	p := join(all)
	walks := make([]walk, len(roots))
	for i, r := range roots {
		walks[i] = p.walk(r)
	}
	type hit struct {
		site
		path []string
	}
	var hits []hit
	result := verdict{steps: map[key]bool{}}
	for i, r := range roots {
		if r.Step {
			result.steps[r.Key] = p.holds(built(r.State))
		}
		strict := p.holds(built(r.State)) && !p.holds(lenient(r.State))
		for _, k := range walks[i].order {
			for _, s := range p.sites[k] {
				if (strict || s.Kind != anyFloat) && p.holds(s.When...) && !p.reached[s.Unless] {
					hits = append(hits, hit{s, walks[i].path(k)})
				}
			}
		}
	}
	// A line keeps its first finding of a kind: the most telling, by the shortest path.
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), len(a.path)-len(b.path)) })
	for _, h := range hits {
		result.findings = append(result.findings, h.finding(h.path))
	}
	return result
}

func rootsOf(all []*summary, module string) (roots []root) {
	var games []key
	for _, s := range all {
		if s.Module == module {
			games = append(games, s.Games...)
		}
	}
	for _, s := range all {
		for _, r := range s.Roots {
			if s.Module == module || slices.Contains(games, r.State) {
				roots = append(roots, r)
			}
		}
	}
	return roots
}

func join(all []*summary) *program {
	p := &program{map[key][]key{}, map[key][]site{}, map[key][][]key{}, map[key]bool{}}
	for _, s := range all {
		for _, e := range s.Edges {
			p.edges[e.From] = append(p.edges[e.From], e.To)
		}
		for _, site := range s.Sites {
			p.sites[site.In] = append(p.sites[site.In], site)
		}
		for _, c := range s.Clauses {
			p.clauses[c.Claim] = append(p.clauses[c.Claim], c.When)
		}
	}
	return p
}

// A walk is what one root reaches, breadth first.
type walk struct {
	root   root
	order  []key
	caller map[key]key
}

func (p *program) walk(r root) walk {
	w := walk{r, []key{r.Key}, map[key]key{r.Key: ""}}
	for i := 0; i < len(w.order); i++ {
		from := w.order[i]
		p.reached[from] = true
		for _, to := range p.edges[from] {
			if _, seen := w.caller[to]; !seen {
				w.caller[to] = from
				w.order = append(w.order, to)
			}
		}
	}
	return w
}

func (w walk) path(to key) (names []string) {
	for k := to; k != ""; k = w.caller[k] {
		if k.isFunction() {
			names = append(names, k.short())
		}
	}
	if w.root.Field != "" {
		names = append(names, w.root.Field)
	}
	slices.Reverse(names)
	return names
}

// holds reports whether all the claims can be proved.
func (p *program) holds(claims ...key) bool { return p.prove(claims, map[key]bool{}) }

func (p *program) prove(claims []key, proved map[key]bool) bool {
	for _, claim := range claims {
		if _, tried := proved[claim]; !tried {
			proved[claim] = false // a claim is no proof of itself
			proved[claim] = p.reached[claim] || slices.ContainsFunc(p.clauses[claim], func(when []key) bool { return p.prove(when, proved) })
		}
		if !proved[claim] {
			return false
		}
	}
	return true
}
