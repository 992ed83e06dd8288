// Package site is the `retick web` command, which builds a game for the browser,
// and tells `retick serve` where such a build is.
package site

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/retick/retick/tools/internal/report"
	"github.com/retick/retick/web"
)

const arenaTitle, labTitle = "Arena", "Netcode lab"

// LabFolder is where Arena's site has the lab. That is a page of its own, so that Arena's stays small.
const LabFolder = "lab"

// bundle is Arena's site, in a program that `make dist` has built.
var bundle fs.FS

// origin says where this program came from.
type origin struct {
	program string
	bundle  fs.FS
	module  *debug.Module // set if the go command downloaded its source
	clone   string        // otherwise its source, if that is still there
}

func ownOrigin() (o origin, err error) {
	o.bundle = bundle
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		o.module = &info.Main
	} else if _, file, _, _ := runtime.Caller(0); filepath.IsAbs(file) {
		if root := filepath.Join(filepath.Dir(file), "../../.."); exists(root, "Makefile") {
			o.clone = root
		}
	}
	o.program, err = os.Executable()
	return o, err
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// Find returns the page in dir, or Arena's if dir is empty. Running its
// BuildCommand makes a missing page appear.
func Find(dir, title string) (web.Page, error) {
	o, err := ownOrigin()
	if err != nil {
		return web.Page{}, fmt.Errorf("cannot find this program's own file: %w", err)
	}
	return o.find(dir, title)
}

func (o origin) find(dir, title string) (web.Page, error) {
	if dir != "" {
		dir, err := filepath.Abs(dir)
		return web.Page{Title: title, Files: os.DirFS(dir), BuildCommand: quote(o.program) + " web PACKAGE -o " + quote(dir)}, err
	}
	folder := filepath.Dir(o.program)
	page := web.Page{Title: title, Files: os.DirFS(filepath.Join(folder, "web")), BuildCommand: "make build"}
	switch {
	case o.bundle != nil:
		page.Files = o.bundle
	case page.Built():
		return page, nil
	case o.module != nil:
		// A folder for each version, so that an upgrade never serves the old rules.
		cache, err := os.UserCacheDir()
		if err != nil {
			cache = folder // as for a service with no home
		}
		dir = filepath.Join(cache, "retick-web", o.module.Version)
		page.Files, page.BuildCommand = os.DirFS(dir), quote(o.program)+" web --arena -o "+quote(dir)
	case o.clone != "" && !exists(folder, "..", "Makefile"): // after go run or go install
		page.Files, page.BuildCommand = os.DirFS(filepath.Join(o.clone, "bin", "web")), "make -C "+quote(o.clone)+" build"
	}
	page.Title = cmp.Or(title, arenaTitle)
	return page, nil
}

// quote makes a path one word for the system's shell.
func quote(path string) string { return report.Quote(filepath.ToSlash(path)) }
