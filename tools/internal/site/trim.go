package site

import (
	"context"
	"slices"
	"strings"

	"github.com/retick/retick/tools/internal/portable"
)

const (
	ebitengine = "github.com/hajimehoshi/ebiten/v2"
	// checkedEbitengine begins the versions whose source has been read for the trims below.
	checkedEbitengine = "v2.10."
)

// trims cut from the standard library what Ebitengine makes the linker keep, and never runs in a page.
// Each applies only while nothing but Ebitengine imports its package.
var trims = map[string]portable.Edit{
	// Looking a method up by its name keeps every exported method of the program, which is a tenth of
	// it. Ebitengine's templates use only fields.
	"text/template": {File: "text/template/exec.go", Old: "ptr.MethodByName(fieldName)", New: "(reflect.Value{})"},
	// Ebitengine prints shaders for its own compiler, which does not care how their comments are laid out.
	"go/printer": {File: "go/printer/printer.go", Old: "list = formatDocComment(list)", New: ""},
	// Ebitengine looks for its own source, for a line of its debug log. A page has no files.
	"go/build": {
		File: "go/build/build.go", Old: "func (ctxt *Context) Import(path string, srcDir string, mode ImportMode) (*Package, error) {",
		New: "func (ctxt *Context) Import(path string, srcDir string, mode ImportMode) (*Package, error) { return &Package{}, errors.ErrUnsupported;",
	},
}

// cold are packages that run at the start or in menus. They are compiled with no inlining, which is smaller.
var cold = []string{
	"go/...", "text/...", "log/...", "archive/zip", "crypto/...", "encoding/gob", "encoding/json", "flag", "net/...", "os/exec", "regexp/...",
	"golang.org/x/text/...", "golang.org/x/image/font/...", "github.com/boombuler/barcode/...",
	ebitengine + "/internal/shader", ebitengine + "/internal/shaderir/...", ebitengine + "/internal/legacyshader",
	"github.com/retick/retick/netplay/lobby/...", "github.com/retick/retick/netplay/session/...",
	"github.com/retick/retick/netplay/worldsession/...", "github.com/retick/retick/netplay/hosted", "github.com/retick/retick/netplay/words/...",
	"github.com/retick/retick/game/internal/screens", "github.com/retick/retick/game/internal/settings", "github.com/retick/retick/rollback/replay", "github.com/retick/retick/netplay/internal/page",
}

func coldFlags() (flags []string) {
	for _, pattern := range cold {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	return flags
}

// safeTrims returns the trims that cannot change what a program does.
func (g *goTool) safeTrims(ctx context.Context, pkg string) (edits []portable.Edit, err error) {
	const format = "{{with .Module}}{{.Path}}@{{if not .Replace}}{{.Version}}{{end}}{{else}}std{{end}} {{join .Imports \" \"}}"
	listed, err := g.run(ctx, forBrowser, "list", "-buildvcs=false", "-deps", "-f", format, "--", pkg)
	for trimmed, edit := range trims {
		needed := false
		for line := range strings.Lines(listed) {
			words := strings.Fields(line)
			needed = needed || slices.Contains(words[1:], trimmed) && !strings.HasPrefix(words[0], ebitengine+"@"+checkedEbitengine)
		}
		if !needed {
			edits = append(edits, edit)
		}
	}
	return edits, err
}
