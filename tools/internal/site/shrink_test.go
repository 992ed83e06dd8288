package site

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/retick/retick/tools/internal/portable"
)

func module(segments ...segment) []byte {
	section := encodeSegments(segments)
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"), []byte{1, 1, 0, dataSection, byte(len(section))}, section, []byte{0, 2, 1, 'x'})
}

func TestNearbySegmentsAreJoined(t *testing.T) {
	far := segment{2 * maxGap, []byte{4}} // its address needs a byte for the sign
	split := module(segment{70, []byte{3}}, segment{64, []byte{1, 2}}, far)
	if got := joinSegments(split); !bytes.Equal(got, module(segment{64, []byte{1, 2, 0, 0, 0, 0, 3}}, far)) || !bytes.Contains(got, []byte{i32Const, 0xc0, 0, endOfExpression}) {
		t.Errorf("got % x", got)
	}
	for name, odd := range map[string][]byte{
		"overlapping": module(segment{1, []byte{1, 2}}, segment{2, []byte{3}}),
		"counted":     slices.Insert(slices.Clone(split), wasmHeader, dataCountSection, 1, 3),
		"cut short":   split[:20],
		"empty":       nil,
	} {
		if got := joinSegments(odd); !bytes.Equal(got, odd) {
			t.Errorf("%s: got % x", name, got)
		}
	}
}

func TestAPackageThatTheGameUsesIsNotTrimmed(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, map[string]string{"go.mod": "module pong\n\ngo 1.24\n", "main.go": "package main\n\nimport _ \"html/template\"\n\nfunc main() {}\n"})
	tool := goTool{Go: portable.Go{Dir: dir, Stderr: t.Output()}}
	if edits, err := tool.safeTrims(t.Context(), "."); err != nil || len(edits) != len(trims)-1 || slices.Contains(edits, trims["text/template"]) {
		t.Errorf("got %v and %v", edits, err)
	}
}

// A new Go or Ebitengine turns a trim off, until someone has checked it against that.
func TestEveryTrimAppliesToArena(t *testing.T) {
	tool := goTool{Go: portable.Go{Dir: "../../..", Stderr: t.Output()}}
	edits, err := tool.safeTrims(t.Context(), arenaPackage)
	if err != nil || len(edits) != len(trims) {
		t.Fatalf("got %v and %v", edits, err)
	}
	goroot, _ := tool.run(t.Context(), nil, "env", "GOROOT")
	for _, edit := range edits {
		if source, err := os.ReadFile(filepath.Join(goroot, "src", edit.File)); bytes.Count(source, []byte(edit.Old)) != 1 {
			t.Errorf("%s lacks %s (%v)", edit.File, edit.Old, err)
		}
	}
}
