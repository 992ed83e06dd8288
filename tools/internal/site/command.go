package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/retick/retick/tools/internal/portable"
	"github.com/retick/retick/tools/internal/report"
	"github.com/retick/retick/web"
)

type Command struct {
	Package string `arg:"" optional:"" help:"The game's main package: a folder, an import path, or PATH@VERSION."`
	Out     string `short:"o" default:"web" placeholder:"DIR" help:"Folder for the site. Default: ${default}."`
	Title   string `placeholder:"TEXT" help:"The page's title. Default: the program's name."`
	Assets  string `placeholder:"DIR" help:"Copy this folder into the site as assets, for what the game downloads later."`
	Arena   bool   `help:"Instead of a package, build the Arena that matches this program."`
}

const (
	wasmName    = "game.wasm"
	gzipName    = wasmName + ".gz"
	brotliName  = wasmName + ".br"
	pageName    = "index.html"
	runtimeName = "wasm_exec.js"

	maxTitle = 200 // characters
)

// files is a site's contents, by their names with slashes.
type files map[string][]byte

func (site files) megabytes(name string) float64 { return float64(len(site[name])) / 1e6 }

func (c *Command) Validate() error {
	c.Package, c.Title = strings.TrimSpace(c.Package), strings.TrimSpace(c.Title)
	switch {
	case c.Arena == (c.Package != ""):
		return errors.New("give either a main package, as in `retick web .`, or --arena")
	case c.Out == "":
		return errors.New("--out is empty: give a folder")
	case utf8.RuneCountInString(c.Title) > maxTitle:
		return fmt.Errorf("--title is too long: give at most %d characters", maxTitle)
	case c.Assets != "" && (within(c.Assets, c.Out) || within(c.Out, c.Assets)):
		return errors.New("one of --assets and --out is inside the other: keep the folders apart")
	}
	return nil
}

func within(path, dir string) bool {
	path, pathErr := filepath.Abs(path)
	dir, dirErr := filepath.Abs(dir)
	relative, err := filepath.Rel(dir, path)
	return cmp.Or(pathErr, dirErr, err) == nil && filepath.IsLocal(relative)
}

// Run builds the site. It touches the folder only once it has every file.
func (c *Command) Run(ctx context.Context, console *report.Console) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("building for the browser needs Go, and there is no go command on the PATH: install it from https://go.dev/dl")
	}
	owned, err := readManifest(c.Out)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "retick-web")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	site, err := c.build(ctx, &goTool{portable.Go{Stderr: console.Err}, scratch})
	if err == nil {
		site.addArchives(c.Out, owned)
	}
	if ctx.Err() != nil {
		return fmt.Errorf("stopped, and %s is as it was", c.Out)
	} else if err != nil {
		return err
	}
	if err := write(c.Out, site, owned, console.Note); err != nil {
		return err
	}
	fmt.Fprintf(console.Out, "Built %s: %.1f MB, which is %.1f MB in Brotli and %.1f MB in gzip. Serve it with: retick serve --web %s\n",
		filepath.Join(c.Out, wasmName), site.megabytes(wasmName), site.megabytes(brotliName), site.megabytes(gzipName), quote(c.Out))
	return nil
}

func (c *Command) build(ctx context.Context, tool *goTool) (site files, err error) {
	site = files{}
	if c.Assets != "" {
		if err := site.addFolder("assets", c.Assets); err != nil {
			return nil, fmt.Errorf("cannot copy --assets: %w", err)
		}
	}
	pkg, title := arenaPackage, cmp.Or(c.Title, arenaTitle)
	if c.Arena {
		err = tool.enterArena(ctx)
	} else {
		title = c.Title
		pkg, err = tool.enter(ctx, c.Package)
	}
	if err != nil {
		return nil, err
	}
	name, err := tool.compile(ctx, pkg, site)
	maps.Copy(site, web.Static(cmp.Or(title, name)))
	if err != nil || !c.Arena {
		return site, err
	}
	lab := files(web.Static(labTitle))
	_, err = tool.compile(ctx, labPackage, lab)
	for name, data := range lab {
		site[LabFolder+"/"+name] = data
	}
	return site, err
}
