package vet

import (
	"cmp"
	"fmt"
	"slices"
)

// A program is the summaries that one package can see, joined.
type program struct {
	edges   map[key][]edge
	modules map[key]string // of each function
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
		walks[i] = p.walk(r, module)
	}
	var hits []hit
	result := verdict{steps: map[key]bool{}}
	for i, r := range roots {
		if r.Step {
			result.steps[r.Key] = p.holds(built(r.State))
		}
		strict := p.holds(built(r.State)) && !p.holds(lenient(r.State))
		for _, k := range walks[i].checked {
			for _, s := range p.sites[k] {
				if (strict || s.Kind != anyFloat) && p.holds(s.When...) && !p.reached[s.Unless] {
					hits = append(hits, hit{s, walks[i].path(k), walks[i].exit(k)})
				}
			}
		}
	}
	// A line keeps its first finding of a kind: the most telling, by the shortest path.
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), len(a.path)-len(b.path)) })
	result.findings = findings(hits)
	return result
}

// A hit is a site that a root reaches.
type hit struct {
	site
	path []string
	exit edge // the call that leaves the game's module, if the site is in another
}

// maxAlike is how many findings of a kind are listed for one call into another module.
const maxAlike = 3

// findings says where to silence what is in another module, which its user cannot edit,
// and gives one finding for a crowd of them.
func findings(hits []hit) (found []finding) {
	type group struct {
		exit edge
		kind kind
	}
	lines := map[group]map[string]bool{}
	for _, h := range hits {
		g := group{h.exit, h.Kind}
		if lines[g] == nil {
			lines[g] = map[string]bool{}
		}
		lines[g][h.finding(nil).id()] = true
	}
	for _, h := range hits {
		f, g := h.finding(h.path), group{h.exit, h.Kind}
		alike, listed := lines[g]
		if !listed {
			continue
		}
		if h.exit.To != "" {
			f.Fix += fmt.Sprintf("; or, if it cannot affect play, put //retick:allow REASON where %s calls %s", h.exit.From.short(), h.exit.To.short())
			if len(alike) > maxAlike {
				f.Problem += fmt.Sprintf(", and that call reaches %d more lines like it", len(alike)-1)
				delete(lines, g)
			}
		}
		found = append(found, f)
	}
	return found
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
	p := &program{map[key][]edge{}, map[key]string{}, map[key][]site{}, map[key][][]key{}, map[key]bool{}}
	for _, s := range all {
		for _, f := range s.Functions {
			p.modules[f] = s.Module
		}
		for _, e := range s.Edges {
			p.edges[e.From] = append(p.edges[e.From], e)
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
