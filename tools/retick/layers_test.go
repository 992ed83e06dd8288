package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/retick/retick/"

// mayImport gives, for each top folder, the others that it may link.
var mayImport = map[string][]string{
	"rng":      {},
	"sim":      {"rng"},
	"rollback": {"rng", "sim"},
	"netplay":  {"rng", "sim", "rollback"},
	"game":     {"rng", "sim", "rollback", "netplay"},
	"web":      {},
	"tools":    {"rng", "sim", "rollback", "netplay", "game", "web"},
}

// heavy gives, for each large dependency, the only packages that may link it.
var heavy = map[string][]string{
	"github.com/hajimehoshi/ebiten/v2": {
		"netplay/ebitenrun", "game/cmd", "game/examples",
		"game/internal/draw", "game/internal/lab/labui", "game/internal/paint", "game/internal/screens", "game/internal/ui",
	},
	"github.com/pion/webrtc/v4": {
		"netplay/rtc", "netplay/lobby", "netplay/session", "netplay/worldsession", "netplay/serverless", "netplay/ebitenrun", "game/cmd", "game/examples", "game/internal/screens", "game/internal/settings", "tools",
	},
	"github.com/ByteArena/box2d":               {"game/examples/siege", "tools/internal/bench", "tools/internal/e2e", "tools/retick"},
	"github.com/nats-io/nats.go":               {"netplay/lobby/store", "tools"},
	"github.com/nats-io/nats-server/v2/server": {"netplay/lobby/store", "tools"},
}

// A game's page does without these, which would swell its download and never run.
var (
	pages       = []string{"netplay/session", "netplay/ebitenrun", "game/cmd", "game/examples"}
	desktopOnly = []string{"github.com/pion", "net/http", "crypto/tls"}
)

// The core is driven from outside, so it has no use for these.
var (
	core = []string{
		"rng", "sim", "sim/fixed", "rollback", "netplay",
		"netplay/internal/agree", "netplay/internal/clock", "netplay/internal/follower", "netplay/internal/inputs", "netplay/internal/link",
		"netplay/internal/refereed", "netplay/internal/rulings", "netplay/referee",
		"netplay/internal/membership", "netplay/internal/statesync", "netplay/internal/timesync", "netplay/internal/wire",
		"netplay/hosted", "netplay/world", "netplay/world/internal/flow", "netplay/world/internal/replica", "netplay/world/internal/wire",
	}
	outside = []string{"net", "os", "sync", "context", "math/rand", "math/rand/v2", "crypto/rand", "syscall"}
)

func under(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

func TestPackagesKeepToTheirLayers(t *testing.T) {
	for _, platform := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} {
		list := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, module+"...")
		list.Env = append(os.Environ(), platform...)
		out, err := list.Output()
		if err != nil || !strings.Contains(string(out), module+"netplay/ebitenrun|") {
			t.Fatalf("go list %v: %v", platform, err)
		}
		for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
			part := strings.Split(line, "|")
			pkg := strings.TrimPrefix(part[0], "./")
			top, _, _ := strings.Cut(pkg, "/")
			for imported := range strings.FieldsSeq(part[1]) {
				if slices.Contains(core, pkg) && slices.Contains(outside, imported) {
					t.Errorf("%v: %s imports %s, but the core does no I/O", platform, pkg, imported)
				}
			}
			for dep := range strings.FieldsSeq(part[2]) {
				if own, ok := strings.CutPrefix(dep, "./"); ok && !under(own, top) && !under(own, mayImport[top]...) {
					t.Errorf("%v: %s links %s", platform, pkg, own)
				}
				if platform != nil && under(pkg, pages...) && under(dep, desktopOnly...) {
					t.Errorf("%v: %s links %s", platform, pkg, dep)
				}
				for library, users := range heavy {
					if dep == library && !under(pkg, users...) {
						t.Errorf("%v: %s links %s", platform, pkg, dep)
					}
				}
			}
		}
	}
}
