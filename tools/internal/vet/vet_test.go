package vet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/report"
	"github.com/retick/retick/tools/internal/vet/testdata/planted"
)

// The test binary is its own vet tool.
func TestMain(m *testing.M) {
	ServeGoVet()
	m.Run()
}

func run(t *testing.T, c Command) (out string, err error) {
	var stdout bytes.Buffer
	err = c.Run(t.Context(), &report.Console{Out: &stdout, Err: io.Discard})
	return stdout.String(), err
}

var want = regexp.MustCompile(`/[/*] want ([a-z-]+)(?:: (.*?))?(?: \*/.*)?$`)

// wanted reads the test data's comments, "want KIND" or "want KIND: TEXT". It
// returns the text that each finding must hold, by the finding's id.
func wanted(t *testing.T) map[string]string {
	texts := map[string]string{}
	err := filepath.WalkDir("testdata", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := os.ReadFile(name)
		for i, line := range strings.Split(string(source), "\n") {
			if match := want.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
				texts[finding{File: name, Line: i + 1, Kind: match[1]}.id()] = match[2]
			}
		}
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("%d want comments: %v", len(texts), err)
	}
	return texts
}

func TestFindingsAreAtTheirLinesBothWays(t *testing.T) {
	games := []string{"./testdata/planted/...", "./testdata/cases/...", "./testdata/floats/...", "./testdata/nums"}
	out, err := run(t, Command{Packages: games, JSON: true})
	var got struct {
		OK       bool
		Findings []finding
	}
	if err == nil || json.Unmarshal([]byte(out), &got) != nil || got.OK {
		t.Fatalf("error %v, output %s", err, out)
	}
	missing := wanted(t)
	var lines []string
	for _, f := range got.Findings {
		if text, ok := missing[f.id()]; !ok || !strings.Contains(f.message(), text) {
			t.Errorf("got %s\nwant %s", f, cmp.Or(text, "nothing"))
		}
		delete(missing, f.id())
		lines = append(lines, f.String())
	}
	for id := range missing {
		t.Errorf("no finding at %s", id)
	}

	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	printed, err := exec.Command("go", append([]string{"vet", "-vettool=" + self}, games...)...).CombinedOutput()
	if err == nil {
		t.Error("go vet passed")
	}
	for line := range strings.Lines(string(printed)) {
		if i := slices.Index(lines, strings.TrimSpace(line)); i >= 0 {
			lines = slices.Delete(lines, i, i+1)
		} else if !strings.HasPrefix(line, "#") {
			t.Errorf("only go vet says %s", line)
		}
	}
	for _, line := range lines {
		t.Errorf("go vet does not say %s", line)
	}
}

// One processor always rounds the product in X alike, so only vet finds that bug.
func TestRollbacktestNamesThePlantedFields(t *testing.T) {
	for field, shows := range map[string]bool{"Target": true, "Serial": true, "Born": true, "Damage": true, "X": false, "": false} {
		_, err := rollbacktest.Run(planted.Game(field), rollbacktest.Config[planted.State, uint8]{
			Setup: sim.Setup{Seats: 2}, Ticks: 200,
			Player: func(uint64, sim.Seat) func(*planted.State) uint8 {
				return func(s *planted.State) uint8 { return uint8(s.Score) }
			},
		})
		if shows != (err != nil) || shows && !strings.Contains(err.Error(), "State."+field+" ") {
			t.Errorf("with the bug in %q: %v", field, err)
		}
	}
}

func TestNothingCheckedIsAnError(t *testing.T) {
	for _, c := range []struct{ name, mod, source, pattern, want string }{
		{"no game", "module pong", "package pong", "./...", "no step function in ./..."},
		{"long codec", "module pong", "package pong; func save(b []byte) {" + strings.Repeat("b = append(b, 1);", 100) + "}", ".", "no step function"},
		{"no package", "module pong", "package pong", "./gone", "do not load"},
		{"type error", "module pong", "package pong; var _ = ball", ".", "undefined: ball"},
		{"bad go.mod", "pong", "package pong", ".", "go.mod"},
		{"no Go", "module pong", "package pong", ".", "install Go"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := cmp.Or(os.WriteFile("go.mod", []byte(c.mod), 0o644), os.WriteFile("pong.go", []byte(c.source), 0o644)); err != nil {
				t.Fatal(err)
			}
			if c.name == "no Go" {
				t.Setenv("PATH", "")
			}
			if out, err := run(t, Command{Packages: []string{c.pattern}}); out != "" || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("output %q, error %v; want a word of %q", out, err, c.want)
			}
		})
	}
}

func TestAnAllowedLibraryStillCallsTheGameBack(t *testing.T) {
	engine, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GOFLAGS", "")
	write("go.work", fmt.Sprintf("go 1.26.0\nuse (\n.\n./physics\n%q\n)", engine))
	write("go.mod", "module example.com/pong\ngo 1.26")
	write("physics/go.mod", "module example.com/physics\ngo 1.26")
	write("physics/world.go", `package physics
var calls int
type World struct{ Listener interface{ Touch() } }
func (w *World) Step() {`+strings.Repeat("\ncalls++", 5)+"\nw.Listener.Touch() }")
	const game = `package pong
import ("example.com/physics"; "github.com/retick/retick/sim")
type Rules struct{}
type listener struct{}
func (listener) Touch() { println() }
func (Rules) Step(w *physics.World, _ *sim.Tick[bool, bool]) {
	w.Listener = listener{}
	w.Step() %s
}`
	const callback = `pong.go:5:.*println.*physics.World.Step → .*pong.listener.Touch.*before the match\n$`
	for comment, want := range map[string]string{
		"":                              `^physics/world.go:5:.*4 more lines.*where pong.Rules.Step calls physics.World.Step\n` + callback,
		"//retick:allow it only counts": "^" + callback,
	} {
		write("pong.go", fmt.Sprintf(game, comment))
		if out, err := run(t, Command{Packages: []string{"."}}); !regexp.MustCompile(want).MatchString(out) {
			t.Errorf("with %q: %v\n%s", comment, err, out)
		}
	}
}
