package site

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/retick/retick/tools/internal/portable"
)

// goTool runs the go command for one site.
type goTool struct {
	portable.Go
	scratch string
}

var forBrowser = []string{"GOOS=js", "GOARCH=wasm"}

func (g *goTool) with(env []string) portable.Go {
	tool := g.Go
	tool.Env = slices.Concat(tool.Env, env)
	return tool
}

func (g *goTool) run(ctx context.Context, env []string, args ...string) (string, error) {
	out, err := g.with(env).Command(ctx, args...).Output()
	return strings.TrimSpace(string(out)), err
}

// leaveModule moves to a folder whose go.mod is none of the user's.
func (g *goTool) leaveModule(dir string) {
	g.Dir, g.Env = dir, []string{"GOWORK=off"}
}

// enter moves to where a package can be built, and returns its name from there.
func (g *goTool) enter(ctx context.Context, pkg string) (string, error) {
	if info, err := os.Stat(pkg); err == nil && info.IsDir() {
		g.Dir = pkg // it may be in another module than we are
		return ".", nil
	}
	importPath, _, versioned := strings.Cut(pkg, "@")
	if !versioned {
		return pkg, nil
	}
	// Not go install, which keeps the toolchain that it chose to itself.
	g.leaveModule(g.scratch)
	if err := os.WriteFile(filepath.Join(g.Dir, "go.mod"), []byte("module site\n"), 0o600); err != nil {
		return "", err
	}
	if _, err := g.run(ctx, forBrowser, "get", "--", pkg); err != nil {
		return "", fmt.Errorf("cannot download %s: %w", pkg, err)
	}
	return importPath, nil
}

// compile adds a program and its toolchain's runtime to a site, and returns the
// program's name.
func (g *goTool) compile(ctx context.Context, pkg string, site files) (name string, err error) {
	const format = "{{.Name}}\t{{.ImportPath}}\t{{.Dir}}\t{{context.GOROOT}}"
	listed, err := g.run(ctx, forBrowser, "list", "-buildvcs=false", "-f", format, "--", pkg)
	if err != nil {
		return "", fmt.Errorf("cannot load %s for the browser: %w", pkg, err)
	}
	field := strings.Split(listed, "\t")
	if len(field) != 4 {
		return "", fmt.Errorf("%s is not one package: name the game's main package", pkg)
	}
	kind, importPath, dir, goroot := field[0], field[1], field[2], field[3]
	if kind != "main" {
		return "", fmt.Errorf("%s is package %s, not a main package: name the one with the game's func main", importPath, kind)
	}
	if site[runtimeName], err = os.ReadFile(filepath.Join(goroot, "lib", "wasm", runtimeName)); err != nil {
		return "", fmt.Errorf("%w: use a whole Go toolchain, 1.24 or later", err)
	}
	tool := g.with(forBrowser)
	if tool.Edits, err = g.safeTrims(ctx, pkg); err != nil {
		return "", fmt.Errorf("%s does not compile for the browser: %w", importPath, err)
	}
	// With no revision stamped in it, a commit alone makes no player download it again.
	wasm := filepath.Join(g.scratch, wasmName)
	build, err := tool.Prefer(ctx, "build", append(coldFlags(), "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", wasm, "--", pkg)...)
	if err != nil {
		return "", err
	}
	if err := build.Command(ctx).Run(); err != nil {
		return "", fmt.Errorf("%s does not compile for the browser: %w", importPath, err)
	}
	linked, err := os.ReadFile(wasm)
	site[wasmName] = joinSegments(linked)
	if importPath == "command-line-arguments" { // pkg is a file
		return filepath.Base(dir), err
	}
	return path.Base(majorVersion.ReplaceAllString(importPath, "")), err
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

const arenaPackage, labPackage = "./game/cmd/arena", "./game/cmd/lab"

// enterArena moves to this program's source.
func (g *goTool) enterArena(ctx context.Context) error {
	o, err := ownOrigin()
	if err != nil {
		return err
	}
	g.Dir = o.clone
	if o.module != nil {
		if err := g.enterModule(ctx, o.module); err != nil {
			return err
		}
	}
	if !exists(g.Dir, arenaPackage) {
		return errors.New("this program does not know where its source is: run it in a clone of Retick")
	}
	return nil
}

// enterModule moves into the module cache, where go install left the source.
func (g *goTool) enterModule(ctx context.Context, module *debug.Module) error {
	g.leaveModule(g.scratch)
	// The program carries the checksum, so no database is asked for it. None
	// knows a private copy, and GOPRIVATE may have been set for the install alone.
	version := module.Path + "@" + module.Version
	out, err := g.run(ctx, []string{"GONOSUMDB=" + module.Path}, "mod", "download", "-json", version)
	var answer struct{ Dir, Sum, Error string }
	if err = cmp.Or(err, json.Unmarshal([]byte(out), &answer)); err != nil {
		return fmt.Errorf("cannot download %s: %s", version, cmp.Or(answer.Error, err.Error()))
	}
	if answer.Sum != module.Sum {
		return fmt.Errorf("%s is not the source that this program was built from: install the program again", answer.Dir)
	}
	g.Dir = answer.Dir
	return nil
}
