package vet

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
)

var directive = regexp.MustCompile(`(?i)^//\s*retick:allow\b[\s:]*(.*)`)

// allowances holds each file's silenced lines.
type allowances map[string][]lines

type lines struct{ first, last int }

func (a allowances) covers(at token.Position) bool {
	return slices.ContainsFunc(a[at.Filename], func(l lines) bool { return l.first <= at.Line && at.Line <= l.last })
}

// readAllowances also returns a finding for each comment that gives no reason.
func readAllowances(fset *token.FileSet, files []*ast.File) (allowed allowances, bare []finding) {
	allowed = allowances{}
	for _, file := range files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				match := directive.FindStringSubmatch(comment.Text)
				if match == nil {
					continue
				}
				at := fset.Position(comment.Pos())
				if match[1] == "" {
					bare = append(bare, site{At: at, Kind: bareAllow, What: "//retick:allow"}.finding([]string{}))
				} else {
					allowed[at.Filename] = append(allowed[at.Filename], scope(fset, file, group, at.Line))
				}
			}
		}
	}
	return allowed, bare
}

// scope returns the function that a comment documents, else its own line if
// that has code, else the line after its group.
func scope(fset *token.FileSet, file *ast.File, group *ast.CommentGroup, own int) lines {
	line := func(pos token.Pos) int { return fset.Position(pos).Line }
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.Comment, *ast.CommentGroup:
			continue
		case *ast.FuncDecl:
			if n.Doc == group {
				return lines{line(n.Pos()), line(n.End())}
			}
		}
		if line(n.Pos()) == own || line(n.End()) == own {
			return lines{own, own}
		}
	}
	next := line(group.End()) + 1
	return lines{next, next}
}
