package dev

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retick/retick/tools/internal/portable"
	"github.com/retick/retick/tools/internal/report"
)

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func newGame(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GOPROXY", "off")
	for name, text := range map[string]string{
		"pong/go.mod":         "module pong\ngo 1.24\nrequire lib.example v1.0.0\nreplace lib.example => ../lib\n",
		"pong/main.go":        "package main\nimport (_ \"embed\"; _ \"lib.example\"; _ \"pong/rules\"; _ \"pong/unwritten\")\n//go:embed art/ball.txt\nvar ball string\n",
		"pong/art/ball.txt":   "o",
		"pong/rules/rules.go": "package rules\n",
		"lib/go.mod":          "module lib.example\n",
		"lib/lib.go":          "package lib\n",
	} {
		write(t, name, text)
	}
}

func TestOnlyWhatABuildReadsIsWatched(t *testing.T) {
	newGame(t)
	s, err := findSource(t.Context(), portable.Go{Dir: "pong"}, "", ".")
	if err != nil {
		t.Fatal(err)
	}
	for name, counts := range map[string]bool{
		"pong/main.go": true, "pong/new.go": true, "pong/go.mod": true, "pong/art/ball.txt": true, "pong/rules/rules.go": true,
		"pong/unwritten/a.go": true, "lib/lib.go": true,
		"pong/main_test.go": false, "pong/.#main.go": false, "pong/game.log": false, "pong/server/main.go": false,
	} {
		write(t, name, "saved")
		if s.changed() != counts || s.changed() {
			t.Errorf("saving %s should count: %v", name, counts)
		}
	}
}

func TestTheWrongFolderIsRefused(t *testing.T) {
	newGame(t)
	for folder, want := range map[string]string{"pong/rules": "is package rules", "pong/art": "func main", ".": "go.mod"} {
		var said bytes.Buffer
		if err := (&Command{Package: folder}).Run(t.Context(), &report.Console{Out: &said, Err: &said}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("in %s: %v\n%s", folder, err, &said)
		}
	}
}
