package portable

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/retick/retick/tools/internal/report"
)

// module moves into a new module. Nothing in it links Go's runtime, which would take long to compile.
func module(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	files["go.mod"] = "module pong\n\ngo 1.24\n"
	for name, text := range files {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func retick(t *testing.T, verb string, a arguments) (said string, err error) {
	var text bytes.Buffer
	err = a.Validate()
	if err == nil {
		err = a.run(t.Context(), &report.Console{Out: &text, Err: &text}, verb)
	}
	return text.String(), err
}

func symptomsIn(listing string) (problems []string) {
	for _, symptom := range symptoms {
		if symptom.code.MatchString(listing) {
			problems = append(problems, symptom.problem)
		}
	}
	return problems
}

func TestTheProofFailsWithoutEachPart(t *testing.T) {
	module(t, map[string]string{"none.json": "{}"})
	s, err := Go{}.settings(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	overlay, err := writeOverlay(s.GOROOT, "", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ target, flags, overlay, want string }{
		{"GOARCH=arm64", compilerFlags, overlay, "<nil>"},
		{"GOARCH=amd64 GOAMD64=v3", compilerFlags, overlay, "<nil>"},
		{"GOARCH=arm64", "-d=converthash=qy", overlay, "fuses"},
		{"GOARCH=amd64 GOAMD64=v3", "-d=converthash=qy", overlay, "fuses"},
		{"GOARCH=amd64 GOAMD64=v3", "-d=fmahash=qn", overlay, "saturate"},
		{"GOARCH=arm64", compilerFlags, "none.json", "assembly"},
		{"GOARCH=amd64 GOAMD64=v3", compilerFlags, "none.json", "assembly"},
		{"GOARCH=arm64", "-d=gonehash=qn", overlay, "lacks the flags"},
	} {
		if err := (Go{Env: strings.Fields(c.target)}).prove(t.Context(), c.flags, c.overlay); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestTheUsersFlagsAreKept(t *testing.T) {
	module(t, map[string]string{
		"game/a.go":    "package game\n\nvar _ = missing\n",
		"game/b.txt":   sample,
		"overlay.json": `{"Replace": {"game/a.go": "game/b.txt"}}`,
	})
	t.Setenv("GOARCH", "arm64")
	for _, c := range []struct{ goflags, args string }{
		{"", "-gcflags=-S -overlay=overlay.json ./game"},
		{"", "--gcflags pong/...=-S -overlay overlay.json ./game"},
		{"-overlay=overlay.json '-gcflags=-S -e'", "./game"},
		{"", "-C game -gcflags=-S b.go"},
	} {
		t.Setenv("GOFLAGS", c.goflags)
		if strings.HasPrefix(c.args, "-C") {
			os.Rename("game/b.txt", "game/b.go") // a failure shows below
		}
		listing, err := retick(t, "build", arguments{Packages: strings.Fields(c.args)})
		if err != nil || !strings.Contains(listing, "FMULD") || symptomsIn(listing) != nil {
			t.Errorf("%+v: %v, %q\n%s", c, err, symptomsIn(listing), listing)
		}
	}
}

func TestFailuresKeepGosStatusOrNameTheCause(t *testing.T) {
	module(t, map[string]string{"a.go": "package pong\n\nvar _ = missing\n"})
	for _, c := range []struct {
		verb, args, want string
		status           report.Exit
	}{
		{"build", ".", "undefined: missing", 1},
		{"build", "-fast .", "not defined: -fast", 2},
		{"test", "-count=many .", "invalid value", 2},
		{"build", "-gcflags=-d=fmahash=y .", "leave them out", 0},
		{"build", "-overlay", "needs a value", 0},
		{"build", "-overlay=a.go .", "cannot read -overlay", 0},
	} {
		said, err := retick(t, c.verb, arguments{Packages: strings.Fields(c.args)})
		if status, _ := errors.AsType[report.Exit](err); status != c.status || !strings.Contains(fmt.Sprint(said, err), c.want) {
			t.Errorf("%+v: %v\n%s", c, err, said)
		}
	}
}

func TestATestsOwnArgumentsPassThrough(t *testing.T) {
	module(t, map[string]string{})
	const args = "-exec qemu-aarch64 . -args -overlay -gcflags=x"
	if said, err := retick(t, "test", arguments{Packages: strings.Fields("--print " + args)}); err != nil || !strings.HasSuffix(said, " "+args+"\n") {
		t.Errorf("%v: %s", err, said)
	}
}

func TestThePrintedLineWorksWithAToolchainInTheModuleCache(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the line is for a POSIX shell")
	}
	module(t, map[string]string{"a.go": sample})
	s, err := Go{}.settings(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	gocache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOCACHE", strings.TrimSpace(string(gocache)))
	t.Setenv("XDG_CACHE_HOME", filepath.Join(t.TempDir(), "my cache"))
	modules := t.TempDir()
	if err := os.Symlink(s.GOROOT, filepath.Join(modules, "toolchain")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOMODCACHE", modules)
	t.Setenv("GOROOT", filepath.Join(modules, "toolchain"))
	t.Setenv("GOARCH", "arm64")
	line, err := retick(t, "build", arguments{Packages: []string{"--print", "-gcflags=-S", "."}})
	if err != nil {
		t.Fatal(err)
	}
	listing, err := exec.Command("sh", "-c", line).CombinedOutput()
	if err != nil || !bytes.Contains(listing, []byte("FMULD")) || symptomsIn(string(listing)) != nil {
		t.Errorf("%s: %v\n%s", line, err, listing)
	}
}

func TestOnlyPreferGoesOnWithAToolchainThatLacksTheFlags(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for go is a shell script")
	}
	program, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	module(t, map[string]string{"go": "#!/bin/sh\n[ $1 = env ] && exec " + report.Quote(program) + " \"$@\"\necho unknown debug key; exit 1\n"})
	if err := os.Chmod("go", 0o755); err != nil {
		t.Fatal(err)
	}
	var said bytes.Buffer
	tool := Go{Stderr: &said, program: "./go"}
	if _, err := tool.Prepare(t.Context(), "build", "."); !strings.Contains(fmt.Sprint(err), "lacks the flags") {
		t.Errorf("Prepare: %v", err)
	}
	if line, err := tool.Prefer(t.Context(), "build", "."); err != nil || line.String() != "./go build ." || !strings.Contains(said.String(), "ordinary floats") {
		t.Errorf("Prefer: %s, %v, %s", line, err, &said)
	}
}
