//go:build !js

package russian

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

const (
	root = "../../.."
	// exemptions lists the files and the texts that only a game's developer reads.
	exemptions = "testdata/not_for_players.txt"
)

// sources is all the code whose text can reach a player's screen.
var sources = []string{
	"netplay/*.go", "netplay/ebitenrun/*.go", "netplay/ebitenrun/clipboard/*.go", "netplay/internal/browser/*.go", "netplay/internal/link/hello.go",
	"netplay/lobby/*.go", "netplay/serverless/*.go", "netplay/session/*.go", "netplay/session/internal/storage/*.go", "netplay/world/client.go", "netplay/world/receive.go",
	"netplay/hosted/*.go", "netplay/worldsession/*.go", "netplay/worldsession/internal/savefile/*.go",
	"rollback/meter.go", "rollback/replay/*.go", "sim/command.go", "sim/panic.go",
}

var (
	verb = regexp.MustCompile(`%[-+#.\d]*[a-z]`)
	// prose matches, once its verbs are out, text with a space beside a word, or one word with a capital.
	prose = regexp.MustCompile(`\pL\pL.* | .*\pL\pL|^[A-Z][a-z]+\.?$`)
	// forDevelopers matches text that names a field, a function or a flag.
	forDevelopers = regexp.MustCompile(`\b[A-Za-z]\w+\.[A-Z]\w|\s--\w`)
	// unseen names the functions whose arguments no player sees: those of logs, flags, syscall/js and trimming.
	unseen = regexp.MustCompile(`^(panic|Debug|Info|Warn|Error|Func|\w+Var|MustCompile|Get|Set|Call|Has|TrimPrefix)$`)
)

// textsOf returns the strings of a Go file, with constant sums added up.
func textsOf(file *ast.File) (texts []string) {
	constants := map[string]ast.Expr{}
	for node := range ast.Preorder(file) {
		if decl, ok := node.(*ast.GenDecl); ok && decl.Tok == token.CONST {
			for _, spec := range decl.Specs {
				if v := spec.(*ast.ValueSpec); len(v.Values) == 1 {
					constants[v.Names[0].Name] = v.Values[0]
				}
			}
		}
	}
	var value func(ast.Node) (string, bool)
	value = func(node ast.Node) (string, bool) {
		switch n := node.(type) {
		case *ast.BasicLit:
			text, err := strconv.Unquote(n.Value)
			return text, err == nil && n.Kind == token.STRING
		case *ast.Ident:
			if literal, ok := constants[n.Name].(*ast.BasicLit); ok {
				return value(literal)
			}
		case *ast.BinaryExpr:
			x, xOK := value(n.X)
			y, yOK := value(n.Y)
			return x + y, xOK && yOK && n.Op == token.ADD
		}
		return "", false
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportSpec, *ast.Field:
			return false
		case *ast.GenDecl: // a constant counts where it is used
			return n.Tok != token.CONST
		case *ast.CallExpr:
			name, _ := n.Fun.(*ast.Ident)
			if selector, ok := n.Fun.(*ast.SelectorExpr); ok {
				name = selector.Sel
			}
			if name != nil && name.Name == "Plural" { // whose key is its second form
				ast.Inspect(n.Args[1], visit)
				return false
			}
			return name == nil || len(n.Args) == 0 || !unseen.MatchString(name.Name)
		}
		text, ok := value(node)
		if ok {
			texts = append(texts, text)
		}
		return !ok
	}
	ast.Inspect(file, visit)
	return texts
}

// keyOf returns the key of a text that is for players, or "". A part of an error drops what joins
// it to the last, and a text that ends where a value is added stands for one with a verb there.
func keyOf(text string) string {
	text = strings.TrimLeft(strings.ReplaceAll(text, "%.0w", ""), "; ")
	if strings.HasSuffix(text, " ") {
		text += "%s"
	}
	if !prose.MatchString(verb.ReplaceAllString(text, "")) || forDevelopers.MatchString(text) {
		return ""
	}
	return text
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// english returns every key that the engine's source calls for, with a file that has it.
func english(t *testing.T) map[string]string {
	keys, exempt := map[string]string{}, strings.Split(read(t, exemptions), "\n")
	for _, pattern := range sources {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(paths) == 0 {
			t.Errorf("there is no %s", pattern)
		}
		for _, path := range paths {
			name, _ := filepath.Rel(root, path)
			if strings.HasSuffix(name, "_test.go") || slices.Contains(exempt, filepath.ToSlash(name)) {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for _, text := range textsOf(file) {
				if key := keyOf(text); key != "" && !slices.Contains(exempt, key) {
					keys[key] = name
				}
			}
		}
	}
	// The details of a failure, which are for the developer, start in lower case.
	const loader = "web/static/loader.js"
	for _, quoted := range regexp.MustCompile(`"([A-Z][a-z]+( [^"]*)?|MB)"`).FindAllStringSubmatch(read(t, filepath.Join(root, loader)), -1) {
		keys[quoted[1]] = loader
	}
	return keys
}

// unspelt holds the keys that the search of the source cannot find: the names of keys, which are
// Ebitengine's, what the code puts together, and the texts of the standard library's errors.
var unspelt = []string{
	"Space", "Left", "Right", "Up", "Down", "Comma", "Period", "Escape",
	"%s. %s", "The replay has ended.", "It differs from the match that was played: %v. It plays up to the damage: %v.",
	"cannot keep the profile in %s: %w", "this browser's local storage (%s)", "the game refuses the command %q: %w", "the game refuses the setup %q: %w",
	"unsupported operation",
}

func TestEveryWordForPlayersIsTranslated(t *testing.T) {
	keys := english(t)
	for key, file := range keys {
		// The screens ask for a phrase by its key. All else comes finished, and only errors are searched for.
		screens := strings.Contains(file, "ebitenrun") || strings.HasSuffix(file, "view.go") || strings.HasSuffix(file, ".js")
		switch asked := screens && !unicode.IsLower(rune(key[0])); {
		case asked && phrases[key] == "":
			t.Errorf("%s: %q has no translation in phrases.go", file, key)
		case !asked && errorTexts[key] == "" && (phrases[key] == "" || verb.MatchString(key)):
			t.Errorf("%s: %q has no translation in errors.go", file, key)
		}
	}
	if t.Failed() {
		t.Logf("If no player can see such a text, list it in %s instead.", exemptions)
	}
	for _, table := range []map[string]string{phrases, errorTexts} {
		for key := range table {
			if keys[key] == "" && !slices.Contains(unspelt, key) {
				t.Errorf("the engine no longer says %q", key)
			}
		}
	}
}

func TestTheSearchFindsPlantedWords(t *testing.T) {
	const planted = `package p
		const tail = ": try later"
		var ErrNew = errors.New("the lobby is shut" + tail)
		func f() {
			p.Title = "Victory"
			say(l.Plural("%d life", "%d lives", n), "Hello, " + name, "json", fmt.Errorf("%w: %s", err, more))
			slog.Info("only for the log")
			return errors.New("App.Draw is nil")
		}`
	file, err := parser.ParseFile(token.NewFileSet(), "", planted, 0)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, text := range textsOf(file) {
		if key := keyOf(text); key != "" {
			found = append(found, key)
		}
	}
	if want := []string{"the lobby is shut: try later", "Victory", "%d lives", "Hello, %s"}; !slices.Equal(found, want) {
		t.Errorf("found %q, want %q", found, want)
	}
}
