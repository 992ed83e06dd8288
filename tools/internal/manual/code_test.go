package manual

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../../.."

// outside holds the packages, besides the project's, that a block may use.
var outside = strings.Fields(`bytes context database/sql encoding/binary errors flag fmt image/color log maps math math/rand/v2 net/http os slices testing time
	github.com/hajimehoshi/ebiten/v2 github.com/hajimehoshi/ebiten/v2/inpututil github.com/hajimehoshi/ebiten/v2/vector`)

// granted declares what any fragment may use.
var granted = map[string]string{
	"State": "type State struct{}", "Input": "type Input uint8", "Effect": "type Effect struct{}",
	"game": "var game sim.Game[State, Input, Effect]", "ctx": "var ctx context.Context", "t": "var t *testing.T",
}

func list(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = root, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// exported lists, in a format, the packages that another module can import.
func exported(t *testing.T, format string) (lines []string) {
	for _, line := range list(t, "-f", `{{if ne .Name "main"}}{{.ImportPath}}|`+format+"{{end}}", "./...") {
		if pkg, rest, ok := strings.Cut(line, "|"); ok && !strings.Contains(pkg, "/internal/") {
			lines = append(lines, rest)
		}
	}
	return lines
}

// compiler checks blocks against the build cache's export data.
type compiler struct {
	files    *token.FileSet
	importer types.Importer
	paths    map[string]string // by a package's name
}

func newCompiler(t *testing.T) *compiler {
	c, archives := &compiler{files: token.NewFileSet(), paths: map[string]string{}}, map[string]string{}
	args := append([]string{"-export", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}"}, outside...)
	for _, line := range list(t, append(args, exported(t, "{{.ImportPath}}")...)...) {
		part := strings.SplitN(line, " ", 3)
		c.paths[part[0]], archives[part[1]] = part[1], part[2]
	}
	c.importer = importer.ForCompiler(c.files, "gc", func(pkg string) (io.ReadCloser, error) {
		if archives[pkg] == "" {
			return nil, errors.New("add it to the list outside, in this test")
		}
		return os.Open(archives[pkg])
	})
	return c
}

var packageClause = regexp.MustCompile(`(?m)^package \w+$`)

func (c *compiler) check(page string, b Block) error {
	code := strings.ReplaceAll(b.Code, `"`+TutorialModule+"/", `"`+TutorialSource+"/")
	whole := packageClause.MatchString(code)
	if b.Quote != "" {
		source, err := os.ReadFile(filepath.Join(root, b.Quote))
		if err == nil && (!strings.Contains(string(source), code) || whole && string(source) != code) {
			err = fmt.Errorf("%s:%d: the block differs from %s", page, b.Line, b.Quote)
		}
		return err
	}
	code = fmt.Sprintf("//line %s:%d\n%s", page, max(b.Line, 1), code)
	if !whole {
		code = c.complete(b.Given, code)
	}
	file, err := parser.ParseFile(c.files, "", code, 0)
	if err != nil {
		return err
	}
	var errs []error
	config := types.Config{Importer: c.importer, Error: func(err error) {
		if whole || !strings.Contains(err.Error(), "not used") {
			errs = append(errs, err)
		}
	}}
	_, _ = config.Check(path.Base(page), c.files, []*ast.File{file}, nil) // errs has them all
	return errors.Join(errs...)
}

// complete makes a file of a fragment.
func (c *compiler) complete(given, code string) string {
	if _, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+code, 0); err != nil {
		code = "func _() {\n" + code + "}\n"
	}
	imports, code := "package p\n", given+"\n"+code
	for again := true; again; {
		file, err := parser.ParseFile(token.NewFileSet(), "", imports+code, 0)
		if err != nil {
			break
		}
		again = false
		config := types.Config{Importer: c.importer, Error: func(err error) {
			name, _ := strings.CutPrefix(err.(types.Error).Msg, "undefined: ")
			ofPackage := c.paths[name] != "" && (granted[name] == "" || strings.Contains(code, name+".New("))
			switch {
			case again:
			case ofPackage:
				imports, again = imports+fmt.Sprintf("import %q\n", c.paths[name]), true
			case granted[name] != "":
				code, again = granted[name]+"\n"+code, true
			}
		}}
		files := token.NewFileSet()
		files.AddFile("", -1, len(imports+code))
		_, _ = config.Check("p", files, []*ast.File{file}, nil) // check reports what is left
	}
	return imports + code
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link, heading, unlinked := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^\w -]`)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	index, _ := os.ReadFile(filepath.Join(root, "docs", "README.md"))
	for _, page := range append(pages, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md")) {
		if name := filepath.Base(page); slices.Contains(pages, page) && name != "README.md" && !strings.Contains(string(index), "("+name+")") {
			t.Errorf("docs/README.md does not list %s", name)
		}
		text, _ := os.ReadFile(page)
		for _, to := range link.FindAllStringSubmatch(string(text), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(to[1], filepath.Base(page))))
			named := func(h []string) bool {
				return strings.ReplaceAll(unlinked.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == to[2]
			}
			if err != nil || to[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(target), -1), named) {
				t.Errorf("%s: %s leads nowhere", page, to[0])
			}
		}
	}
}

func TestCodeInTheDocs(t *testing.T) {
	c := newCompiler(t)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		blocks := Blocks(string(text))
		if fences := strings.Count(string(text), "```go"); len(blocks) != fences {
			t.Errorf("%s has %d blocks, of which %d were read", page, fences, len(blocks))
		}
		for _, b := range blocks {
			if err := c.check(page, b); err != nil {
				t.Errorf("%v\nThe doc comment of package manual says how a block is read.", err)
			}
		}
	}

	for want, b := range map[string]Block{
		"undefined: lobby.Make": {Code: "room, err := lobby.Make(ctx)\n"},
		"cannot use":            {Code: "var setup = sim.Setup{Seats: `two`}\n"},
		"not used":              {Code: "package p\nimport `os`\n"},
		"differs":               {Code: "package rules\n", Quote: "game/examples/sumo/rules/rules.go"},
	} {
		if err := c.check("planted.md", b); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", b.Code, err)
		}
	}
}
