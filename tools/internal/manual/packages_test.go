package manual

import (
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These examples open a window, serve until they are stopped or broadcast, so go
// test only compiles them. The end-to-end tests run the same calls.
var endless = []string{"ebitenrun", "serve", "lan"}

func TestExportedPackagesHaveACommentAndAnExample(t *testing.T) {
	packages := exported(t, "{{.Name}}|{{.Dir}}|{{.Doc}}")
	if len(packages) < 10 {
		t.Fatalf("found only %q", packages)
	}
	for _, line := range packages {
		part := strings.SplitN(line, "|", 3)
		name, dir := part[0], part[1]
		if !strings.HasPrefix(part[2], "Package "+name+" ") {
			t.Errorf("%s has no doc comment", dir)
		}
		tests, _ := filepath.Glob(filepath.Join(dir, "*_test.go"))
		runs := func(e *doc.Example) bool { return e.Output != "" || slices.Contains(endless, name) }
		if !slices.ContainsFunc(tests, func(test string) bool {
			file, err := parser.ParseFile(token.NewFileSet(), test, nil, parser.ParseComments)
			return err == nil && slices.ContainsFunc(doc.Examples(file), runs)
		}) {
			t.Errorf("%s has no example with an Output comment", dir)
		}
	}
}
