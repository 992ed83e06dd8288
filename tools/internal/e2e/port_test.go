//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A ported game has no Step of its own, and in another module the engine's is no root.
func TestVetChecksAPortedGame(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/ported")))
	check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module ported\ngo 1.26.0\n"), 0o644))
	check(t, os.WriteFile(filepath.Join(dir, "go.work"), []byte("go 1.26.0\nuse (\n.\n"+strconv.Quote(root)+"\n)\n"), 0o644))
	vet := exec.CommandContext(t.Context(), built("retick"), "vet", ".")
	vet.Dir, vet.Env = dir, append(os.Environ(), "GOPROXY=off", "GOFLAGS=", "CGO_ENABLED=0")
	out, _ := vet.CombinedOutput()
	for _, want := range []string{"rand.Float64 differs on every run", "ebiten.IsKeyPressed reaches outside", "2 findings"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("vet does not say %q:\n%s", want, out)
		}
	}
}
